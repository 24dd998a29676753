import { count, quote, suggest } from '../text.ts';
import type { Draft } from './draft.ts';
import { kindsOf, type NamedCase } from './identify.ts';
import { errorAt, type Written } from './place.ts';

const DEFAULT_SMOKE_CASES = 10;

/** The ids of the cases that `--smoke` runs. */
export function chooseSmoke(
  cases: AsyncIterable<NamedCase>,
  { smoke, groupBy }: Draft,
  warn: (message: string) => void,
): Promise<Set<string>> {
  const { value = DEFAULT_SMOKE_CASES, place = () => 'smoke' } = smoke.cases ?? {};
  return Array.isArray(value) ? findListed(cases, { value, place }) : coverKinds(cases, value, groupBy, warn);
}

async function findListed(cases: AsyncIterable<NamedCase>, listed: Written<string[]>): Promise<Set<string>> {
  const ids: string[] = [];
  for await (const { id } of cases) ids.push(id);
  const absent = listed.value.findIndex((id) => !ids.includes(id));
  if (absent < 0) return new Set(listed.value);
  const id = listed.value[absent] ?? '';
  throw errorAt(listed.place(absent), `No case has the id ${quote(id)}. ${suggest(id, ids.slice(0, 1000))}`);
}

/**
 * The first case of each kind, then the second of each, and so on. Going by the dataset's order means that cases added
 * at its end change nothing, unless their kind is new or was short of cases. A sample by hash would let any of them in.
 */
async function coverKinds(
  cases: AsyncIterable<NamedCase>,
  size: number,
  groupBy: string[],
  warn: (message: string) => void,
): Promise<Set<string>> {
  const seen = new Map<string, number>();
  const rounds: string[][] = [];
  for await (const item of cases) {
    const kinds = groupBy.length > 0 ? Object.entries(kindsOf(item, groupBy)).map((kind) => kind.join('\0')) : [''];
    const round = Math.min(...kinds.map((kind) => seen.get(kind) ?? 0));
    for (const kind of kinds) seen.set(kind, (seen.get(kind) ?? 0) + 1);
    if (round < size) rounds[round] ??= [];
    rounds[round]?.push(item.id);
  }
  const covering = rounds[0]?.length ?? 0;
  if (covering > size)
    warn(`The smoke run takes ${count(covering, 'case')}, not ${size}, so that it covers every kind.`);
  return new Set(rounds.flat().slice(0, Math.max(size, covering)));
}
