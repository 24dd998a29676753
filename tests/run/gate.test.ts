import { expect, test } from 'vitest';
import { decide } from '../../lib/analysis/decide.ts';
import { figuresOf } from '../../lib/analysis/figures.ts';
import { emptyTally } from '../../lib/store/tally.ts';

/** Each candidate is [passed, failed, errors, cost, pending]. */
function outcome(needs, minPassRate, ...written) {
  const candidates = written.map(([passed, failed, errors, cost, pending = 0], at) => ({
    prompt: 'p',
    model: `m${at}`,
    ...figuresOf({ passed, failed, errors, cases: passed + failed, cost_usd: cost, graded_cost_usd: cost }),
    pending,
  }));
  const run = { settings: {}, stop: null };
  const { status, gate, selected } = decide(run, { gate: { needs, minPassRate } }, { candidates, tally: emptyTally() });
  return `${status} ${gate} ${selected?.model ?? 'nobody'}`;
}

test.for([
  ['errors count as failures against the bar', ['some', 0.9, [7, 0, 3, 1]], 'incomplete undecided nobody'],
  ['errors that cannot lift it change nothing', ['some', 0.9, [5, 4, 1, 1]], 'complete missed nobody'],
  ['errors that cannot sink it change nothing', ['some', 0.9, [9, 0, 1, 1]], 'complete met m0'],
  ['a cheaper rival with errors could still win', ['some', 0.9, [10, 0, 0, 5], [8, 0, 2, 1]], 'incomplete met m0'],
  ['a dearer rival with errors could not', ['some', 0.9, [10, 0, 0, 1], [8, 0, 2, 5]], 'complete met m0'],
  ['any error matters with no gate', ['some', null, [9, 0, 1, 1]], 'incomplete none nobody'],
  ['rates are never pooled', ['some', 0.5, [4, 6, 0, 1], [4, 6, 0, 1]], 'complete missed nobody'],
  ['every candidate must pass where that is asked', ['every', 0.5, [10, 0, 0, 1], [0, 10, 0, 1]], 'complete missed m0'],
  ['failures are paid for too', ['some', 0.5, [5, 5, 0, 1], [10, 0, 0, 1.5]], 'complete met m1'],
  ['a tie goes to the higher rate', ['some', 0.5, [5, 5, 0, 1], [10, 0, 0, 2]], 'complete met m1'],
  ['no winner while results are to come', ['some', 0.5, [9, 0, 0, 1, 1]], 'incomplete met nobody'],
  ['a bar of 0 is a bar', ['some', 0, [0, 10, 0, 1]], 'complete met m0'],
  ['7 of 100 meets 0.07, whatever the last bit', ['some', 0.07, [7, 93, 0, 1]], 'complete met m0'],
])('%s', ([, given, expected]) => {
  expect(outcome(...given)).toBe(expected);
});
