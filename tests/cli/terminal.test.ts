import { expect, onTestFinished, test, vi } from 'vitest';
import { parseList } from '../../cli/options.ts';
import { onStopRequest } from '../../cli/stop-requests.ts';
import { grid, screenOf } from '../../lib/terminal/screen.ts';

test('a signal that npx passes on again is one request to stop, and a later one is a second', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const repeats = [];
  const restore = onStopRequest((_, isRepeat) => repeats.push(isRepeat));
  for (const ms of [0, 20, 1000]) {
    vi.advanceTimersByTime(ms);
    process.emit('SIGHUP', 'SIGHUP');
  }
  restore();
  expect(repeats).toEqual([false, true]);
});

test.each([
  [
    ['bedrock:us.anthropic.claude-sonnet-5-6', 'bedrock:us.anthropic.claude-haiku-5-5'],
    ['…de-sonnet-5-6', '…ude-haiku-5-5'],
  ],
  [
    ['careful_summary_for_children', 'playful_summary_for_children'],
    ['careful_summa…', 'playful_summa…'],
  ],
  [
    ['Claude Sonnet, effort low', 'Claude Sonnet, effort high'],
    ['…t, effort low', '…, effort high'],
  ],
  [
    ['One long sentence here.', '長い名前のモデルその二です'],
    ['One long sent…', '長い名前のモ…'],
  ],
])('names that a table must cut can still be told apart: %j', (names, shown) => {
  const rows = [['model'], ...names.map((name) => [name])];
  expect(grid(rows, { ...screenOf(), width: 14 })).toEqual(['model', ...shown]);
});

test('a list flag that is given twice keeps both', () => {
  expect(parseList('sonnet, haiku', parseList('haiku'))).toEqual(['haiku', 'sonnet']);
});
