import type { CaseDetail } from '../../schemas/viewer.ts';
import { readShardIndex } from '../store/runs.ts';
import { count, grouped } from '../text.ts';
import { caseDetails } from './case-detail.ts';
import type { Place } from './cases.ts';
import { EXCERPT_LENGTH } from './limits.ts';
import type { OpenRun } from './open-run.ts';

/** Small enough to attach to an email. */
const ROOM_BYTES = { failing: 16_000_000, others: 4_000_000 };

/** The most to hold in memory at once, before inputs and outputs are cut to excerpts. */
const BATCH = { cases: 1000, bytes: 32_000_000 };

type Listed = Place & { position: number; fails: boolean; bytes: number };

interface Sample {
  cases: CaseDetail[];
  sampleNote: string | null;
}

/** The cases for a file: all of them where they fit, and otherwise the failing ones first. */
export async function sampleCases(open: OpenRun, only?: Set<string>): Promise<Sample> {
  // Ordered by a hash, so that any first few are a fair sample, and the same one each time.
  const all = await open.rows<Listed & { results: number }>(`
    SELECT case_id AS id, cases.shard, position, bool_or(status IN ('fail', 'error')) AS fails,
      coalesce(sum(strlen(output)), 0) AS bytes, count(*) AS results
    FROM cases JOIN results USING (case_id) GROUP BY case_id, cases.shard, position ORDER BY md5(case_id)`);
  const { shards } = await readShardIndex(open.store, open.run.id);
  for (const item of all) {
    const shard = shards[item.shard];
    if (shard) item.bytes += (shard.bytes * item.results) / shard.results;
  }
  const listed = all.filter(({ id }) => only?.has(id) ?? true);
  const [failing, others] = [listed.filter(({ fails }) => fails), listed.filter(({ fails }) => !fails)];
  const keptFailing = await fill(open, failing, ROOM_BYTES.failing);
  const keptOthers = await fill(open, others, ROOM_BYTES.others);

  const positions = new Map(listed.map(({ id, position }) => [id, position]));
  const positionOf = ({ id }: CaseDetail): number => positions.get(id) ?? 0;
  const cases = [...keptFailing, ...keptOthers].sort((a, b) => positionOf(a) - positionOf(b));
  const held = [
    failing.length > 0 && `${share(keptFailing, failing)} with a failure or an error`,
    others.length > 0 && `${share(keptOthers, others)} with no failure or error`,
  ].filter(Boolean);
  const note = `This file holds ${held.join(', and ')}. Its figures cover the whole run; \`evalpipe view\` shows every case.`;
  return { cases, sampleNote: cases.length < listed.length ? note : null };
}

async function fill(open: OpenRun, listed: Listed[], roomBytes: number): Promise<CaseDetail[]> {
  const kept: CaseDetail[] = [];
  let free = roomBytes;
  for (const batch of batchesOf(listed)) {
    for (const detail of await caseDetails(open, batch, EXCERPT_LENGTH)) {
      const json = JSON.stringify(detail);
      free -= Buffer.byteLength(json);
      if (free < 0) return kept;
      // A copy, since an excerpt keeps the whole text that it was cut from in memory.
      kept.push(JSON.parse(json));
    }
  }
  return kept;
}

function* batchesOf(listed: Listed[]): Generator<Listed[]> {
  let batch: Listed[] = [];
  let bytes = 0;
  for (const item of listed) {
    batch.push(item);
    bytes += item.bytes;
    if (batch.length < BATCH.cases && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function share(kept: unknown[], all: unknown[]): string {
  const cases = count(all.length, 'case');
  return kept.length === all.length ? `all ${cases}` : `a random ${grouped(kept.length)} of the ${cases}`;
}
