import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { nameOf } from '../../lib/reports/format.ts';
import type { Summary } from '../../schemas/summary.ts';
import type { GridFilter } from '../../schemas/viewer.ts';
import { amend, amended, type Params } from '../data/route.ts';
import { type Choice, Select } from '../parts/select.tsx';

const TYPING_PAUSE_MS = 150;

const narrow = (changes: Params): void => amend({ ...changes, page: undefined });
const asChoices = (names: string[]): Choice[] => [...new Set(names)].map((name) => [name, name]);

export function GridFilters({ summary: { candidates }, filter }: { summary: Summary; filter: GridFilter }): VNode {
  const { column, value = '', grader } = filter;
  const chosenKind = column === undefined ? [] : [{ column, value }];
  const kinds = new Map(
    [...candidates.flatMap(({ groups }) => groups), ...chosenKind].map((kind) => [kindKey(kind), kind]),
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
        onPick={(status) => narrow({ status })}
      />
      <Select
        label="Grader"
        blank="Whole result"
        value={grader}
        choices={asChoices(candidates.flatMap(({ graders }) => graders.map((each) => each.grader)))}
        onPick={(picked) => narrow({ grader: picked })}
      />
      {kinds.size > 0 && (
        <Select
          label="Kind"
          blank="Any"
          value={chosenKind.map(kindKey)[0]}
          choices={[...kinds].map(([key, kind]) => [key, `${kind.column}: ${kind.value}`])}
          onPick={(key = '') => narrow({ column: kinds.get(key)?.column, value: kinds.get(key)?.value })}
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
              checked={filter.disagree === 'yes'}
              onChange={(event) => narrow({ disagree: event.currentTarget.checked ? 'yes' : undefined })}
            />
            Candidates disagree
          </label>
        </>
      )}
    </search>
  );
}

function kindKey({ column, value }: { column: string; value: string }): string {
  return JSON.stringify([column, value]);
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
