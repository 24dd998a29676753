import type { Stop, Stoppable } from '../schemas/run.ts';
import type { Backlog, Ceiling, PendingShard, ShardReport } from '../schemas/shard.ts';
import type { WorkflowStatus } from '../schemas/workflow.ts';
import { stage } from './stage.ts';
import { showStatus } from './status.ts';

/** Enough in flight to keep a high rate limit busy with slow calls, and little enough to keep memory flat. */
const WINDOW = { shards: 24, results: 4000, bytes: 32_000_000 };
const SHARDS_SHARING_A_BUDGET = 8;

export interface Pass {
  stop: Stop | null;
  /** Calls noted for the next batch. */
  waiting: number;
}

/** Takes each shard through `generate` and `grade`, several at once, so that judging overlaps generation. */
export async function runShards(runId: string, backlog: Backlog, status?: WorkflowStatus): Promise<Pass> {
  const queue = [...backlog.shards];
  const running = new Map<PendingShard, Promise<void>>();
  const pass: Pass = { stop: null, waiting: 0 };
  let { freeUsd } = backlog;
  const widest = freeUsd === null ? WINDOW.shards : SHARDS_SHARING_A_BUDGET;
  let width = widest;

  /** The shard's share leaves the pot until it reports what it used. */
  function grant(shard: PendingShard): Ceiling | null {
    if (freeUsd === null) return null;
    const seats = Math.min(width - running.size, queue.length + 1);
    const shareUsd = freeUsd / seats;
    freeUsd -= shareUsd;
    return { usd: shard.committedUsd + shareUsd, isLast: running.size === 0 && seats === 1 };
  }

  async function run(shard: PendingShard, ceiling: Ceiling | null): Promise<void> {
    const { value, stop } = await generateAndGrade(runId, shard, backlog.totalShards, ceiling);
    running.delete(shard);
    if (value && ceiling && freeUsd !== null) freeUsd += ceiling.usd - value.committedUsd;
    if (value && stop?.cause === 'budget' && !ceiling?.isLast) {
      // Its share ran out, not the budget. Fewer shards at once get larger shares.
      queue.unshift({ ...shard, committedUsd: value.committedUsd });
      width = Math.ceil(width / 2);
    } else {
      // One dear shard must not leave all the rest to go in single file.
      width = Math.min(widest, width + 1);
      pass.stop ??= stop;
      pass.waiting += value?.waiting ?? 0;
    }
  }

  try {
    do {
      while (queue[0] && !pass.stop && running.size < width && hasRoom([...running.keys()])) {
        const [shard] = queue.splice(0, 1) as [PendingShard];
        running.set(shard, run(shard, grant(shard)));
      }
      const left = queue.length + running.size + backlog.laterShards;
      showStatus({
        stage: 'Generating and grading',
        progress: `${backlog.totalShards - left} of ${backlog.totalShards} shards`,
        ...status,
      });
      if (running.size > 0) await Promise.race(running.values());
    } while (running.size > 0 || (queue.length > 0 && !pass.stop));
  } finally {
    // After a cancel, the other shards are still writing down the replies that were in flight.
    await Promise.allSettled(running.values());
  }
  return pass;
}

function hasRoom(running: PendingShard[]): boolean {
  const total = (size: 'results' | 'bytes'): number => running.reduce((sum, shard) => sum + shard[size], 0);
  return total('results') < WINDOW.results && total('bytes') < WINDOW.bytes;
}

async function generateAndGrade(
  runId: string,
  { shard, only }: PendingShard,
  shards: number,
  ceiling: Ceiling | null,
): Promise<Stoppable<ShardReport>> {
  const label = `shard ${shard + 1} of ${shards}`;
  const generated = await stage(`Generate ${label}`).generate({ runId, shard, only, ceiling });
  // With the last of the budget gone, what was generated can still be graded by code.
  const goesOn = !generated.stop || (generated.stop.cause === 'budget' && ceiling?.isLast);
  if (!goesOn) return generated;

  const graded = await stage(`Grade ${label}`).grade({ runId, shard, only, ceiling });
  const waiting = (generated.value?.waiting ?? 0) + (graded.value?.waiting ?? 0);
  return { value: graded.value && { ...graded.value, waiting }, stop: generated.stop ?? graded.stop };
}
