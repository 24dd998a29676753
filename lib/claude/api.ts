import { InputError } from '../errors.ts';
import { setting } from './credentials.ts';
import { Endpoints, type Simulation } from './endpoints.ts';
import type { HaltReason } from './halt.ts';
import { Health } from './health.ts';
import { Limiter } from './limiter/limiter.ts';
import { PromptCache } from './prompt-cache.ts';

const DEFAULT_OUTAGE_SECONDS = 300;

/** What all of a worker's calls to one account share. */
export class Api {
  readonly endpoints: Endpoints;
  readonly limiter: Limiter;
  readonly promptCache = new PromptCache();
  private readonly outageSeconds = Number(setting('EVALPIPE_OUTAGE_SECONDS') ?? DEFAULT_OUTAGE_SECONDS);
  private readonly healthByService = new Map<string, Health>();
  private readonly busyKeys = new Map<string, Promise<unknown>>();

  constructor({ concurrency, simulation }: { concurrency?: number; simulation?: Simulation }) {
    if (!(this.outageSeconds >= 0)) throw new InputError('EVALPIPE_OUTAGE_SECONDS must be a number of seconds.');
    this.endpoints = new Endpoints(simulation);
    this.limiter = new Limiter(concurrency);
  }

  healthOf(service: string): Health {
    const health = this.healthByService.get(service) ?? new Health();
    this.healthByService.set(service, health);
    return health;
  }

  /** Asks for the stage to be tried again, until the outage has lasted as long as is worth waiting. */
  outage(service: string, problem: string, firstFailureAt: number): HaltReason {
    const seconds = Math.round(this.healthOf(service).downForMs(firstFailureAt) / 1000);
    const message = `${service} has not answered for ${seconds} s (${problem}).`;
    if (seconds >= this.outageSeconds) return { cause: 'outage', message };
    return { cause: 'retry', message: `${message} Trying again until ${this.outageSeconds} s have passed.` };
  }

  /** Identical requests wait their turn, so that the later ones find the first one's reply. */
  async oneAtATime<T>(key: string, work: () => Promise<T>): Promise<T> {
    const before = this.busyKeys.get(key);
    const done = before ? before.then(work, work) : work();
    this.busyKeys.set(key, done);
    try {
      return await done;
    } finally {
      if (this.busyKeys.get(key) === done) this.busyKeys.delete(key);
    }
  }
}
