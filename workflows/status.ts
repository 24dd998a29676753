import { defineQuery, setCurrentDetails, setHandler } from '@temporalio/workflow';
import { STATUS_QUERY, type WorkflowStatus } from '../schemas/workflow.ts';

/** Says what the workflow is doing, both in Temporal's UI and to the command that follows it. */
export function showStatus(status: WorkflowStatus): void {
  setCurrentDetails([`**${status.stage}**`, status.progress, status.note].filter(Boolean).join(' · '));
  setHandler(defineQuery<WorkflowStatus>(STATUS_QUERY), () => status);
}
