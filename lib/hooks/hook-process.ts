import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Ask } from '../claude/ask.ts';
import { parseJson } from '../json.ts';
import { jsonLines } from '../json-lines.ts';
import { HookCalls } from './hook-calls.ts';
import { CHANNEL, type WorkerReply, type WorkerRequest } from './protocol.ts';
import { TimeLimit } from './time-limit.ts';

const LAST_WORDS_LENGTH = 2000;

/** One worker process, which answers one request at a time. */
export class HookProcess {
  /** The API calls of the request in hand. */
  calls: HookCalls | undefined;
  isAlive = true;
  private readonly channel: Socket;
  private readonly ended: Promise<void>;
  private deliver: ((reply: WorkerReply) => void) | undefined;
  private causeOfDeath: string | undefined;
  private lastWords = '';
  private askedAt = 0;

  constructor(
    private readonly child: ChildProcess,
    private readonly seconds: number,
  ) {
    this.channel = child.stdio[CHANNEL] as Socket;
    // A broken pipe means that the process died, which its exit reports.
    for (const stream of child.stdio) stream?.on('error', () => {});
    jsonLines(this.channel).on('data', (line) => this.receive(line));
    child.stderr?.setEncoding('utf8').on('data', (text) => {
      this.lastWords = (this.lastWords + text).slice(-LAST_WORDS_LENGTH);
    });
    child.on('error', (error) => this.kill(`could not start: ${error.message}`));
    child.on('exit', (code, signal) => {
      this.kill(signal ? `was killed by ${signal}.` : `ended its process with exit code ${code}.`);
      // A daemon that the hook started may hold the other ends for ever.
      setTimeout(() => child.stdio.map((stream) => stream?.destroy()), 200).unref();
    });
    this.ended = new Promise<void>((resolve) => child.on('close', () => resolve())).then(() => this.reportDeath());
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Rejects only with what interrupted one of the hook's API calls. */
  async request(request: WorkerRequest, ask?: Ask): Promise<WorkerReply> {
    const { seconds } = this;
    const limit = new TimeLimit(seconds, () =>
      this.kill(`ran past the time limit of ${seconds} s. If it needs longer, set EVALPIPE_HOOK_SECONDS.`),
    );
    const calls = new HookCalls(ask, limit);
    this.calls = calls;
    this.lastWords = '';
    this.askedAt = performance.now();
    const reply = await new Promise<WorkerReply>((resolve) => {
      this.deliver = resolve;
      if (this.isAlive) this.channel.write(`${JSON.stringify(request)}\n`);
      else void this.ended.then(() => this.reportDeath());
    });
    this.calls = undefined;
    limit.cancel();
    await calls.finish();
    if (!calls.failure || (!request.args && reply.status === 'returned')) return reply;
    // Whatever the hook made of the failure, it says nothing about the output.
    const { type, message } = calls.failure;
    return {
      status: 'crashed',
      message: `made an API call that failed (${type}): ${message}`,
      durationMs: reply.durationMs,
    };
  }

  async stop(): Promise<void> {
    this.kill('was stopped.');
    await this.ended;
  }

  private receive(line: string): void {
    const reply = parseJson(line) as WorkerReply | undefined;
    if (reply?.status) this.deliver?.(reply);
    else this.kill(`wrote to file descriptor ${CHANNEL}, which is evalpipe's.`);
  }

  /** Closing the lifeline ends whatever the hook has started too. */
  private kill(cause: string): void {
    this.isAlive = false;
    this.causeOfDeath ??= cause;
    this.child.stdio[4]?.destroy();
    this.child.kill('SIGKILL');
  }

  private reportDeath(): void {
    const message = `${this.causeOfDeath}\n${this.lastWords}`.trim();
    this.deliver?.({ status: 'crashed', message, durationMs: performance.now() - this.askedAt });
  }
}
