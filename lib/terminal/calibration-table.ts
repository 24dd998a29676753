import type { Agreement, Calibration, Disagreement, GraderCalibration, Steadiness } from '../../schemas/calibration.ts';
import { nameOf, percent, percentRange, score, usd } from '../format.ts';
import { count, oneLine, someOf } from '../text.ts';
import { excerpt, heading, page } from './page.ts';
import { grid, type Screen, wrap } from './screen.ts';

const MOST_DISAGREEMENTS = { labels: 8, code: 3 };
const MOST_UNSTEADY = 6;
const ENOUGH_LABELS = 30;

export function calibrationTable(calibration: Calibration, screen: Screen): string {
  const { pipeline, run_id, simulated, labelled, graders, repeats } = calibration;
  const rows = graders.flatMap(({ grader, labels, code, code_graders: each }) => [
    ...(labels ? [agreementRow(grader, 'labels', labels)] : []),
    ...(code && each.length > 1 ? [agreementRow(grader, 'all code', code)] : []),
    ...each.map((agreement) => agreementRow(grader, `code: ${agreement.grader}`, agreement)),
  ]);
  const hasJudge = graders.some(({ judged }) => judged);
  const bill =
    repeats && `Run ${repeats.run_id} spent ${usd(repeats.spent_usd)}${simulated ? ' (simulated)' : ''} on repeats.`;
  return page([
    heading(pipeline, [run_id, count(labelled, 'labelled output')], simulated, screen),
    rows.length > 0 ? grid([['grader', 'against', 'outputs', 'agreement', 'kappa'], ...rows], screen) : [],
    ...graders
      .filter(({ judged }) => judged || !hasJudge)
      .flatMap((grader) => describeGrader(grader, calibration, screen)),
    bill ? [wrap(bill, screen)] : [],
  ]);
}

function agreementRow(grader: string, against: string, { compared, agreement, kappa }: Agreement): string[] {
  return [grader, against, String(compared), percent(agreement), score(kappa)];
}

function describeGrader(calibration: GraderCalibration, { repeats }: Calibration, screen: Screen): string[][] {
  const { grader, labels, code, corrected, steadiness, disagreements } = calibration;
  const section = (against: Disagreement['against'], table: Agreement | null): string[] => {
    if (!table) return [];
    // Repeats and other candidates often give a case the same output.
    const shown = disagreements
      .filter((row) => row.against === against)
      .filter((row, at, all) => at === all.findIndex((one) => one.case_id === row.case_id && one.output === row.output))
      .slice(0, MOST_DISAGREEMENTS[against]);
    const more = table.false_pass + table.false_fail - shown.length;
    const rows = [
      ['', `${against}: pass`, `${against}: fail`],
      ['it passes', String(table.both_pass), String(table.false_pass)],
      ['it fails', String(table.false_fail), String(table.both_fail)],
    ];
    return [
      screen.paint.bold(wrap(`${oneLine(grader)} against ${against}`, screen)),
      ...grid(rows, screen),
      ...shown.flatMap((row) => describeDisagreement(row, screen)),
      ...(more > 0 ? [`  and ${count(more, 'more disagreement')}`] : []),
    ];
  };
  const rates = corrected.map((row) => [
    nameOf(row),
    percent(row.judged_rate),
    percent(row.rate),
    percentRange(row.ci_low, row.ci_high),
  ]);
  const findings = [
    ...findingsOf(calibration),
    ...(steadiness && repeats ? describeSteadiness(grader, steadiness, repeats.repeats) : []),
  ];
  return [
    section('labels', labels),
    section('code', code),
    rates.length > 0 ? grid([['allowing for its mistakes', 'judged', 'corrected', '95% CI'], ...rates], screen) : [],
    findings.map((finding) => wrap(oneLine(finding), screen)),
  ];
}

function describeDisagreement(row: Disagreement, screen: Screen): string[] {
  const says = row.verdict === 'pass' ? 'it passes' : 'it fails';
  return [
    wrap(`  ${oneLine(`${row.case_id} · ${nameOf(row)} · ${says}`)}`, screen, 2),
    ...excerpt('output', row.output, screen),
    ...excerpt('reason', row.reason, screen),
    ...excerpt(row.against === 'code' ? 'code' : 'note', row.note, screen),
  ];
}

function findingsOf({ grader, labels, errors, best_threshold: best }: GraderCalibration): string[] {
  const found: string[] = [];
  if (labels) {
    const { agreement, compared, kappa, kappa_low: low, kappa_high: high, sensitivity, specificity } = labels;
    const interval = low === null ? '' : ` (95% CI ${score(low)} to ${score(high)})`;
    const beyondChance = kappa === null ? 'Kappa needs both passes and fails' : `Kappa is ${score(kappa)}${interval}`;
    found.push(`${grader} agrees with ${percent(agreement)} of ${count(compared, 'label')}. ${beyondChance}.`);
    if (sensitivity !== null && specificity !== null)
      found.push(
        `It passes ${percent(sensitivity)} of the good outputs and fails ${percent(specificity)} of the bad ones.`,
      );
    if (compared < ENOUGH_LABELS) found.push(`That is a rough figure: label ${ENOUGH_LABELS} or more.`);
  }
  if (errors > 0) found.push(`${grader} could not grade ${count(errors, 'labelled output')}.`);
  if (best && best.agreement > (labels?.agreement ?? 0)) {
    const threshold = Math.floor(best.threshold * 100) / 100;
    found.push(
      `With a threshold of ${threshold}, ${grader} would agree with ${percent(best.agreement)} of these labels. Check that on new ones.`,
    );
  }
  return found;
}

function describeSteadiness(grader: string, steadiness: Steadiness, repeats: number): string[] {
  const { outputs, flipped, score_deviation: deviation, errors, unsteady } = steadiness;
  const listed = unsteady.map(({ case_id, passed, failed, lowest, highest }) =>
    passed * failed > 0
      ? `${case_id} (${passed}/${passed + failed} pass)`
      : `${case_id} (${score(lowest)} to ${score(highest)})`,
  );
  return [
    outputs > 0 &&
      `Asked ${repeats} times, ${grader} changed its verdict on ${flipped} of ${count(outputs, 'output')}. Its marks for one output have a standard deviation of ${score(deviation)} on average.`,
    listed.length > 0 && `It varied on ${someOf(listed, MOST_UNSTEADY)}.`,
    errors > 0 && `${count(errors, 'repeat')} of ${grader} ended in an error.`,
  ].filter((line) => line !== false);
}
