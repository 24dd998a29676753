import pLimit from 'p-limit';
import type { Payer } from '../../schemas/journal.ts';
import type { MessageRequest } from '../../schemas/messages.ts';
import type { Ceiling } from '../../schemas/shard.ts';
import { markedPrefixes } from './cache-marks.ts';
import { costOfUsage, type Pricing } from './cost.ts';
import { ReplyLengths } from './reply-lengths.ts';
import { thinkingBudgetOf } from './request.ts';
import { mostInputTokens, serverToolUses, TOKENS_OF_A_FETCH } from './request-size.ts';

const FEWEST_OUTPUT_TOKENS = 256;

/** A request, and the most that it can cost. */
export interface Reservation {
  request: MessageRequest;
  usd: number;
}

export type Rates = Omit<Pricing, 'model'>;

/** Null for a model with no price. */
export function mostCostUsd(request: MessageRequest, rates: Rates): number | null {
  const toolUses = serverToolUses(request);
  const input = mostInputTokens(request) + toolUses * TOKENS_OF_A_FETCH;
  const writesCache = Boolean(request.cache_control) || markedPrefixes(request).length > 0;
  const usage = {
    input_tokens: writesCache ? 0 : input,
    cache_creation: { ephemeral_1h_input_tokens: writesCache ? input : 0, ephemeral_5m_input_tokens: 0 },
    output_tokens: request.max_tokens,
    server_tool_use: { web_search_requests: toolUses, web_fetch_requests: 0 },
    speed: request.speed,
    // A workspace can turn this surcharge on without the request's asking.
    inference_geo: 'us',
  };
  return costOfUsage(usage, { ...rates, model: request.model });
}

/**
 * Lowers `max_tokens` to what the last of a budget can pay for, if that is more room than has proved too little.
 * A reply that ends by itself is the same either way.
 */
export function shrinkToFit(
  request: MessageRequest,
  freeUsd: number,
  rates: Rates,
  clippedAt: number,
): Reservation | undefined {
  const costAt = (maxTokens: number): number => mostCostUsd({ ...request, max_tokens: maxTokens }, rates) ?? Number.NaN;
  const maxTokens = Math.floor((freeUsd - costAt(0)) / (costAt(1) - costAt(0)));
  if (!(maxTokens >= Math.max(thinkingBudgetOf(request), clippedAt) + FEWEST_OUTPUT_TOKENS)) return undefined;
  return { request: { ...request, max_tokens: maxTokens }, usd: costAt(maxTokens) };
}

/** A shard's share of the budget. Each call holds the most that it can cost until its reply says what it did. */
export class Allowance {
  private freeUsd: number;
  private holds = 0;
  /** Set for good once a call has not fitted: otherwise whole ones would take all that trimmed ones free. */
  private isTight = false;
  private onSettled: (() => void) | undefined;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly ceiling: Ceiling,
    committedUsd: number,
    private readonly rates: Rates,
    readonly lengths = new ReplyLengths(),
  ) {
    this.freeUsd = ceiling.usd - committedUsd;
  }

  /** Waits for other calls to settle if it must. Undefined when there is not enough even then. */
  hold(payer: Payer, written: MessageRequest, clippedAt: number): Promise<Reservation | undefined> {
    return this.inTurn(async () => {
      const wholeUsd = mostCostUsd(written, this.rates);
      if (wholeUsd === null) return undefined;
      this.isTight ||= wholeUsd > this.freeUsd;
      while (true) {
        const request = this.isTight ? this.lengths.trim(payer, written) : written;
        const usd = request === written ? wholeUsd : (mostCostUsd(request, this.rates) ?? wholeUsd);
        if (usd <= this.freeUsd) return this.take({ request, usd });
        if (this.holds === 0) return this.takeTheRest(request, clippedAt);
        await new Promise<void>((resolve) => {
          this.onSettled = resolve;
        });
      }
    });
  }

  settle(reservation: Reservation, costUsd: number): void {
    this.freeUsd += reservation.usd - costUsd;
    this.holds -= 1;
    this.onSettled?.();
  }

  private take(reservation: Reservation): Reservation {
    this.freeUsd -= reservation.usd;
    this.holds += 1;
    return reservation;
  }

  private takeTheRest(request: MessageRequest, clippedAt: number): Reservation | undefined {
    const reservation = this.ceiling.isLast ? shrinkToFit(request, this.freeUsd, this.rates, clippedAt) : undefined;
    return reservation && this.take(reservation);
  }
}

export function outOfBudget(request: MessageRequest, rates: Rates): { cause: 'budget'; message: string } {
  const message =
    mostCostUsd(request, rates) === null
      ? `${request.model} has no price, so a budget cannot cover it. Add it under \`prices\`.`
      : 'What is left of the budget cannot cover another call.';
  return { cause: 'budget', message };
}
