import type { Stop } from './run.ts';

export const STATUS_QUERY = 'status';

export const CANCELLED: Stop = { cause: 'cancelled', message: 'The run was cancelled.' };

export interface WorkflowStatus {
  stage: string;
  progress?: string;
  /** Something that the person waiting should be told. */
  note?: string;
  /** The run under way, for a workflow that makes its own. */
  runId?: string;
}

export interface EvaluateInput {
  runId: string;
  /** Winds the run up without starting any work: how a run whose command has died is cancelled. */
  stop?: Stop;
}
