// The process that runs JavaScript and TypeScript hooks. Its one argument is the folder that inline code imports from.
import { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import type { Json } from '../../../schemas/json.ts';
import { jsonLines } from '../../json-lines.ts';
import { CHANNEL, type WorkerReply, type WorkerRequest } from '../protocol.ts';
import { loadExport, localFiles } from './exports.ts';
import { compileInline } from './inline.ts';

const OWN_FRAMES = ['node:', '/node_modules/jiti/', import.meta.url, fileURLToPath(import.meta.url)];

const channel = new Socket({ fd: CHANNEL });
jsonLines(channel).on('data', async (line) => {
  channel.write(`${serialize(await answer(JSON.parse(line)))}\n`);
});

async function answer({ hook, role, args }: WorkerRequest): Promise<WorkerReply> {
  const startedAt = performance.now();
  try {
    const call =
      'code' in hook ? compileInline(hook.code, role, process.argv[2] as string) : await loadExport(hook, role);
    const value = await (args ? call(...args) : 'file' in hook ? localFiles(hook.file) : []);
    return { status: 'returned', value: value as Json, durationMs: performance.now() - startedAt };
  } catch (error) {
    const durationMs = performance.now() - startedAt;
    return args && blamesOutput(error)
      ? { status: 'rejected', message: `${error.name}: ${error.message}`, durationMs }
      : { status: 'threw', message: traceOf(error), durationMs };
  }
}

function blamesOutput(error: unknown): error is Error {
  if (!(error instanceof Error)) return false;
  return error.name === 'AssertionError' || (error instanceof SyntaxError && /\bJSON\b/.test(error.message));
}

function traceOf(error: unknown): string {
  if (!(error instanceof Error)) return `It threw ${inspect(error)}`;
  const isOwnFrame = (line: string): boolean => /^\s+at /.test(line) && OWN_FRAMES.some((own) => line.includes(own));
  const lines = (error.stack ?? String(error)).split('\n');
  return lines.filter((line) => !isOwnFrame(line)).join('\n');
}

/** Leaves out a value that JSON would quietly turn into another, as it does NaN into null and a Set into `{}`. */
function serialize(reply: WorkerReply): string {
  try {
    return JSON.stringify(reply, (_key, value) => {
      const isLost = typeof value === 'number' ? !Number.isFinite(value) : value instanceof Set || value instanceof Map;
      if (isLost) throw new TypeError('JSON cannot hold this value.');
      return value;
    });
  } catch {
    return JSON.stringify({ ...reply, value: undefined });
  }
}
