import type { Case } from '../../schemas/plan.ts';
import { asText } from '../json.ts';
import { readShard } from '../store/runs.ts';
import { shorten } from '../text.ts';
import { PREVIEW_LENGTH } from './limits.ts';
import type { OpenRun } from './open-run.ts';

/** Where a case is kept. */
export interface Place {
  id: string;
  shard: number;
}

/** In the order of `places`, reading each shard once. */
export async function readCases({ store, run }: OpenRun, places: Place[]): Promise<Case[]> {
  const wanted = new Map<string, Case | undefined>(places.map(({ id }) => [id, undefined]));
  for (const shard of new Set(places.map(({ shard }) => shard))) {
    for (const item of await readShard(store, run.id, shard)) if (wanted.has(item.id)) wanted.set(item.id, item);
  }
  return [...wanted.values()].filter((item) => item !== undefined);
}

/** What tells a case from its neighbours: its description, or else the longest variable that is not shown beside it. */
export function casePreview({ description, vars, kinds, output }: Case): string {
  const shown = ['id', ...Object.keys(kinds), ...(output === undefined ? [] : ['output'])];
  const [longest = ''] = Object.entries(vars)
    .flatMap(([name, value]) => (shown.includes(name) ? [] : asText(value)))
    .sort((a, b) => b.length - a.length);
  return shorten(description ?? longest, PREVIEW_LENGTH);
}
