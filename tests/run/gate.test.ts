import { expect, test } from 'vitest';
import { decide } from '../../lib/analysis/decide.ts';
import { figuresOf } from '../../lib/analysis/figures.ts';
import { percent, points, score } from '../../lib/format.ts';
import { emptyTally } from '../../lib/store/tally.ts';

/** Each candidate is [passed, failed, errors, cost of those, whatever else differs]. */
function decided(needs, minPassRate, ...written) {
  const candidates = written.map(([passed, failed, errors, cost, more], at) => ({
    prompt: 'p',
    model: `m${at}`,
    ...figuresOf({ passed, failed, errors, cases: passed + failed, cost_usd: cost, graded_cost_usd: cost }),
    pending: 0,
    graders: [],
    ...more,
  }));
  return decide({ settings: {}, stop: null }, { gate: { needs, minPassRate } }, { candidates, tally: emptyTally() });
}

function outcome(...given) {
  const { status, gate, selected } = decided(...given);
  return `${status} ${gate} ${selected?.model ?? 'nobody'}`;
}

test.for([
  ['errors count as failures against the bar', ['some', 0.9, [7, 0, 3, 1]], 'incomplete undecided nobody'],
  ['errors that cannot lift it change nothing', ['some', 0.9, [5, 4, 1, 1]], 'complete missed nobody'],
  ['errors that cannot sink it change nothing', ['some', 0.9, [9, 0, 1, 1]], 'complete met m0'],
  ['a cheaper rival with errors could still win', ['some', 0.9, [10, 0, 0, 5], [8, 0, 2, 1]], 'incomplete met m0'],
  ['a dearer rival with errors could not', ['some', 0.9, [10, 0, 0, 1], [8, 0, 2, 5]], 'complete met m0'],
  [
    "a rival's ungraded cases do not make it look dearer",
    ['some', 0.9, [10, 0, 0, 5], [8, 0, 2, 1, { ungraded: 90, cost_usd: 10 }]],
    'incomplete met m0',
  ],
  [
    "a winner's failed calls may yet cost it the lead",
    ['some', 0.9, [9, 0, 1, 9], [10, 0, 0, 10.5]],
    'incomplete met m0',
  ],
  ['but not a wide lead', ['some', 0.9, [9, 0, 1, 9], [10, 0, 0, 12]], 'complete met m0'],
  [
    "nor do its judge's errors, whose outputs are paid for",
    ['some', 0.9, [9, 0, 1, 9, { graders: [{ parent: null, errors: 1 }] }], [10, 0, 0, 10.5]],
    'complete met m0',
  ],
  ['among free models, errors could break the tie', ['some', 0.8, [9, 1, 0, 0], [7, 0, 3, 0]], 'incomplete met m0'],
  ['any error matters with no gate', ['some', null, [9, 0, 1, 1]], 'incomplete none nobody'],
  ['rates are never pooled', ['some', 0.5, [4, 6, 0, 1], [4, 6, 0, 1]], 'complete missed nobody'],
  ['every candidate must pass where that is asked', ['every', 0.5, [10, 0, 0, 1], [0, 10, 0, 1]], 'complete missed m0'],
  ['failures are paid for too', ['some', 0.5, [5, 5, 0, 1], [10, 0, 0, 1.5]], 'complete met m1'],
  ['a tie goes to the higher rate', ['some', 0.5, [5, 5, 0, 1], [10, 0, 0, 2]], 'complete met m1'],
  ['no winner while results are to come', ['some', 0.5, [9, 0, 0, 1, { pending: 1 }]], 'incomplete met nobody'],
  ['a bar of 0 is a bar', ['some', 0, [0, 10, 0, 1]], 'complete met m0'],
  ['7 of 100 meets 0.07, whatever the last bit', ['some', 0.07, [7, 93, 0, 1]], 'complete met m0'],
])('%s', ([, given, expected]) => {
  expect(outcome(...given)).toBe(expected);
});

test('the reason for a loss is true of a narrow one, and of one with no passes', () => {
  const narrow = decided('some', 0.5, [10, 0, 0, 1], [10, 0, 0, 1.0001]);
  expect(narrow.candidates[1].why).toBe('Meets the bar, but costs slightly more a success.');
  const hopeless = decided('some', 0, [0, 10, 0, 1], [0, 10, 0, 2]);
  expect(hopeless.decision).toBe('Several candidates meet the 0% bar, but none has a pass to rank it by.');
  expect(hopeless.candidates[0].why).toBe('Meets the bar, but has no pass to rank it by.');
});

test('a rate reads the same as a change from nothing, up or down', () => {
  for (const rate of [2 / 3, 1 / 6, 0.29, 0.9999])
    expect([`${points(rate)}%`, `${points(-rate)}%`]).toEqual([percent(rate), `-${percent(rate)}`]);
  expect([points(-0.0001), score(-0.001)]).toEqual(['0', '0.00']);
});
