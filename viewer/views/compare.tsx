import type { VNode } from 'preact';
import { nameOf } from '../../lib/format.ts';
import { leaderAt } from '../../lib/viewer/leader.ts';
import type { Comparisons } from '../../schemas/comparison.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { Summary } from '../../schemas/summary.ts';
import type { Comparing, RunListing } from '../../schemas/viewer.ts';
import { amended, link, numberIn, type Params } from '../data/route.ts';
import { snapshot } from '../data/source.ts';
import { useAnswer } from '../data/use-answer.ts';
import { Badge } from '../parts/badge.tsx';
import { timeOf } from '../parts/progress.tsx';
import { type Choice, Select } from '../parts/select.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Changes } from './changes.tsx';
import { Difference } from './difference.tsx';
import type { TabProps } from './tab.ts';

const choicesOf = (candidates: Candidate[]): Choice[] => candidates.map((one, at) => [`${at}`, nameOf(one)]);

export function Compare(props: TabProps): VNode {
  const { listing, summary } = props.overview;
  return (
    <Loaded asked={useAnswer('runs', {})}>
      {({ runs }) => {
        const others = runs.filter(({ id, simulated }) => id !== listing.id && simulated === listing.simulated);
        const isAlone = summary.candidates.length === 1;
        const usual =
          snapshot?.baseline?.overview.listing.id ?? (isAlone ? usualRival(listing, others)?.id : listing.id);
        const against = props.params.against ?? usual;
        if (against === undefined) {
          return (
            <Empty title="There is nothing to compare it with">
              Add a second prompt or model, or change the pipeline and run it again.
            </Empty>
          );
        }
        return <Sides key={against} {...props} against={against} others={others} />;
      }}
    </Loaded>
  );
}

/** What `evalpipe compare` calls `previous` or, for want of that, the run that is most like this one. */
function usualRival(run: RunListing, others: RunListing[]): RunListing | undefined {
  const alike = others.filter(({ pipeline, kind, done }) => pipeline === run.pipeline && kind === run.kind && done > 0);
  return alike.find(({ id, smoke }) => id < run.id && smoke === run.smoke) ?? alike[0] ?? others[0];
}

/** Within a run, B is the leading candidate and A the one most like it. Across runs, candidates are matched by name. */
function comparingIn(params: TabProps['params'], summary: Summary, against: string): Comparing {
  const { run_id: run, candidates } = summary;
  if (against !== run) return { run, against, a: numberIn(params.a), b: numberIn(params.b) };
  const b = numberIn(params.b) ?? leaderAt(summary);
  const alike = candidates.findIndex(({ model }, at) => at !== b && model === candidates[b]?.model);
  return { run, against, a: numberIn(params.a) ?? (alike >= 0 ? alike : Number(b === 0)), b };
}

function Sides({
  runId,
  overview,
  params,
  against,
  others,
}: TabProps & { against: string; others: RunListing[] }): VNode {
  const { candidates } = overview.summary;
  const comparing = comparingIn(params, overview.summary, against);
  const { a, b } = comparing;
  const before = useAnswer('run', { run: against }).data?.summary.candidates;
  const asked = useAnswer('compare', comparing);
  const byName = against === runId ? undefined : 'Matched by name';
  const pick = (changes: Params): void => {
    location.hash = link(['runs', runId, 'compare'], { against, a, b, ...changes });
  };
  const runs = others.map(({ id, pipeline, startedAt }): Choice => [id, `${pipeline} · ${timeOf(startedAt)} · ${id}`]);

  return (
    <>
      <div class="filters">
        <Select
          label="A is from"
          value={against}
          choices={[...(candidates.length > 1 ? [[runId, 'This run'] as Choice] : []), ...runs]}
          onPick={(picked) => pick({ against: picked, a: undefined, b: undefined })}
        />
        {!(snapshot && byName) && (
          <Select
            label="A"
            blank={byName}
            value={a?.toString()}
            choices={choicesOf(before ?? []).filter(([at]) => !snapshot || at !== `${b}`)}
            onPick={(picked) => pick({ a: picked, b: picked && (b ?? leaderAt(overview.summary)) })}
          />
        )}
        {!snapshot && (
          <Select
            label="B, from this run"
            blank={byName}
            value={b?.toString()}
            choices={choicesOf(candidates)}
            onPick={(picked) => pick({ b: picked, a: picked && (a ?? 0) })}
          />
        )}
      </div>
      <Loaded asked={{ ...asked, data: before && asked.data }}>
        {(found) => {
          const at = Math.min(numberIn(params.pair) ?? 0, found.comparisons.length - 1);
          const comparison = found.comparisons[at];
          if (!comparison) return <Empty title="No candidate is in both runs">Pick one for A and one for B.</Empty>;
          return (
            <>
              <Pairs found={found} shown={at} />
              <Difference comparison={comparison} />
              <Changes comparison={comparison} candidates={{ a: before ?? [], b: candidates }} params={params} />
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function Pairs({ found: { comparisons, unmatched }, shown }: { found: Comparisons; shown: number }): VNode {
  const alone = [...unmatched.a, ...unmatched.b];
  return (
    <>
      {comparisons.length > 1 && (
        <nav class="siblings" aria-label="Candidates in both runs">
          {comparisons.map(({ b, verdict }, pair) => (
            <a key={pair} href={amended({ pair, page: undefined, show: undefined })} aria-current={pair === shown}>
              <span class="candidate">
                <span>
                  <b>{b.prompt}</b> <small>{b.model}</small>
                </span>
              </span>
              <Badge status={verdict} />
            </a>
          ))}
        </nav>
      )}
      {alone.length > 0 && <p class="muted">In only one of the runs: {alone.map(nameOf).join(', ')}.</p>}
    </>
  );
}
