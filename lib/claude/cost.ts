import type { Message, Usage } from '../../schemas/messages.ts';
import type { Price, Prices, Tier } from '../../schemas/price.ts';
import { baseModelId, factsOf, isOnBedrock } from './models.ts';

export interface Tokens {
  /** Without the cached ones. */
  input: number;
  /** With the thinking. */
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
}

export interface Pricing {
  model: string;
  tier: Tier;
  /** The pipeline's own prices, which come before the built-in ones. */
  prices: Prices;
}

export const SHARE_OF_PRICE: Record<Tier, number> = { standard: 1, batch: 0.5 };

const USD_PER_WEB_SEARCH = 0.01;
const REFUSALS_BILLED_WITHOUT_OUTPUT = new Set(['bio', 'frontier_llm', 'reasoning_extraction']);

export function tokensOf(usage: Partial<Usage>): Tokens {
  const cacheWrite1h = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const cacheWrites =
    usage.cache_creation_input_tokens ?? cacheWrite1h + (usage.cache_creation?.ephemeral_5m_input_tokens ?? 0);
  return {
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite5m: cacheWrites - cacheWrite1h,
    cacheWrite1h,
  };
}

export function promptTokens({ input, cacheRead, cacheWrite5m, cacheWrite1h }: Tokens): number {
  return input + cacheRead + cacheWrite5m + cacheWrite1h;
}

/** What a reply is billed, or null when its price or its usage is unknown. */
export function costOfMessage(message: Message, pricing: Pricing): number | null {
  if (typeof message.usage?.input_tokens !== 'number' || typeof message.usage.output_tokens !== 'number') return null;
  const costUsd = costOfUsage(message.usage, pricing);
  return costUsd !== null && isFreeRefusal(message) ? 0 : costUsd;
}

export function costOfUsage(usage: Partial<Usage>, pricing: Pricing): number | null {
  const tokens = tokensOf(usage);
  const price = priceOf(pricing, tokens);
  if (!price) return null;
  const microUsd =
    tokens.input * price.input +
    tokens.output * price.output +
    tokens.cacheRead * (price.cache_read ?? price.input * 0.1) +
    tokens.cacheWrite5m * (price.cache_write_5m ?? price.input * 1.25) +
    tokens.cacheWrite1h * (price.cache_write_1h ?? price.input * 2);
  const multiplier =
    SHARE_OF_PRICE[pricing.tier] * (usage.speed === 'fast' ? 2 : 1) * (usage.inference_geo === 'us' ? 1.1 : 1);
  return (microUsd * multiplier) / 1e6 + (usage.server_tool_use?.web_search_requests ?? 0) * USD_PER_WEB_SEARCH;
}

/** A total is unknown as soon as one of its parts is. */
export function addCosts(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

function priceOf({ model, prices }: Pricing, tokens: Tokens): Price | undefined {
  const given = prices[model] ?? prices[baseModelId(model)];
  const facts = factsOf(model);
  if (given || !facts) return given;
  const { longContext } = facts;
  const price = longContext && promptTokens(tokens) > longContext.aboveTokens ? longContext.price : facts.price;
  const isRegional = isOnBedrock(model) && !/[:/]global\./.test(model);
  return isRegional ? (Object.fromEntries(Object.entries(price).map(([k, usd]) => [k, usd * 1.1])) as Price) : price;
}

/** The API reports tokens for a refusal that came before any output, yet bills only a few categories of them. */
function isFreeRefusal({ stop_reason, stop_details, content }: Message): boolean {
  return (
    stop_reason === 'refusal' &&
    content.length === 0 &&
    !REFUSALS_BILLED_WITHOUT_OUTPUT.has(stop_details?.category ?? '')
  );
}
