import type { Price } from '../../schemas/price.ts';

export const PRICES_AS_OF = '2027-01-02';

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;

export interface ModelFacts {
  price: Required<Price>;
  /** Above this many prompt tokens the whole request is repriced. */
  longContext?: { aboveTokens: number; price: Required<Price> };
  /** The shortest prefix that the prompt cache stores. */
  minCacheTokens: number;
  contextTokens: number;
  maxOutputTokens: number;
  efforts: readonly string[];
  /** The values that `thinking.type` may take. */
  thinking: readonly string[];
  thinksByDefault: boolean;
  acceptsPrefill: boolean;
  acceptsForcedTool: boolean;
}

function usd(input: number, output: number, cacheRead: number): Required<Price> {
  return { input, output, cache_write_5m: input * 1.25, cache_write_1h: input * 2, cache_read: cacheRead };
}

const v5 = {
  minCacheTokens: 512,
  contextTokens: 1_000_000,
  maxOutputTokens: 128_000,
  efforts: EFFORTS,
  thinking: ['adaptive'],
  thinksByDefault: true,
  acceptsPrefill: false,
  acceptsForcedTool: false,
};
const v5Optional = { ...v5, thinking: ['adaptive', 'disabled'], acceptsForcedTool: true };
const v47 = { ...v5Optional, thinksByDefault: false };
const v46 = { ...v47, efforts: ['low', 'medium', 'high', 'max'], thinking: ['adaptive', 'enabled', 'disabled'] };
const v45 = {
  ...v47,
  minCacheTokens: 4096,
  contextTokens: 200_000,
  maxOutputTokens: 64_000,
  thinking: ['enabled', 'disabled'],
  acceptsPrefill: true,
};

// The 5.6 models' cache minimum is unpublished, so it is taken to be that of 5.5.
const MODELS = new Map<string, ModelFacts>(
  Object.entries({
    'claude-opus-5-6': { ...v5, price: usd(4, 20, 0.2) },
    'claude-sonnet-5-6': { ...v5, price: usd(2, 10, 0.1) },
    'claude-fable-5-2': { ...v5, price: usd(8, 40, 0.2) },
    'claude-mythos-5-2': { ...v5, price: usd(8, 40, 0.2) },
    'claude-fable-5-1': { ...v5, price: usd(10, 50, 0.25) },
    'claude-mythos-5-1': { ...v5, price: usd(10, 50, 0.25) },
    'claude-fable-5': { ...v5, acceptsForcedTool: true, price: usd(10, 50, 1) },
    'claude-mythos-5': { ...v5, acceptsForcedTool: true, price: usd(10, 50, 1) },
    'claude-opus-5-5': { ...v5, price: usd(4, 20, 0.2) },
    'claude-sonnet-5-5': { ...v5, thinking: ['adaptive', 'between_tools'], price: usd(2, 10, 0.1) },
    'claude-haiku-5-5': {
      ...v5Optional,
      price: usd(0.1, 0.5, 0.01),
      longContext: { aboveTokens: 100_000, price: usd(0.5, 2.5, 0.05) },
    },
    'claude-opus-5': { ...v5Optional, price: usd(5, 25, 0.5) },
    'claude-sonnet-5': { ...v5Optional, minCacheTokens: 1024, price: usd(2, 10, 0.2) },
    'claude-opus-4-8': { ...v47, minCacheTokens: 1024, price: usd(5, 25, 0.5) },
    'claude-opus-4-7': { ...v47, minCacheTokens: 2048, price: usd(5, 25, 0.5) },
    'claude-opus-4-6': { ...v46, minCacheTokens: 4096, price: usd(5, 25, 0.5) },
    'claude-sonnet-4-6': { ...v46, minCacheTokens: 1024, price: usd(3, 15, 0.3) },
    'claude-opus-4-5': { ...v45, efforts: ['low', 'medium', 'high'], price: usd(5, 25, 0.5) },
    'claude-haiku-4-5': { ...v45, efforts: [], price: usd(1, 5, 0.1) },
  }),
);

export const KNOWN_MODELS: readonly string[] = [...MODELS.keys()];

export const BEDROCK_PREFIX = 'bedrock:';

export function isOnBedrock(model: string): boolean {
  return model.startsWith(BEDROCK_PREFIX);
}

export const OLD_BEDROCK_VERSION = 'bedrock-2023-05-31';

/** Bedrock serves 4.6 and older models, retired ones too, through an integration that refuses the current API version. */
export function needsOldBedrockVersion(model: string): boolean {
  return /^claude-(?:3|[a-z]+-4(?:-[0-6])?$)/.test(baseModelId(model));
}

/** The Claude id inside any spelling of it: `bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0` is `claude-haiku-4-5`. */
export function baseModelId(model: string): string {
  return model.replace(/^bedrock:(?:.*anthropic\.)?/, '').replace(/(?:-\d{8})?(?:-v\d+(?::\d+)?)?$/, '');
}

/** Undefined for a model newer than this table. Such a model is called as asked, and has no price unless given one. */
export function factsOf(model: string): ModelFacts | undefined {
  return MODELS.get(model) ?? MODELS.get(baseModelId(model));
}
