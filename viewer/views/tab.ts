import type { RunOverview } from '../../schemas/viewer.ts';
import type { Route } from '../data/route.ts';

/** What every view of one run is given. */
export interface TabProps {
  runId: string;
  overview: RunOverview;
  params: Route['params'];
  isLive: boolean;
}
