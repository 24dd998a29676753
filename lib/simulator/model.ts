import type { Message, MessageRequest, Usage } from '../../schemas/messages.ts';
import type { Tier } from '../../schemas/price.ts';
import { costOfMessage } from '../claude/cost.ts';
import { factsOf, isOnBedrock, needsOldBedrockVersion } from '../claude/models.ts';
import { problemWith, SAMPLING_PARAMETERS } from '../claude/request-rules.ts';
import { compose } from './compose.ts';
import { InputCounter, type InputTokens } from './input-tokens.ts';
import type { SimulatorOptions } from './options.ts';

export interface Rejection {
  status: number;
  message: string;
}

/** Answers requests and keeps the bill, the same for live calls and for batches. */
export class SimulatedModel {
  readonly inputs = new InputCounter();
  billedCalls = 0;
  billedUsd = 0;

  constructor(private readonly options: SimulatorOptions) {}

  reject(request: MessageRequest, isCurrentVersion = true): Rejection | undefined {
    const { model, messages, max_tokens } = request;
    if (typeof model !== 'string' || !Array.isArray(messages) || !(max_tokens >= 0)) {
      return { status: 400, message: 'model, messages and max_tokens are required.' };
    }
    if (!factsOf(model) && !this.options.knowsEveryModel) return { status: 404, message: `model: ${model}` };
    if (isOnBedrock(model) && request.cache_control) return { status: 400, message: 'cache_control is not permitted.' };
    if (isOnBedrock(model) && isCurrentVersion && needsOldBedrockVersion(model))
      return { status: 400, message: 'Invalid API version.' };
    const sampling = isCurrentVersion && SAMPLING_PARAMETERS.find((name) => name in request);
    const message = sampling ? `${sampling} is not supported.` : problemWith(request);
    return message ? { status: 400, message } : undefined;
  }

  answer(request: MessageRequest, text: string, tokens: InputTokens, tier: Tier): Message {
    const {
      content,
      stop_reason,
      outputTokens,
      thinkingTokens,
      usage: scripted,
    } = compose(request, text, this.options);
    const usage = {
      input_tokens: tokens.input,
      output_tokens: outputTokens,
      output_tokens_details: { thinking_tokens: thinkingTokens },
      cache_read_input_tokens: tokens.read,
      cache_creation_input_tokens: tokens.written['5m'] + tokens.written['1h'],
      cache_creation: {
        ephemeral_5m_input_tokens: tokens.written['5m'],
        ephemeral_1h_input_tokens: tokens.written['1h'],
      },
      service_tier: tier,
      speed: request.speed ?? null,
      inference_geo: request.inference_geo ?? null,
      server_tool_use: null,
      ...scripted,
    } satisfies Usage;
    const message: Message = {
      id: `msg_simulated_${++this.billedCalls}`,
      type: 'message',
      role: 'assistant',
      model: request.model,
      content,
      stop_reason,
      stop_details:
        stop_reason === 'refusal' ? { type: 'refusal', category: 'general_harms', explanation: null } : null,
      stop_sequence: null,
      container: null,
      diagnostics: null,
      usage,
    };
    const costUsd = costOfMessage(message, { model: request.model, tier, prices: {} }) ?? 0;
    this.billedUsd += costUsd;
    this.options.onBilled?.({ request, text, usage, tier, costUsd });
    return scripted === null ? { ...message, usage: undefined as never } : message;
  }
}
