import { z } from 'zod';
import type { JsonObject } from '../../../schemas/json.ts';
import { jsonObjectSchema, type Settings, settingsSchema } from '../../../schemas/pipeline.ts';
import type { Price } from '../../../schemas/price.ts';
import { betasIn } from '../../claude/outgoing.ts';
import { isObject } from '../../json.ts';
import type { DraftModel, Loading } from '../draft.ts';
import { defined } from '../params.ts';
import { below, errorAt, type Written } from '../place.ts';
import { validate } from '../validate.ts';
import { type OtherKeys, readPart } from './keys.ts';

const usdPerToken = z.number().nonnegative().optional();

const betasSchema = z.union([z.string(), z.array(z.string())]).optional();

const configSchema = settingsSchema.omit({ output_schema: true }).extend({
  output_format: z
    .union([z.string(), z.looseObject({ schema: settingsSchema.shape.output_schema.unwrap() })])
    .optional(),
  extra_body: jsonObjectSchema.optional(),
  additionalModelRequestFields: jsonObjectSchema.optional(),
  maxTokens: settingsSchema.shape.max_tokens,
  topP: settingsSchema.shape.top_p,
  stopSequences: settingsSchema.shape.stop_sequences,
  beta: betasSchema,
  anthropic_beta: betasSchema,
  region: z.string().optional(),
  apiBaseUrl: z.string().optional(),
  endpoint: z.string().optional(),
  cost: usdPerToken,
  inputCost: usdPerToken,
  outputCost: usdPerToken,
});

const CREDENTIALS = ['apiKey', 'apiKeyEnvar', 'accessKeyId', 'secretAccessKey', 'sessionToken', 'profile', 'headers'];

const OWN_CODE = 'Call the model from your own code, and name that as the provider: file://app.py.';

const OTHER_KEYS: OtherKeys = {
  passedOver: [
    'showThinking',
    'stream',
    'inferenceModelType',
    'anthropic_version',
    'trace',
    'apiKeyRequired',
    'maxRetries',
  ],
  refused: {
    mcp: `Tools are offered and never run. ${OWN_CODE}`,
    max_tool_calls: 'Tools are offered and never run. Remove it.',
    guardrailIdentifier: OWN_CODE,
    guardrailVersion: OWN_CODE,
    serviceTier: 'Remove it.',
    toolConfig: "Write the tools under `tools`, in Anthropic's form.",
  },
};

const URL_VARIABLES = { apiBaseUrl: 'ANTHROPIC_BASE_URL', endpoint: 'ANTHROPIC_BEDROCK_BASE_URL' } as const;

/** What an `anthropic:` or `bedrock:` provider's config means. It copies only the keys it knows, so never a credential. */
export function readClaudeConfig(
  { value, place }: Written,
  loading: Loading,
): Pick<DraftModel, 'settings' | 'extraParams' | 'region' | 'parsesJson'> & { price?: Price } {
  const entries = Object.entries(isObject(value) ? value : {});
  const headers = Object.entries(isObject(value) && isObject(value.headers) ? value.headers : {});
  const betaHeaders = headers.filter(([name]) => name.toLowerCase() === 'anthropic-beta').map(([, betas]) => betas);
  for (const [key] of entries.filter(([key]) => CREDENTIALS.includes(key))) {
    if (key === 'headers' && betaHeaders.length === headers.length) continue;
    loading.warn(
      `\`${key}\` is passed over: credentials come from the environment, as in ANTHROPIC_API_KEY or AWS_PROFILE.`,
    );
  }
  const safe = isObject(value) ? Object.fromEntries(entries.filter(([key]) => !CREDENTIALS.includes(key))) : value;
  const config = readPart(configSchema, { value: safe, place }, OTHER_KEYS, loading);
  for (const [key, variable] of Object.entries(URL_VARIABLES)) {
    if (!(key in config)) continue;
    if (!process.env[variable] && !loading.overrides.simulate) {
      throw errorAt(place(key), `A config cannot choose where your key is sent. Set ${variable} to that address.`);
    }
    loading.warn(`\`${key}\` is passed over: the address comes from ${variable}.`);
  }

  const { output_format, extra_body, additionalModelRequestFields, maxTokens, topP, stopSequences, ...rest } = config;
  const {
    beta,
    anthropic_beta,
    region,
    apiBaseUrl: _url,
    endpoint: _endpoint,
    cost,
    inputCost = cost,
    outputCost = cost,
    ...settings
  } = rest;
  const extra = splitExtra({ ...additionalModelRequestFields, ...extra_body }, below(place, 'extra_body'));
  const betas = betasIn([beta, anthropic_beta, betaHeaders]);
  const hasPrice = inputCost !== undefined && outputCost !== undefined;
  return defined({
    settings: defined({
      betas: betas.length > 0 ? betas : undefined,
      max_tokens: maxTokens,
      top_p: topP,
      stop_sequences: stopSequences,
      output_schema: typeof output_format === 'object' ? output_format.schema : output_format,
      ...settings,
      ...extra.settings,
    }),
    extraParams: extra.params,
    region,
    parsesJson: output_format === undefined ? undefined : true,
    price: hasPrice ? { input: inputCost * 1e6, output: outputCost * 1e6 } : undefined,
  });
}

/** Settings that evalpipe knows get their usual checks, wherever they are written. */
function splitExtra(extra: JsonObject, place: Written['place']): { settings: Settings; params: JsonObject } {
  const part = (isKnown: boolean): JsonObject =>
    Object.fromEntries(Object.entries(extra).filter(([key]) => key in settingsSchema.shape === isKnown));
  const { model: _model, messages: _messages, stream: _stream, ...params } = part(false);
  return { settings: validate(settingsSchema, { value: part(true), place }), params };
}

export function isClaudeSetting(key: string): boolean {
  return key in configSchema.shape;
}
