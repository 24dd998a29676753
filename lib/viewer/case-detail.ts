import type { MessageRequest } from '../../schemas/messages.ts';
import type { Candidate, Case, Plan } from '../../schemas/plan.ts';
import type { GradeRow, ResultRow } from '../../schemas/tables.ts';
import type { CaseDetail, Excerpt, GradeDetail, ResultDetail } from '../../schemas/viewer.ts';
import { caseFilter } from '../analysis/case-filter.ts';
import { ENDING } from '../analysis/sql.ts';
import { buildRequest } from '../claude/request.ts';
import { asText } from '../json.ts';
import { readLabels } from '../labels/store.ts';
import { isSameCandidate, modelOf, promptFor } from '../run/results.ts';
import { shorten } from '../text.ts';
import { casePreview, type Place, readCases } from './cases.ts';
import { PREVIEW_LENGTH } from './limits.ts';
import type { OpenRun } from './open-run.ts';

type Numbered<Row> = Row & { candidate: number };
type EndedResult = ResultRow & Pick<ResultDetail, 'ending'>;
type Cut = (text: string) => Excerpt;

/** Everything about these cases, with each text cut to `most` characters. */
export async function caseDetails(open: OpenRun, places: Place[], most: number): Promise<CaseDetail[]> {
  const cut: Cut = (text) => ({ text: text.slice(0, most), length: text.length });
  const results = await rowsByCase<EndedResult>(open, places, `SELECT *, ${ENDING} AS ending FROM results`);
  const grades = await rowsByCase<GradeRow>(open, places, 'FROM grades');
  const labels = await readLabels(open.store, open.run);

  return (await readCases(open, places)).map((item) => ({
    id: item.id,
    kinds: item.kinds,
    preview: casePreview(item),
    origin: item.origin,
    vars: Object.entries(item.vars).map(([name, value]) => [name, cut(asText(value))]),
    conversations: Object.fromEntries(
      Object.entries(item.prompts).map(([name, { messages }]) => [name, turnsOf(messages, cut)]),
    ),
    requests: open.plan.candidates.map((candidate) => requestOf(open.plan, item, candidate, cut)),
    results: (results.get(item.id) ?? []).map((result) => ({
      ...resultDetail(result, grades.get(item.id) ?? [], cut),
      label: (result.output !== null && labels.find(item.id, result.output)) || null,
    })),
  }));
}

/** By candidate and repeat, and otherwise in the order in which they were written. */
async function rowsByCase<Row>(open: OpenRun, places: Place[], source: string): Promise<Map<string, Numbered<Row>[]>> {
  const byCase = new Map<string, Numbered<Row>[]>(places.map(({ id }) => [id, []]));
  const { sql, parameters } = caseFilter([...byCase.keys()]);
  const rows = await open.rows<Row & Candidate & { case_id: string; repeat: number }>(
    `${source} WHERE ${sql}`,
    parameters,
  );
  const numbered = rows
    .map((row) => ({ ...row, candidate: open.plan.candidates.findIndex((one) => isSameCandidate(one, row)) }))
    .sort((a, b) => a.candidate - b.candidate || a.repeat - b.repeat);
  for (const row of numbered) byCase.get(row.case_id)?.push(row);
  return byCase;
}

function requestOf(plan: Plan, item: Case, candidate: Candidate, cut: Cut): CaseDetail['requests'][number] {
  const model = modelOf(plan, candidate);
  const prompt = promptFor(item, candidate);
  if (item.output !== undefined || model.kind === 'given' || !prompt) return null;
  const { messages, system, ...settings } =
    model.kind === 'claude' ? buildRequest(model, prompt) : { ...prompt.params, messages: prompt.messages };
  return {
    system: system ? cut(contentText(system)) : null,
    ...(prompt !== item.prompts[candidate.prompt] && { conversation: turnsOf(messages, cut) }),
    settings: cut(JSON.stringify(settings, null, 2)),
  };
}

function turnsOf(messages: MessageRequest['messages'], cut: Cut): CaseDetail['conversations'][string] {
  return messages.map(({ role, content }) => ({ role, content: cut(contentText(content)) }));
}

/** Text blocks as they are, and any other block as JSON, less the bytes of an image or a PDF. */
function contentText(content: MessageRequest['messages'][number]['content']): string {
  if (typeof content === 'string') return content;
  const withoutBytes = (_key: string, value: { type?: string; data?: string } | null): unknown =>
    value?.type === 'base64' ? { ...value, data: `(${value.data?.length} characters)` } : value;
  return content
    .map((block) => (block.type === 'text' ? block.text : JSON.stringify(block, withoutBytes)))
    .join('\n\n');
}

function resultDetail(
  result: Numbered<EndedResult>,
  grades: Numbered<GradeRow>[],
  cut: Cut,
): Omit<ResultDetail, 'label'> {
  const { candidate, repeat } = result;
  return {
    candidate,
    repeat,
    status: result.status,
    score: result.score,
    reason: result.reason && shorten(result.reason, result.output === null ? 10 * PREVIEW_LENGTH : PREVIEW_LENGTH),
    output: result.output === null ? null : cut(result.output),
    rawOutput: result.raw_output === null ? null : cut(result.raw_output),
    costUsd: result.cost_usd,
    judgeCostUsd: result.judge_cost_usd,
    latencyMs: result.latency_ms,
    inputTokens: result.input_tokens,
    outputTokens: result.output_tokens,
    stopReason: result.stop_reason,
    ending: result.ending,
    cached: result.cached,
    grades: grades
      .filter((grade) => grade.candidate === candidate && grade.repeat === repeat)
      .map((grade) => gradeDetail(grade, cut)),
  };
}

function gradeDetail(grade: GradeRow, cut: Cut): GradeDetail {
  const { grader, parent, judged, weight, status, score, scale_min, scale_max, reason, expected } = grade;
  return {
    grader,
    parent,
    judged,
    weight,
    status,
    score,
    scale: scale_min === null || scale_max === null ? null : [scale_min, scale_max],
    reason: cut(reason),
    expected: expected === null ? null : cut(expected),
  };
}
