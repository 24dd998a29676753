import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import type { CaseDetail, Snapshot } from '../../schemas/viewer.ts';
import type { Store } from '../store/store.ts';
import { count } from '../text.ts';
import { caseDetails } from './case-detail.ts';
import type { Place } from './cases.ts';
import { distributionsOf } from './distributions.ts';
import { EXCERPT_LENGTH } from './limits.ts';
import { overviewOf } from './listing.ts';
import { OpenRun } from './open-run.ts';

export interface Room {
  /** For cases with a failure or an error. */
  failingBytes: number;
  /** For the rest. */
  otherBytes: number;
}

/** Small enough to attach to an email, and to open in about a second. */
const ROOM: Room = { failingBytes: 16_000_000, otherBytes: 4_000_000 };

/** The most output to hold in memory at once, before it is cut to excerpts. */
const BATCH = { cases: 1000, characters: 32_000_000 };

type Listed = Place & { position: number; fails: boolean; characters: number };

export async function takeSnapshot(store: Store, run: Run, summary: Summary, room = ROOM): Promise<Snapshot> {
  const open = await OpenRun.open(store, run);
  try {
    // Ordered by a hash, so that any first few are a fair sample, and the same one each time.
    const listed = await open.rows<Listed>(`
      SELECT case_id AS id, cases.shard, position, bool_or(status IN ('fail', 'error')) AS fails,
        coalesce(sum(strlen(output)), 0) AS characters
      FROM cases JOIN results USING (case_id) GROUP BY ALL ORDER BY md5(case_id)`);
    const [failing, others] = [listed.filter(({ fails }) => fails), listed.filter(({ fails }) => !fails)];
    const keptFailing = await fill(open, failing, room.failingBytes);
    const keptOthers = await fill(open, others, room.otherBytes);

    const positions = new Map(listed.map(({ id, position }) => [id, position]));
    const cases = [...keptFailing, ...keptOthers].sort(
      (a, b) => Number(positions.get(a.id)) - Number(positions.get(b.id)),
    );
    const sampleNote =
      `This file holds ${share(keptFailing, failing)} with a failure or an error, and ${share(keptOthers, others)} ` +
      'without. Its figures cover the whole run; `evalpipe view` shows every case.';
    return {
      overview: await overviewOf(store, run, summary),
      scores: await distributionsOf(open),
      cases,
      sampleNote: cases.length < listed.length ? sampleNote : null,
    };
  } finally {
    open.close();
  }
}

async function fill(open: OpenRun, listed: Listed[], bytes: number): Promise<CaseDetail[]> {
  const kept: CaseDetail[] = [];
  let free = bytes;
  for (const batch of batchesOf(listed)) {
    for (const detail of await caseDetails(open, batch, EXCERPT_LENGTH)) {
      free -= Buffer.byteLength(JSON.stringify(detail));
      if (free < 0) return kept;
      kept.push(detail);
    }
  }
  return kept;
}

function* batchesOf(listed: Listed[]): Generator<Listed[]> {
  let batch: Listed[] = [];
  let characters = 0;
  for (const item of listed) {
    batch.push(item);
    characters += item.characters;
    if (batch.length < BATCH.cases && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function share(kept: unknown[], all: unknown[]): string {
  const cases = count(all.length, 'case');
  return kept.length === all.length
    ? `all ${cases}`
    : `a random ${kept.length.toLocaleString('en-US')} of the ${cases}`;
}
