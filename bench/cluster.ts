// The figures in docs/scale.md. After `npm run build`:  npx jiti bench/cluster.ts NAME [RESULTS]
import '../tests/support/no-credentials.ts';
import { cpus, loadavg } from 'node:os';
import { relayTo } from '../tests/cluster/relay.ts';
import { startS3, startTemporal } from '../tests/cluster/servers.ts';
import { runTrial, type Trial } from './cluster-trial.ts';

const ROUNDS = 2;

type Temporal = Awaited<ReturnType<typeof startTemporal>>;

const BENCHMARKS: Record<string, (temporal: Temporal, results?: number) => Promise<void>> = {
  /** Latency is the limit: does a second worker halve the time? */
  async workers(temporal: Temporal, results = 960): Promise<void> {
    const seconds: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      for (const workers of [1, 2]) {
        const trial = await runTrial(temporal, { results, workers, concurrency: 16, api: { latencyMs: 3000 } });
        seconds[workers - 1]?.push(trial.seconds);
      }
    }
    const [one = 0, two = 0] = seconds.map((times) => times.reduce((sum, time) => sum + time));
    show({ results, seconds, speedUp: one / two });
  },

  /** The account's rate limit is the limit: how many 429s does sharing it cost? */
  async limit(temporal: Temporal, results = 3000): Promise<void> {
    for (const workers of [1, 2, 4]) {
      const api = { latencyMs: 500, limits: { requests: 6000, burstSeconds: 1 } };
      const { seconds, throttled } = await runTrial(temporal, { results, workers, api });
      show({ results, workers, seconds, throttled });
    }
  },

  /** What does a result cost in S3 requests? */
  async s3(temporal: Temporal, results = 6000): Promise<void> {
    const s3 = await startS3();
    const relay = await relayTo(s3.port);
    try {
      for (const flags of [[], ['--budget', '1000']]) {
        const env = { ...s3.env, AWS_ENDPOINT_URL_S3: relay.url, EVALPIPE_STORE: `s3://evals/${flags.length}` };
        const trial: Trial = { results, workers: 2, concurrency: 100, api: { latencyMs: 1000 }, env, flags };
        const { seconds } = await runTrial(temporal, trial);
        const requests: string[] = relay.requests.splice(0);
        const share = (kind: string): number => requests.filter((made) => made === kind).length / results;
        show({ results, flags, seconds, perResult: { GET: share('GET'), PUT: share('PUT'), LIST: share('LIST') } });
      }
    } finally {
      await Promise.all([relay.close(), s3.stop()]);
    }
  },

  million: (temporal, results = 1_000_000) => measureSize(temporal, results),
  'million-calls': (temporal, results = 1_000_000) => measureSize(temporal, results, {}),
};

/** Do history and memory stay flat? */
async function measureSize(temporal: Temporal, results: number, api?: Trial['api']): Promise<void> {
  const { runId, ...trial } = await runTrial(temporal, { results, workers: 2, api });
  show({ results, ...trial });
  const histories = [];
  for await (const execution of temporal.client.workflow.list({ query: `WorkflowId = '${runId}'` })) {
    const handle = temporal.client.workflow.getHandle(runId, execution.runId);
    const [{ historyLength, historySize = 0 }, { events }] = await Promise.all([
      handle.describe(),
      handle.fetchHistory(),
    ]);
    const payloads = (events ?? []).flatMap((event) => [
      ...(event.activityTaskScheduledEventAttributes?.input?.payloads ?? []),
      ...(event.activityTaskCompletedEventAttributes?.result?.payloads ?? []),
    ]);
    histories.push([historyLength, historySize, Math.max(0, ...payloads.map(({ data }) => data?.length ?? 0))]);
  }
  const [mostEvents, mostHistoryBytes, mostPayloadBytes] = [0, 1, 2].map((at) =>
    Math.max(...histories.map((sizes) => sizes[at] ?? 0)),
  );
  show({ executions: histories.length, mostEvents, mostHistoryBytes, mostPayloadBytes });
}

function show(figures: object): void {
  console.log(JSON.stringify({ ...figures, cores: cpus().length, load: loadavg().map((load) => load.toFixed(1)) }));
}

const [name = '', results] = process.argv.slice(2);
const benchmark = BENCHMARKS[name];
if (!benchmark) throw new Error(`Name a benchmark: ${Object.keys(BENCHMARKS).join(', ')}.`);
const temporal = await startTemporal();
await benchmark(temporal, results ? Number(results) : undefined).finally(temporal.stop);
