import pLimit, { type LimitFunction } from 'p-limit';
import type { Plan } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import { Api } from '../claude/api.ts';
import { Halt } from '../claude/halt.ts';
import { ReplyLengths } from '../claude/reply-lengths.ts';
import { contentHash } from '../hash.ts';
import type { HookPool } from '../hooks/pool.ts';
import { openRunHooks } from '../hooks/snapshot.ts';
import type { Journal } from '../store/journal.ts';
import { readPlan, readRun } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import type { Tally } from '../store/tally.ts';

const IDLE_MS = 60_000;

/** Hook jobs beyond this wait here rather than in the pool, where a halt could not reach them. */
const MOST_HOOK_JOBS = 64;

/** What the activities of one run share within a worker. */
export interface RunScope {
  store: Store;
  run: Run;
  plan: Plan;
  api: Api;
  hooks: HookPool;
  hookTurn: LimitFunction;
  lengths: ReplyLengths;
  /** Stops the whole run's spending in this worker. */
  halt: Halt;
  /** Hands on a shard's progress, which is ahead of what the store holds: its open journal, then its last tally. */
  showProgress(shard: number, progress: Journal | Tally): void;
}

export interface ScopeOptions {
  concurrency?: number;
  /** The pool that checked the pipeline, whose workers have its hooks loaded already. */
  warmHooks?: HookPool;
  onProgress?: (runId: string, shard: number, progress: Journal | Tally) => void;
}

interface Open {
  scope: Promise<RunScope>;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

/** Opens a run's scope when an activity first needs it, and closes it when none has for a while. */
export class Scopes {
  /** Stops the spending of every run. */
  readonly halt = new Halt();
  private readonly open = new Map<string, Open>();
  private readonly apis = new Map<string, Promise<Api>>();
  private readonly simulators: { close(): Promise<void> }[] = [];

  constructor(
    readonly store: Store,
    private readonly options: ScopeOptions,
  ) {}

  async use<T>(runId: string, work: (scope: RunScope) => Promise<T>): Promise<T> {
    const run = await readRun(this.store, runId);
    const name = `${run.id}/${run.session}`;
    const open = this.open.get(name) ?? { scope: this.openScope(run), users: 0 };
    this.open.set(name, open);
    clearTimeout(open.idleTimer);
    open.users += 1;
    try {
      const scope = await open.scope.catch((error) => {
        // The next attempt must open it afresh.
        if (this.open.get(name) === open) this.open.delete(name);
        throw error;
      });
      return await work(scope);
    } finally {
      open.users -= 1;
      if (open.users === 0 && this.open.get(name) === open)
        open.idleTimer = setTimeout(() => this.closeScope(name), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.keys()].map((name) => this.closeScope(name)));
    await Promise.all(this.simulators.map((simulator) => simulator.close()));
  }

  private async openScope(run: Run): Promise<RunScope> {
    const { store, options } = this;
    const plan = await readPlan(store, run.id);
    return {
      store,
      run,
      plan,
      api: await this.apiFor(run, plan),
      hooks: await openRunHooks(store, run.id, plan, options.warmHooks),
      hookTurn: pLimit(Math.min(MOST_HOOK_JOBS, options.concurrency ?? MOST_HOOK_JOBS)),
      lengths: new ReplyLengths(),
      halt: new Halt(),
      showProgress: (shard, progress) => options.onProgress?.(run.id, shard, progress),
    };
  }

  private async closeScope(name: string): Promise<void> {
    const open = this.open.get(name);
    this.open.delete(name);
    clearTimeout(open?.idleTimer);
    const scope = await open?.scope.catch(() => undefined);
    await scope?.hooks.close();
  }

  /** Real runs share one account's limits. Each script of simulated replies is an endpoint of its own. */
  private apiFor(run: Run, plan: Plan): Promise<Api> {
    const name = run.simulated ? `simulated/${contentHash(plan.script)}` : 'real';
    const api = this.apis.get(name) ?? this.connect(name, run.simulated ? plan : undefined);
    this.apis.set(name, api);
    return api;
  }

  private async connect(name: string, simulated: Plan | undefined): Promise<Api> {
    const { concurrency } = this.options;
    if (!simulated) return new Api({ concurrency });
    const { startSimulator } = await import('../simulator/server.ts');
    // The pipeline's check has warned of any id that evalpipe does not know.
    const simulator = await startSimulator({ script: simulated.script, knowsEveryModel: true });
    this.simulators.push(simulator);
    return new Api({ concurrency, simulation: { url: simulator.url, name } });
  }
}
