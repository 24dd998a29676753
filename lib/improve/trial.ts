import { isDeepStrictEqual } from 'node:util';
import type { Candidate, Case, Plan, Prompt, RenderedPrompt } from '../../schemas/plan.ts';
import type { Run, RunSettings } from '../../schemas/run.ts';
import { buildRequest } from '../claude/request.ts';
import { problemWith } from '../claude/request-rules.ts';
import { InputError } from '../errors.ts';
import { copyHookFiles } from '../hooks/snapshot.ts';
import { renderForCase } from '../prompts/render.ts';
import { type Means, withJudgesChecked } from '../run/affordability.ts';
import { candidatesOf, modelOf } from '../run/results.ts';
import { createRun } from '../store/create-run.ts';
import { readPlan, readShard } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { quote } from '../text.ts';

/** A model answers differently from one call to the next, so one pass could mistake luck for a fix. */
const FEWEST_REPEATS = 2;

/** The prompt of a plan that has only one. */
export function promptOf({ prompts }: Plan): Prompt {
  return prompts[0] as Prompt;
}

/** A plan for one of another's candidates. Refuses one whose prompt cannot be rewritten. */
export function planFor(plan: Plan, candidate: Candidate): Plan {
  const model = modelOf(plan, candidate);
  const prompts = plan.prompts.filter(({ name }) => name === candidate.prompt);
  if (model.kind === 'given' || model.kind === 'echo')
    throw new InputError('No model wrote these outputs, so there is no prompt to improve.');
  if (prompts.some(({ form }) => form === 'hook')) {
    throw new InputError(
      `The prompt ${quote(candidate.prompt)} is a function, and improve rewrites only templates. ` +
        '`evalpipe failures` shows what to mend in it.',
    );
  }
  return {
    ...plan,
    prompts,
    models: [model],
    candidates: [{ prompt: candidate.prompt, model: candidate.model }],
    repeats: Math.max(FEWEST_REPEATS, plan.repeats),
    reportFiles: [],
  };
}

/** The run that rewrites are measured against: the prompt as it is, on every case. Replies already paid for are reused. */
export async function createBaseline(
  store: Store,
  source: Run,
  { plan, means, concurrency }: { plan: Plan; means: Means } & Pick<RunSettings, 'concurrency'>,
): Promise<Run> {
  const prompt = promptOf(plan);
  const cases = casesOf(store, source, plan, (item) => {
    const rendered = renderForCase(prompt, item, prompt.name);
    if (isDeepStrictEqual(JSON.parse(JSON.stringify(rendered)), item.prompts[prompt.name])) return rendered;
    throw new InputError(
      `${item.origin}: the template ${quote(prompt.name)} alone does not give this case's prompt, so a rewrite ` +
        'could not be compared with it. Move any prefix or suffix into the template.',
    );
  });
  const settings = {
    batch: false,
    smoke: false,
    earlyStop: false,
    reuse: true,
    budgetUsd: means.budgetUsd,
    concurrency,
  };
  return create(store, source, plan, withJudgesChecked(cases, means), settings);
}

/** The baseline again with another template. Throws an `InputError` if some case cannot be sent with it. */
export async function createTrial(store: Store, baseline: Run, source: string, budgetUsd: number | null): Promise<Run> {
  const before = await readPlan(store, baseline.id);
  const original = promptOf(before);
  const prompt = { ...original, source };
  const cases = casesOf(store, baseline, before, (item) => {
    if (renderForCase(original, item).params.system && !renderForCase(prompt, item).params.system)
      throw new InputError('It leaves out the system message.');
    const rendered = renderForCase(prompt, item, prompt.name);
    const [model] = before.models;
    const problem = model?.kind === 'claude' && problemWith(buildRequest(model, rendered));
    if (problem) throw new InputError(problem);
    return rendered;
  });
  return create(store, baseline, { ...before, prompts: [prompt] }, cases, { ...baseline.settings, budgetUsd });
}

function create(store: Store, from: Run, plan: Plan, cases: AsyncIterable<Case>, settings: RunSettings): Promise<Run> {
  const beforeSaving = (runId: string): Promise<void> => copyHookFiles(store, from.id, runId);
  return createRun(store, { kind: 'improve', simulated: from.simulated, settings, plan, cases, beforeSaving });
}

/** The stored cases that the plan's one candidate answers, each with only its prompt. */
async function* casesOf(
  store: Store,
  run: Run,
  plan: Plan,
  render: (item: Case) => RenderedPrompt,
): AsyncGenerator<Case> {
  for (let shard = 0; shard < run.shards; shard += 1) {
    for (const item of await readShard(store, run.id, shard)) {
      if (candidatesOf(plan, item).length > 0) yield { ...item, prompts: { [promptOf(plan).name]: render(item) } };
    }
  }
}
