import { type Candidate, GIVEN } from '../schemas/plan.ts';

export const UNKNOWN = '–';

export function usd(amount: number | null): string {
  if (amount === null) return UNKNOWN;
  if (amount === 0) return '$0';
  const digits = amount >= 1 ? 2 : amount >= 0.0005 ? 4 : Math.min(12, 1 - Math.floor(Math.log10(amount)));
  return `$${amount.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

/** Rounded down, so that a rate just under a bar, or under 100%, never reads as reaching it. */
export function percent(rate: number | null): string {
  return rate === null ? UNKNOWN : `${points(rate)}%`;
}

export function percentRange(low: number | null, high: number | null): string {
  return low === null || high === null ? UNKNOWN : `${Math.floor(low * 100)}–${Math.ceil(high * 100)}%`;
}

/** A rate or a difference of rates in percentage points, rounded toward zero. */
export function points(share: number): string {
  return String((Math.sign(share) * Math.floor(Math.abs(share) * 1000 + 1e-6)) / 10);
}

/** Marks a rise with a plus sign. */
export function signed(change: string): string {
  return /^-|^0(\.0+)?%?$/.test(change) ? change : `+${change}`;
}

export function pointsRange(low: number, high: number): string {
  return `${signed(points(low))} to ${signed(points(high))} points`;
}

export function pValue(p: number): string {
  return p < 0.00001 ? 'p < 0.00001' : `p = ${Number(p.toPrecision(3))}`;
}

export function score(value: number | null): string {
  return value === null ? UNKNOWN : value.toFixed(2).replace(/^-(?=0\.00)/, '');
}

export function duration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 90_000) return `${Number((ms / 1000).toFixed(1))} s`;
  return ms < 5_400_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

export function nameOf({ prompt, model }: Candidate): string {
  return prompt === GIVEN && model === GIVEN ? 'the given output' : `${prompt} on ${model}`;
}
