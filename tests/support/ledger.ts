import { expect } from 'vitest';
import { pipelineOf } from './cli.ts';

export const JUDGE = 'claude-opus-5-6';

/** Each case costs one generation and one judge call. */
export const judgedPipeline = (cases, more) =>
  pipelineOf(cases, { grade: [{ type: 'llm-rubric', value: 'Is right.', inputs: ['question'] }], ...more });

export const passingReply = ({ model }) =>
  model.includes(JUDGE) ? { reply: { explanation: 'Right.', cannot_tell: false, pass: true } } : 'ok';

export const boughtTwice = ({ bills }) =>
  bills.length - new Set(bills.map(({ request, text }) => request.model + text)).size;

export async function expectEachResultOnce({ query }, results) {
  const sql = `SELECT count(*) AS rows, count(DISTINCT (case_id, prompt, model, repeat)) AS results,
    count(*) FILTER (status = 'pass') AS passed FROM results`;
  expect(await query(sql)).toEqual([{ rows: results, results, passed: results }]);
}
