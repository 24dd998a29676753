import { ActivityCancellationType, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';

/** The activities, under the label that Temporal's UI shows for this call. */
export function stage(summary: string): Activities {
  return proxyActivities<Activities>({
    summary,
    // A shard takes as long as the rate limit makes it. The heartbeat is what notices a dead worker.
    startToCloseTimeout: '7 days',
    heartbeatTimeout: '15 seconds',
    // Calls in flight are paid for, so a cancel waits for their replies.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    // An attempt buys only what the journal lacks, and the activity itself says when an outage has lasted too long.
    retry: {
      initialInterval: '500 ms',
      maximumInterval: '15 seconds',
      maximumAttempts: 200,
      nonRetryableErrorTypes: FINAL,
    },
  });
}

/** Faults in the input or in the code, which another attempt would meet again. */
const FINAL = ['InputError', 'Error', 'TypeError', 'RangeError', 'SyntaxError'];
