import { z } from 'zod';
import type { MessageRequest } from '../../../schemas/messages.ts';
import { effortSchema } from '../../../schemas/pipeline.ts';
import { BEDROCK_PREFIX, baseModelId, factsOf, isOnBedrock } from '../../claude/models.ts';
import { claudeIdOf } from '../../claude/provider-id.ts';
import { problemWith } from '../../claude/request-rules.ts';
import { checkUnknownModel } from '../../claude/unknown-model.ts';
import { quote, suggest } from '../../text.ts';
import { GraderError } from '../grader-error.ts';
import type { GraderSetting } from '../types.ts';

/** The default judge is the first of these that is not under test. */
const DEFAULT_JUDGES = ['claude-opus-5-6', 'claude-opus-5-5', 'claude-fable-5-2', 'claude-sonnet-5-6'] as const;

/** Thinking counts against it. */
const DEFAULT_MAX_TOKENS = 8192;

const providerSchema = z.strictObject({
  id: z.string(),
  label: z.string().optional(),
  config: z.looseObject({ region: z.string().optional(), effort: effortSchema.optional() }).default({}),
});

/** The keys that every judged grader has. */
export const judgeKeys = {
  model: z.string().optional().describe('The judge. Default: a strong model that is not under test.'),
  provider: z
    .union([z.string(), providerSchema], { error: 'must be a model id, or a map with id and config' })
    .optional()
    .describe("promptfoo's name for `model`."),
  effort: effortSchema.optional(),
  max_tokens: z.int().positive().default(DEFAULT_MAX_TOKENS),
  inputs: z.array(z.string()).optional().describe('The variables that the judge is shown.'),
  strengths_and_weaknesses: z.boolean().default(false).describe('The judge lists both before it decides.'),
};

export type WrittenJudge = z.output<z.ZodObject<typeof judgeKeys>>;

export type Judge = {
  model: string;
  region: string | null;
  effort: z.output<typeof effortSchema> | null;
  maxTokens: number;
  inputs: string[];
  weighs: boolean;
};

export function prepareJudge(written: WrittenJudge, setting: GraderSetting, defaultInputs: string[]): Judge {
  const provider = typeof written.provider === 'object' && !setting.forcedJudge ? written.provider : undefined;
  const { region, effort, ...unused } = provider?.config ?? {};
  if (Object.keys(unused).length > 0) {
    setting.warn(
      `A judge's config is read for region and effort only; passing over ${Object.keys(unused).join(', ')}.`,
    );
  }
  const model = chooseModel(written, setting);
  const beside = isOnBedrock(model) ? setting.candidateModels.find(({ id }) => isOnBedrock(id)) : undefined;
  const judge = {
    model,
    region: region ?? beside?.region ?? null,
    effort: written.effort ?? effort ?? null,
    maxTokens: written.max_tokens,
    inputs: checkInputs(written.inputs, setting) ?? defaultInputs.filter((name) => setting.variables.includes(name)),
    weighs: written.strengths_and_weaknesses,
  };
  const problem = problemWith({ ...settingsOf(judge), messages: [{ role: 'user', content: 'Grade this.' }] });
  if (problem) throw new GraderError(problem, []);
  return judge;
}

export function settingsOf({ model, maxTokens, effort }: Judge): Omit<MessageRequest, 'messages'> {
  return { model, max_tokens: maxTokens, output_config: effort ? { effort } : {} };
}

function chooseModel({ model, provider }: WrittenJudge, setting: GraderSetting): string {
  const candidates = setting.candidateModels.map(({ id }) => baseModelId(id));
  const own = model ?? (typeof provider === 'object' ? provider.id : provider);
  const fallback = homeOf(setting) + (DEFAULT_JUDGES.find((id) => !candidates.includes(id)) ?? DEFAULT_JUDGES[0]);
  const named = setting.forcedJudge ?? own ?? setting.defaultJudge ?? fallback;
  const id = claudeIdOf(named);
  if (!id) {
    const path = named === own ? [model ? 'model' : 'provider'] : [];
    throw new GraderError(
      `The judge ${quote(named)} is not a Claude model. Name one, or pass --judge ${fallback}.`,
      path,
    );
  }
  if (candidates.includes(baseModelId(id))) {
    setting.warn(
      `The judge ${id} is also under test, and models tend to favour their own answers. --judge names another.`,
    );
  }
  if (!factsOf(id) && !Object.hasOwn(setting.prices, id)) checkUnknownModel(id, setting.warn, '--judge');
  return id;
}

/** A team whose candidates are all on Bedrock may have no other key, and may need its data to stay in their area. */
function homeOf({ candidateModels }: GraderSetting): string {
  const [first] = candidateModels;
  if (!first || !candidateModels.every(({ id }) => isOnBedrock(id))) return '';
  return `${BEDROCK_PREFIX}${first.id.match(/([a-z-]+)\.anthropic\./)?.[1] ?? 'global'}.anthropic.`;
}

function checkInputs(inputs: string[] | undefined, { variables }: GraderSetting): string[] | undefined {
  for (const [index, name] of inputs?.entries() ?? []) {
    if (variables.includes(name)) continue;
    throw new GraderError(`The case has no variable ${quote(name)}. ${suggest(name, variables)}`, ['inputs', index]);
  }
  return inputs;
}
