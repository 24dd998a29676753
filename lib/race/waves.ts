import { type FileHandle, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Case, Plan } from '../../schemas/plan.ts';
import { candidatesOf } from '../run/results.ts';
import { MOST_BYTES, MOST_RESULTS, type Shard } from '../run/sharding.ts';
import { waveAfter } from '../statistics/race.ts';
import { shuffled } from '../statistics/shuffle.ts';

/** The same for every run, so that a second race asks for the cases whose replies the first has paid for. */
const SEED = 1;

interface Spilled {
  id: string;
  offset: number;
  length: number;
}

/** Shuffles the cases and cuts them into one shard for each wave of a race. They wait on disk, as they may be many. */
export async function* cutWaves(plan: Plan, cases: AsyncIterable<Case> | Iterable<Case>): AsyncGenerator<Shard> {
  const folder = await mkdtemp(join(tmpdir(), 'evalpipe-'));
  const file = await open(join(folder, 'cases'), 'a+');
  try {
    const order = shuffled(await spill(file, cases), ({ id }) => id, SEED);
    for (let taken = 0; taken < order.length; ) {
      const size = Math.min(waveAfter(taken), Math.ceil(MOST_RESULTS / plan.repeats));
      const wave = await readWave(file, plan, order.slice(taken, taken + size));
      taken += wave.cases.length;
      yield wave;
    }
  } finally {
    await file.close();
    await rm(folder, { recursive: true });
  }
}

async function spill(file: FileHandle, cases: AsyncIterable<Case> | Iterable<Case>): Promise<Spilled[]> {
  const spilled: Spilled[] = [];
  let offset = 0;
  for await (const item of cases) {
    const line = Buffer.from(JSON.stringify(item));
    await file.appendFile(line);
    spilled.push({ id: item.id, offset, length: line.length });
    offset += line.length;
  }
  return spilled;
}

async function readWave(file: FileHandle, plan: Plan, places: Spilled[]): Promise<Shard> {
  const wave: Shard = { cases: [], lines: [], results: 0, bytes: 0 };
  for (const { offset, length } of places) {
    if (wave.bytes >= MOST_BYTES) break;
    const line = (await file.read(Buffer.alloc(length), 0, length, offset)).buffer.toString();
    const item: Case = JSON.parse(line);
    wave.cases.push(item);
    wave.lines.push(line);
    wave.results += candidatesOf(plan, item).length * plan.repeats;
    wave.bytes += length;
  }
  return wave;
}
