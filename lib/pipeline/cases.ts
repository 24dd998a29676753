import type { Case } from '../../schemas/plan.ts';
import { shownPath } from '../datasets/text.ts';
import { quote, suggest } from '../text.ts';
import type { CaseBuilder } from './case-builder.ts';
import type { Draft, Loading } from './draft.ts';
import { type IdentifiedCase, identify, type NamedCase } from './identify.ts';
import { errorAt } from './place.ts';
import { chooseSmoke } from './smoke.ts';

/** Enough to keep hook workers and file reads busy, and few enough that large cases do not fill the memory. */
const CASES_AT_ONCE = 32;

/** The cases that the command line selects, checked, in the dataset's order. */
export async function* streamCases(draft: Draft, builder: CaseBuilder, loading: Loading): AsyncGenerator<Case> {
  let total = 0;
  for await (const item of mapAhead(select(draft, builder, loading), builder.build)) {
    if (item.candidates?.length === 0) continue;
    total += 1;
    yield item;
  }
  if (total === 0) throw errorAt(shownPath(loading.file), 'There are no cases to run. Add some to the dataset.');
}

async function* select(
  draft: Draft,
  builder: CaseBuilder,
  { file, overrides, warn }: Loading,
): AsyncGenerator<NamedCase> {
  const read = (): AsyncIterable<IdentifiedCase> => identify(draft.cases(builder.columns), builder.isAnswer);
  const smoke = overrides.smoke ? await chooseSmoke(read(), draft, warn) : undefined;
  const unseenKinds = new Set(draft.groupBy);
  let left = overrides.limit ?? Number.POSITIVE_INFINITY;
  let columns: string[] | undefined;
  for await (const item of read()) {
    columns ??= Object.keys(item.vars);
    for (const kind of unseenKinds) if (kind in item.vars || kind in (item.metadata ?? {})) unseenKinds.delete(kind);
    if (smoke && !smoke.has(item.id)) continue;
    if (left > 0) yield item;
    left -= 1;
    if (left <= 0 && unseenKinds.size === 0) break;
  }
  const [unseen] = unseenKinds;
  if (columns && unseen !== undefined) {
    throw errorAt(shownPath(file), `No case has the \`group_by\` column ${quote(unseen)}. ${suggest(unseen, columns)}`);
  }
}

/** Maps several items at once, and gives their results, or the first failure, in their order. */
async function* mapAhead<From, To>(items: AsyncIterable<From>, map: (item: From) => Promise<To>): AsyncGenerator<To> {
  const pending: Promise<To>[] = [];
  for await (const item of items) {
    const result = map(item);
    // A failure is thrown when its turn comes. Until then it must not count as unhandled.
    result.catch(() => {});
    if (pending.push(result) >= CASES_AT_ONCE) yield* pending.splice(0, 1);
  }
  yield* pending;
}
