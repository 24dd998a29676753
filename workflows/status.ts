import { defineQuery, setCurrentDetails, setHandler } from '@temporalio/workflow';
import { STATUS_QUERY, type WorkflowStatus } from '../schemas/workflow.ts';

let lastNote: string | undefined;

/** Says what the workflow is doing, both in Temporal's UI and to the command that follows it. A note stays until the next. */
export function showStatus(latest: WorkflowStatus): void {
  lastNote = latest.note ?? lastNote;
  const status = { ...latest, note: lastNote };
  setCurrentDetails([`**${status.stage}**`, status.progress, status.note].filter(Boolean).join(' · '));
  setHandler(defineQuery<WorkflowStatus>(STATUS_QUERY), () => status);
}
