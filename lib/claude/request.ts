import type { MessageRequest, RequestParams } from '../../schemas/messages.ts';
import type { RenderedPrompt } from '../../schemas/plan.ts';

/** Thinking counts against `max_tokens`, so a small default would cut replies off before their first word. */
const DEFAULT_MAX_TOKENS = 16_000;

/** The generation request for a prompt, the same live and in a batch. */
export function buildRequest(model: { id: string; params: RequestParams }, prompt: RenderedPrompt): MessageRequest {
  const params = { ...model.params, ...prompt.params };
  const thinkingBudget = thinkingBudgetOf(params);
  return { model: model.id, max_tokens: DEFAULT_MAX_TOKENS + thinkingBudget, ...params, messages: prompt.messages };
}

/** The API refuses a `max_tokens` that is not above this. */
export function thinkingBudgetOf({ thinking }: Pick<MessageRequest, 'thinking'>): number {
  return thinking?.type === 'enabled' ? thinking.budget_tokens : 0;
}
