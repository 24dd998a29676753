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
const BATCH_BYTES = 32_000_000;

/** These show how large a case is. Any batch draws on most shards, so the next one is sized to fill the room. */
const FIRST_BATCH_CASES = 40;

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
  let usedBytes = 0;
  for (let taken = 0; taken < listed.length; ) {
    const end = taken === 0 ? FIRST_BATCH_CASES : Math.ceil((1.1 * taken * roomBytes) / usedBytes);
    const batch = heldAtOnce(listed.slice(taken, end));
    taken += batch.length;
    for (const detail of await caseDetails(open, batch, EXCERPT_LENGTH)) {
      const json = JSON.stringify(detail);
      usedBytes += Buffer.byteLength(json);
      if (usedBytes > roomBytes) return kept;
      // A copy, since an excerpt keeps the whole text that it was cut from in memory.
      kept.push(JSON.parse(json));
    }
  }
  return kept;
}

function heldAtOnce(listed: Listed[]): Listed[] {
  let bytes = 0;
  return listed.filter((item) => {
    const hasRoom = bytes < BATCH_BYTES;
    bytes += item.bytes;
    return hasRoom;
  });
}

function share(kept: unknown[], all: unknown[]): string {
  const cases = count(all.length, 'case');
  return kept.length === all.length ? `all ${cases}` : `a random ${grouped(kept.length)} of the ${cases}`;
}
