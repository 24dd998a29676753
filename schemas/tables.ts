import type { GradeStatus, ResultStatus } from './grade.ts';

interface ColumnValues {
  text: string;
  /** JSON text. */
  json: string;
  integer: number;
  number: number;
  boolean: boolean;
  timestamp: Date;
}

export type ColumnType = keyof ColumnValues;

/** A trailing `?` lets the column hold null. */
export type Column = ColumnType | `${ColumnType}?`;

const ofRun = { run_id: 'text', simulated: 'boolean' } as const;
const ofResult = { ...ofRun, case_id: 'text', prompt: 'text', model: 'text', repeat: 'integer' } as const;

/** The Parquet tables of a run, which `query` shows as views over all runs. */
export const TABLES = {
  runs: {
    ...ofRun,
    pipeline: 'text',
    kind: 'text',
    status: 'text',
    started_at: 'timestamp',
    ended_at: 'timestamp?',
    tier: 'text',
    smoke: 'boolean',
    format_version: 'integer',
  },
  cases: {
    ...ofRun,
    case_id: 'text',
    position: 'integer',
    shard: 'integer',
    origin: 'text',
    description: 'text?',
    vars: 'json',
    kinds: 'json',
  },
  results: {
    ...ofResult,
    output: 'text?',
    /** What the model wrote, where a transform changed it. */
    raw_output: 'text?',
    status: 'text',
    score: 'number?',
    reason: 'text?',
    cost_usd: 'number?',
    judge_cost_usd: 'number?',
    latency_ms: 'number?',
    input_tokens: 'integer?',
    output_tokens: 'integer?',
    stop_reason: 'text?',
    cached: 'boolean',
    shard: 'integer',
  },
  grades: {
    ...ofResult,
    grader: 'text',
    parent: 'text?',
    type: 'text',
    judged: 'boolean',
    weight: 'number',
    status: 'text',
    score: 'number?',
    scale_min: 'number?',
    scale_max: 'number?',
    reason: 'text',
    expected: 'text?',
  },
  calls: {
    ...ofRun,
    purpose: 'text',
    model: 'text',
    case_id: 'text?',
    prompt: 'text?',
    candidate_model: 'text?',
    repeat: 'integer?',
    input_tokens: 'integer?',
    output_tokens: 'integer?',
    thinking_tokens: 'integer?',
    cache_read_tokens: 'integer?',
    cache_write_5m_tokens: 'integer?',
    cache_write_1h_tokens: 'integer?',
    tier: 'text',
    cost_usd: 'number?',
    latency_ms: 'number?',
    stop_reason: 'text?',
    called_at: 'timestamp',
  },
  candidates: {
    ...ofRun,
    prompt: 'text',
    model: 'text',
    passed: 'integer',
    failed: 'integer',
    errors: 'integer',
    pass_rate: 'number?',
    ci_low: 'number?',
    ci_high: 'number?',
    mean_score: 'number?',
    cost_usd: 'number?',
    judge_cost_usd: 'number?',
    cost_per_success_usd: 'number?',
    latency_p50_ms: 'number?',
    latency_p95_ms: 'number?',
    selected: 'boolean',
  },
} as const satisfies Record<string, Record<string, Column>>;

export type TableName = keyof typeof TABLES;

type ValueOf<C> = C extends `${infer T extends ColumnType}?`
  ? ColumnValues[T] | null
  : C extends ColumnType
    ? ColumnValues[C]
    : never;

export type Row<T extends TableName> = { -readonly [C in keyof (typeof TABLES)[T]]: ValueOf<(typeof TABLES)[T][C]> };

export type ResultRow = Row<'results'> & { status: ResultStatus };

export type GradeRow = Row<'grades'> & { status: GradeStatus };
