import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { nameOf } from '../../lib/format.ts';
import { parseJson } from '../../lib/json.ts';
import type { Summary } from '../../schemas/summary.ts';
import type { GridFilter } from '../../schemas/viewer.ts';
import { amend, amended, numberIn, type Params, type Route } from '../data/route.ts';
import { type Choice, Select } from '../parts/select.tsx';
import { CAUSES, describeKind } from '../parts/text.tsx';

const TYPING_PAUSE_MS = 150;

const narrow = (changes: Params): void => amend({ ...changes, page: undefined });
const asChoices = (names: string[]): Choice[] => [...new Set(names)].map((name) => [name, name]);

export function filterIn(params: Route['params']): GridFilter {
  const { status, grader, cause, kind, text, disagree, candidate } = params;
  const given = { status, grader, cause, text } as GridFilter;
  const kinds = parseJson(kind ?? '') as GridFilter['kind'];
  return { ...given, kind: kinds ?? undefined, candidate: numberIn(candidate), disagree: disagree ? true : undefined };
}

export function GridFilters({ summary: { candidates }, filter }: { summary: Summary; filter: GridFilter }): VNode {
  const { grader, cause } = filter;
  const known = candidates.flatMap(({ groups }) => groups.map(({ column, value }) => ({ [column]: value })));
  const kinds = new Map(
    [...known, ...(filter.kind ? [filter.kind] : [])].map((kind) => [JSON.stringify(kind), describeKind(kind)]),
  );
  const statuses = ['pass', 'fail', 'error', ...(grader === undefined ? ['ungraded', 'skipped'] : [])];

  return (
    <search class="filters">
      <Search text={filter.text ?? ''} />
      <Select
        label="Status"
        blank={grader === undefined ? 'Any' : undefined}
        value={filter.status ?? (grader && 'fail')}
        choices={asChoices(statuses)}
        onPick={(status) => narrow({ status, cause: undefined })}
      />
      <Select
        label="Grader"
        blank="Whole result"
        value={grader}
        choices={asChoices(candidates.flatMap(({ graders }) => graders.map((each) => each.grader)))}
        onPick={(picked) => narrow({ grader: picked, cause: undefined })}
      />
      {kinds.size > 0 && (
        <Select
          label="Kind"
          blank="Any"
          value={JSON.stringify(filter.kind)}
          choices={[...kinds]}
          onPick={(kind) => narrow({ kind })}
        />
      )}
      {candidates.length > 1 && (
        <>
          <Select
            label="Candidate"
            blank="Any"
            value={filter.candidate?.toString()}
            choices={candidates.map((candidate, at) => [`${at}`, nameOf(candidate)])}
            onPick={(candidate) => narrow({ candidate })}
          />
          <label class="check">
            <input
              type="checkbox"
              checked={filter.disagree ?? false}
              onChange={(event) => narrow({ disagree: event.currentTarget.checked ? 'yes' : undefined })}
            />
            Candidates disagree
          </label>
        </>
      )}
      {cause && cause !== 'grader' && (
        <label class="check">
          <input type="checkbox" checked onChange={() => narrow({ cause: undefined })} />
          {CAUSES[cause]}
        </label>
      )}
    </search>
  );
}

function Search({ text }: { text: string }): VNode {
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    if (typed === text) return setTyped(undefined);
    // Replaced, so that the Back button does not step through every letter.
    const search = (): void => location.replace(amended({ text: typed || undefined, page: undefined }));
    const timer = setTimeout(search, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, text]);

  return (
    <label class="field wide">
      <span>Text</span>
      <input
        type="search"
        placeholder="Search ids, inputs and outputs"
        value={typed ?? text}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </label>
  );
}
