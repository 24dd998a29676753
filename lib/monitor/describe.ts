import type { FallenKind, Night } from '../../schemas/night.ts';
import { percent } from '../format.ts';
import { count, oneLine, shorten } from '../text.ts';
import { alertLine, isTooLow, WARM_UP_NIGHTS } from './drift.ts';

/** The night's status and its grounds, in a sentence or two. */
export function headlineOf(night: Night): string {
  const { status, baseline, passed, failed, min_pass_rate: floor } = night;
  if (status === 'no_data') return `No data: ${whyNoData(night)}.`;
  const result = `${percent(night.pass_rate)} passed (${passed} of ${passed + failed})`;
  if (!baseline && status === 'warming_up') {
    return `Warming up: ${result}. A baseline needs ${WARM_UP_NIGHTS} nights with these graders, and there were ${night.baseline_nights} before this one.`;
  }
  const usual = baseline && `${count(baseline.nights, 'recent night')} averaged ${percent(baseline.mean)}`;
  if (baseline && status === 'ok') {
    return `No drift: ${result}. ${usual}, and an alert starts under ${percent(alertLine(baseline, floor))}.`;
  }
  if (!baseline || !isTooLow(night, baseline, null)) return `Alert: ${result}, under the floor of ${percent(floor)}.`;
  return `Alert: ${result}. ${usual}, and two standard deviations below that is ${percent(baseline.low)}.`;
}

function whyNoData({ records, sampled, drawn, passed, failed, problems }: Night): string {
  if (records === 0) return problems.length > 0 ? 'the traffic could not be read' : 'there was no traffic';
  if (sampled === 0) return `nothing in ${count(records, 'record')} could be graded`;
  return `only ${passed + failed} of ${count(drawn, 'sample')} got a verdict`;
}

export function describeKind({ column, value, passed, failed, pass_rate, baseline_pass_rate }: FallenKind): string {
  const before = baseline_pass_rate === null ? 'not seen before' : `down from ${percent(baseline_pass_rate)}`;
  return `${column}: ${shorten(oneLine(value), 60) || '(blank)'} passed ${percent(pass_rate)} (${passed} of ${passed + failed}), ${before}`;
}
