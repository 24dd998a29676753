import type { VNode } from 'preact';

type Tone = 'good' | 'bad' | 'warn' | 'info' | 'plain';

const SIGNS: Record<Tone, string> = {
  good: 'm2.5 6.5 2.5 2.5 4.5-6',
  bad: 'm3 3 6 6m0-6-6 6',
  warn: 'M6 2v4.5M6 9.5v.01',
  info: 'M3.5 2.5v7l6-3.5z',
  plain: 'M3 6h6',
};

/** Each has a word and a sign as well as a colour. */
const STATUSES = {
  pass: ['good', 'pass'],
  fail: ['bad', 'fail'],
  error: ['warn', 'error'],
  scored: ['plain', 'scored'],
  ungraded: ['plain', 'ungraded'],
  skipped: ['plain', 'skipped'],
  running: ['info', 'running'],
  incomplete: ['warn', 'incomplete'],
  met: ['good', 'bar met'],
  missed: ['bad', 'bar missed'],
  undecided: ['warn', 'undecided'],
  none: ['plain', 'no bar'],
  winner: ['good', 'winner'],
  meets: ['good', 'meets'],
  open: ['warn', 'open'],
  below: ['bad', 'below'],
  stopped: ['plain', 'stopped'],
  unrated: ['plain', 'unrated'],
  better: ['good', 'better'],
  worse: ['bad', 'worse'],
  noise: ['plain', 'within noise'],
  unknown: ['warn', 'unknown'],
  ok: ['good', 'ok'],
  alert: ['bad', 'alert'],
  warming_up: ['plain', 'warming up'],
  no_data: ['warn', 'no data'],
} satisfies Record<string, [Tone, string]>;

type Status = keyof typeof STATUSES;

export function Badge({ status }: { status: Status }): VNode {
  const [tone, word] = STATUSES[status];
  return (
    <span class={`badge ${tone} is-${status}`}>
      <svg viewBox="0 0 12 12" aria-hidden="true">
        <path d={SIGNS[tone]} />
      </svg>
      {word}
    </span>
  );
}

export function Simulated({ when }: { when: boolean }): VNode | null {
  return when ? <span class="tag simulated">simulated</span> : null;
}
