import type { SimulatorOptions } from '../lib/simulator/options.ts';
import { seeded } from '../tests/support/random.ts';

const MODEL = 'anthropic:messages:claude-haiku-4-5';
export const JUDGE = 'claude-opus-5-5';

export interface Workload {
  results: number;
  callsPerResult: number;
  files(): Record<string, string | object>;
  api?(): SimulatorOptions;
  /** The values of `-j` to time promptfoo at. Its default is 4. */
  peerJobs: number[];
  /** Whole-process times vary, so short ones are the median of several. */
  rounds?: number;
}

function config(
  results: number,
  assert: object[],
  prompts = ['Answer briefly: {{question}}'],
): Record<string, string | object> {
  const rows = Array.from({ length: results }, (_, at) => `What is known about sample ${at} of the harbour survey?`);
  return {
    'promptfooconfig.yaml': { prompts, providers: [MODEL], tests: 'file://cases.csv', defaultTest: { assert } },
    'cases.csv': `question\n${rows.join('\n')}\n`,
  };
}

const byCode = (results: number, peerJobs: number[]): Workload => ({
  results,
  callsPerResult: 1,
  peerJobs,
  files: () =>
    config(results, [
      { type: 'contains', value: 'harbour' },
      { type: 'regex', value: 'sample \\d+' },
    ]),
});

const judged = (results: number, peerJobs: number[]): Workload => ({
  results,
  callsPerResult: 2,
  peerJobs,
  files: () =>
    config(results, [{ type: 'llm-rubric', value: 'Stays on topic.', provider: `anthropic:messages:${JUDGE}` }]),
});

export const WORKLOADS: Record<string, Workload> = {
  small: { ...byCode(20, [4]), rounds: 9 },
  code: byCode(10_000, [16, 64]),
  judged: judged(4000, [16, 64]),
  python: {
    results: 400,
    callsPerResult: 1,
    peerJobs: [4],
    files: () => ({
      ...config(400, [{ type: 'python', value: 'file://hooks.py' }], ['file://hooks.py:prompt']),
      'hooks.py': [
        'def prompt(context):\n    return "Answer briefly: " + context["vars"]["question"]',
        'def get_assert(output, context):\n    return "harbour" in output',
      ].join('\n\n'),
    }),
  },
  limited: {
    ...judged(400, [4, 48, 64]),
    api() {
      const random = seeded(1);
      return {
        latencyMs: () => (random() < 0.02 ? 4000 : 400 + random() * 800),
        limits: { requests: 2000, burstSeconds: 1 },
      };
    },
  },
  large: byCode(100_000, []),
};
