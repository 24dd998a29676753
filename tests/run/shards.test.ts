import { setImmediate as tick } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { runShards } from '../../workflows/shards.ts';
import { stage } from '../../workflows/stage.ts';

vi.mock('../../workflows/stage.ts', () => ({ stage: vi.fn() }));
vi.mock('../../workflows/status.ts', () => ({ showStatus: () => {} }));

test('under a budget, dear shards at the start do not leave the rest to go in single file', async () => {
  const costOf = (shard) => (shard < 4 ? 20 : 0.01);
  const widths = [];
  let running = 0;
  async function spend({ shard, ceiling }) {
    running += 1;
    widths[shard] = running;
    await tick();
    running -= 1;
    const stop = costOf(shard) > ceiling.usd ? { cause: 'budget' } : null;
    return { value: { committedUsd: Math.min(costOf(shard), ceiling.usd), waiting: 0 }, stop };
  }
  vi.mocked(stage).mockReturnValue({ generate: spend, grade: spend });

  const shards = Array.from({ length: 60 }, (_, shard) => ({ shard, results: 1, bytes: 1, committedUsd: 0 }));
  const { stop } = await runShards('run', { shards, totalShards: 60, laterShards: 0, freeUsd: 100 });
  expect(stop).toBeNull();
  expect(Math.max(...widths.slice(40))).toBe(8);
});
