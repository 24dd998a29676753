import { contentHash } from '../hash.ts';
import { count, quote, suggest } from '../text.ts';
import type { Draft } from './draft.ts';
import { type IdentifiedCase, kindsOf } from './identify.ts';
import { errorAt, type Written } from './place.ts';

const DEFAULT_SMOKE_CASES = 10;

type Entrant = Pick<IdentifiedCase, 'id' | 'baseId' | 'isTrusted'> & { kinds: string[]; content: string };

/** The ids of the cases that `--smoke` runs. */
export function chooseSmoke(
  cases: AsyncIterable<IdentifiedCase>,
  { smoke, groupBy }: Draft,
  warn: (message: string) => void,
): Promise<Set<string>> {
  const { value = DEFAULT_SMOKE_CASES, place = () => 'smoke' } = smoke.cases ?? {};
  return Array.isArray(value) ? findListed(cases, { value, place }) : coverKinds(cases, value, groupBy, warn);
}

async function findListed(cases: AsyncIterable<IdentifiedCase>, listed: Written<string[]>): Promise<Set<string>> {
  const ids: string[] = [];
  for await (const { id } of cases) ids.push(id);
  const absent = listed.value.findIndex((id) => !ids.includes(id));
  if (absent < 0) return new Set(listed.value);
  const id = listed.value[absent] ?? '';
  throw errorAt(listed.place(absent), `No case has the id ${quote(id)}. ${suggest(id, ids.slice(0, 1000))}`);
}

/** The first case of each kind, then the second of each, and so on. */
async function coverKinds(
  cases: AsyncIterable<IdentifiedCase>,
  size: number,
  groupBy: string[],
  warn: (message: string) => void,
): Promise<Set<string>> {
  const entrants: Entrant[] = [];
  for await (const item of cases) entrants.push(entrantOf(item, groupBy));

  const seen = new Map<string, number>();
  const rounds: string[][] = [];
  for (const { id, kinds } of inPrecedence(entrants)) {
    const round = Math.min(...kinds.map((kind) => seen.get(kind) ?? 0));
    for (const kind of kinds) seen.set(kind, (seen.get(kind) ?? 0) + 1);
    if (round < size) rounds[round] ??= [];
    rounds[round]?.push(id);
  }
  const covering = rounds[0]?.length ?? 0;
  if (covering > size)
    warn(`The smoke run takes ${count(covering, 'case')}, not ${size}, so that it covers every kind.`);
  return new Set(rounds.flat().slice(0, Math.max(size, covering)));
}

function entrantOf(item: IdentifiedCase, groupBy: string[]): Entrant {
  const { id, baseId, isTrusted, vars, output, metadata, graders } = item;
  const kinds = groupBy.length > 0 ? Object.entries(kindsOf(item, groupBy)).map((kind) => kind.join('\0')) : [''];
  const content = contentHash([vars, output, metadata, graders.map(({ value }) => value)]);
  return { id, kinds, isTrusted, baseId, content };
}

/**
 * Nothing here depends on the order of rows. Numbers in ids count as numbers, so a dataset that grows from case-9 to
 * case-10 keeps its subset; so does one that gains cases from production, which come last.
 */
function inPrecedence(entrants: Entrant[]): Entrant[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  return entrants.sort(
    (a, b) => Number(b.isTrusted) - Number(a.isTrusted) || compare(a.baseId, b.baseId) || compare(a.content, b.content),
  );
}
