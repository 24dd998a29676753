import type { Message } from '../../schemas/messages.ts';
import type { Rates } from './budget.ts';
import { addCosts, costOfMessage, promptTokens, tokensOf } from './cost.ts';

/** Adds up the replies that one result used, new or reused, each priced from its own usage at the table's tier. */
export class Meter {
  calls = 0;
  reusedCalls = 0;
  costUsd: number | null = 0;
  standardCostUsd: number | null = 0;
  latencyMs: number | null = 0;
  inputTokens = 0;
  outputTokens = 0;

  /** What is added to a part is added to its `whole` too. */
  constructor(
    private readonly rates: Rates,
    private readonly whole?: Meter,
  ) {}

  add(model: string, { message, latencyMs }: { message: Message; latencyMs: number | null }, isReused: boolean): void {
    const { tier, prices } = this.rates;
    const tokens = tokensOf(message.usage ?? {});
    this.whole?.add(model, { message, latencyMs }, isReused);
    this.calls += 1;
    this.reusedCalls += isReused ? 1 : 0;
    this.costUsd = addCosts(this.costUsd, costOfMessage(message, { model, tier, prices }));
    this.standardCostUsd = addCosts(this.standardCostUsd, costOfMessage(message, { model, tier: 'standard', prices }));
    this.latencyMs = this.latencyMs === null || latencyMs === null ? null : this.latencyMs + latencyMs;
    this.inputTokens += promptTokens(tokens);
    this.outputTokens += tokens.output;
  }
}
