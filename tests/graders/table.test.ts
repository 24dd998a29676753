import { expect, test } from 'vitest';
import { checkGraders, GraderError } from '../../lib/graders/check.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { grade, settingFor, table } from './support.ts';

interface Row {
  id: string;
  output: string;
  vars: JsonObject;
  assert: unknown[];
  threshold?: number;
  expect: 'pass' | 'fail' | 'error' | 'refuse';
  score?: number;
}

const rows = table<Row>('graders.jsonl');

test.each(rows.filter((row) => row.expect === 'refuse'))('$id is refused', async (row) => {
  await expect(checkGraders(row.assert, settingFor(row))).rejects.toBeInstanceOf(GraderError);
});

test.each(rows.filter((row) => row.expect !== 'refuse'))('$id gives $expect', async (row) => {
  const { status, score, reason } = await grade(row.output, row.assert, row);
  expect(status, reason ?? '').toBe(row.expect);
  expect(reason === null).toBe(status === 'pass');
  if (row.score !== undefined) expect(score).toBeCloseTo(row.score, 9);
});
