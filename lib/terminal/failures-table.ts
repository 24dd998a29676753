import type { FailureExample, FailureGroup, Failures, Worth } from '../../schemas/failures.ts';
import type { Plan } from '../../schemas/plan.ts';
import { nameOf, percent, UNKNOWN, usd } from '../format.ts';
import { asText } from '../json.ts';
import { isSameCandidate } from '../run/results.ts';
import { sumBy } from '../sum.ts';
import { count, oneLine, shorten, someOf } from '../text.ts';
import { excerpt, heading, page } from './page.ts';
import { grid, type Screen, wrap } from './screen.ts';

const MOST_ERRORS = 5;
const MOST_FLAKY = 6;
const CAUSES = { grader: '', cut_off: '(cut off)', refused: '(refused)', other: '(no grader)' };

/** The `most` largest groups with their examples, what stands apart from them, and then what to mend first. */
export function failuresTable(found: Failures, plan: Plan, most: number, screen: Screen): string {
  const first = found.groups.find((group) => !found.focus || isSameCandidate(group, found.focus)) ?? found.groups[0];
  const shown = found.groups.filter((group, at) => at < most || group === first);
  const hidden = found.total_groups - shown.length;
  const rows = shown.map((group, at) => [
    String(at + 1),
    group.prompt,
    group.model,
    kindOf(group) || UNKNOWN,
    causeOf(group),
    `${group.failures}/${group.out_of}`,
    percent(group.if_mended?.pass_rate ?? null),
  ]);
  const table = [
    ...grid([['#', 'prompt', 'model', 'kind', 'grader', 'failed', 'if mended'], ...rows], screen),
    ...(hidden > 0 ? [`${count(hidden, 'smaller group')} not shown; --groups shows more.`] : []),
  ];
  return page([
    heading(found.pipeline, [found.run_id, 'failures'], found.simulated, screen),
    first ? table : ['Nothing failed.'],
    ...shown.map((group, at) => describeGroup(group, at + 1, plan, screen)),
    standingApart(found).map((line) => wrap(line, screen, 4)),
    first ? [screen.paint.bold(wrap(describeWorth(first, shown.indexOf(first) + 1, found), screen))] : [],
  ]);
}

const kindOf = ({ kinds }: FailureGroup): string => Object.values(kinds).join(', ');

const causeOf = ({ grader, cause }: FailureGroup): string => grader ?? CAUSES[cause];

function describeGroup(group: FailureGroup, number: number, plan: Plan, screen: Screen): string[] {
  const title = [nameOf(group), kindOf(group), causeOf(group), count(group.failures, 'failure')].filter(Boolean);
  const template = plan.prompts.find(({ name }) => name === group.prompt)?.source ?? '';
  const examples = group.examples.flatMap((example) => [
    wrap(`  ${oneLine(example.case_id)}${plan.repeats > 1 ? `, repeat ${example.repeat + 1}` : ''}`, screen, 2),
    ...excerpt('input', inputOf(example, template), screen),
    ...excerpt('output', example.output, screen),
    ...excerpt('expected', example.expected, screen, 1),
    ...excerpt('reason', example.reason, screen, 3),
  ]);
  const { because, advice } = group.technique;
  return [
    screen.paint.bold(wrap(oneLine(`#${number} ${title.join(' · ')}`), screen, 3)),
    ...examples,
    screen.paint.cyan(wrap(`  ${because} ${advice}`, screen, 2)),
  ];
}

/** The variables that the prompt's tags name, if it has any: the rest are ids and answer keys. */
function inputOf({ input }: FailureExample, template: string): string {
  const tags = template.match(/\{[{%][^{}]*[}%]\}/g)?.join(' ') ?? '';
  const all = Object.entries(input).filter(([name]) => name !== 'id' && name !== 'output');
  const used = all.filter(([name]) => tags.includes(name));
  const shown = used.length > 0 ? used : all;
  if (shown.length === 1) return asText(shown[0]?.[1]);
  return shown.map(([name, value]) => `${name}: ${shorten(asText(value), 80)}`).join(' · ');
}

function standingApart({ candidates, flaky, errors }: Failures): string[] {
  const lines = candidates.flatMap((candidate) => {
    const name = oneLine(nameOf(candidate));
    const own = flaky.filter((item) => isSameCandidate(item, candidate)).slice(0, MOST_FLAKY);
    const listed = own.map(({ case_id, passed, failed }) => `${case_id} (${passed}/${passed + failed})`);
    const which =
      own.length > 0 ? `: ${someOf(listed, MOST_FLAKY)}${candidate.flaky_cases > own.length ? '…' : ''}` : '';
    return [
      candidate.flaky_cases > 0 &&
        `${name}: ${count(candidate.flaky_cases, 'flaky case')}, passing on only some repeats${which}`,
      candidate.cut_off > 0 && `${name}: ${count(candidate.cut_off, 'output')} cut off at the token limit.`,
      candidate.refused > 0 && `${name}: ${count(candidate.refused, 'request')} refused.`,
      candidate.skipped > 0 && `${name} was stopped early, so these are only some of its failures.`,
    ].filter((line) => line !== false);
  });
  const total = sumBy(candidates, (candidate) => candidate.errors);
  if (total === 0) return lines;
  const reasons = errors
    .slice(0, MOST_ERRORS)
    .map((group) => `  ${group.errors} × ${oneLine(shorten(group.reason, 200))}`);
  return [...lines, `${count(total, 'error')}, not counted as failures:`, ...reasons];
}

function describeWorth(group: FailureGroup, number: number, found: Failures): string {
  const name = oneLine(nameOf(group));
  const start = `Start with #${number}.`;
  if (!group.if_mended) return `${start} Run ${name} without --early-stop to see what mending it is worth.`;
  if (group.mendable === 0)
    return `${start} Each of its failures has a second cause too, so ${name} needs both mended.`;

  const { if_mended: alone, if_mended_in_all_kinds: everywhere } = group;
  const sentence = `${start} With it mended, ${name} ${describeReach(alone, found)}`;
  if (alone.meets_bar || !everywhere || everywhere.pass_rate === alone.pass_rate) return sentence;
  return `${sentence} With ${oneLine(causeOf(group))} mended in every kind of case, it ${describeReach(everywhere, found)}`;
}

function describeReach(worth: Worth, { selected, min_pass_rate: bar }: Failures): string {
  const { pass_rate: rate, meets_bar: meetsBar, saving, cost_per_success_usd: costUsd } = worth;
  const reach = `would reach ${percent(rate)}`;
  if (meetsBar === false) return `${reach}, still under the ${percent(bar)} bar.`;
  const meets = meetsBar ? `, meet the ${percent(bar)} bar` : '';
  if (costUsd === null) return `${reach}${meets.replace(',', ' and')}.`;
  if (!selected || saving === null) return `${reach}${meets} and cost ${usd(costUsd)} a success.`;
  const change = `${percent(Math.abs(saving))} ${saving < 0 ? 'more' : 'less'}`;
  return `${reach}${meets} and cost ${change} a success than ${oneLine(nameOf(selected))}, today's winner.`;
}
