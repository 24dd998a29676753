import { findEnding, judgeTrial as judge } from '../lib/improve/judge.ts';
import { rewritePrompt } from '../lib/improve/rewrite.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import type { Attempt, Campaign, ImproveEnding } from '../schemas/improve.ts';
import type { Stoppable } from '../schemas/run.ts';
import { stoppable, withHeartbeat } from './stoppable.ts';

export function takeStock({ store }: Scopes, campaign: Campaign): Promise<ImproveEnding | null> {
  return withHeartbeat(() => findEnding(store, campaign));
}

export function rewrite(scopes: Scopes, campaign: Campaign): Promise<Stoppable<Attempt>> {
  return stoppable(scopes, campaign.baselineId, (scope, halt) => rewritePrompt(scope, campaign, halt));
}

/** Null for a trial that did not finish. */
export function judgeTrial(
  { store }: Scopes,
  campaign: Campaign,
  trialId: string,
): Promise<Pick<Attempt, 'verdict' | 'reason'> | null> {
  return withHeartbeat(() => judge(store, campaign, trialId));
}
