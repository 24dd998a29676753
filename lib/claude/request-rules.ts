import type { MessageRequest } from '../../schemas/messages.ts';
import { isObject } from '../json.ts';
import { factsOf, type ModelFacts } from './models.ts';

/** The current API version refuses these for every model. */
export const SAMPLING_PARAMETERS = ['temperature', 'top_p', 'top_k'] as const;

export const MOST_REQUEST_BYTES = 32_000_000;

const UNSUPPORTED_KEYWORDS = [
  ...['oneOf', 'not', 'nullable', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ...['minLength', 'maxLength', 'maxItems', 'uniqueItems'],
];

/** Why the API would answer 400, if it would. Pipelines are checked by these rules, and the simulator enforces them. */
export function problemWith(request: MessageRequest): string | undefined {
  const facts = factsOf(request.model);
  const schema = request.output_config?.format?.schema;
  return conversationProblem(request, facts) ?? (facts && settingsProblem(request, facts)) ?? schemaProblem(schema);
}

function conversationProblem(
  { model, messages, output_config }: MessageRequest,
  facts?: ModelFacts,
): string | undefined {
  if (!messages.some(({ role }) => role === 'user')) return 'The prompt has no user message. Add one.';
  const isBlank = ({ content }: (typeof messages)[number]): boolean =>
    typeof content === 'string' ? !/\S/.test(content) : content.length === 0;
  if (messages.some(isBlank)) return 'The prompt has an empty message. Fill it in, or remove the case.';
  const last = messages.at(-1);
  const isPaused = Array.isArray(last?.content) && last.content.some(({ type }) => type === 'server_tool_use');
  if (last?.role !== 'assistant' || isPaused) return undefined;
  if (facts?.acceptsPrefill !== false && !output_config?.format) return undefined;
  return `The prompt ends with an assistant message (a prefill), which ${model} refuses here. End with a user message; \`output_schema\` gets JSON without one.`;
}

function settingsProblem(request: MessageRequest, facts: ModelFacts): string | undefined {
  const { model, max_tokens, thinking, tool_choice, output_config } = request;
  const effort = output_config?.effort;
  if (max_tokens > facts.maxOutputTokens)
    return `max_tokens is above the ${facts.maxOutputTokens} that ${model} allows.`;
  if (effort && !facts.efforts.includes(effort)) {
    const fix =
      facts.efforts.length > 0 ? `Use one of: ${facts.efforts.join(', ')}.` : 'Set effort on the other models only.';
    return `${model} does not take effort "${effort}". ${fix}`;
  }
  if (thinking && !facts.thinking.includes(thinking.type)) {
    return `${model} does not take thinking "${thinking.type}". Use one of: ${facts.thinking.join(', ')}.`;
  }
  if (thinking?.type === 'enabled' && !(thinking.budget_tokens >= 1024 && thinking.budget_tokens < max_tokens)) {
    return 'thinking.budget_tokens must be at least 1024, and less than max_tokens.';
  }
  const thinksLess = thinking?.type === 'disabled' || thinking?.type === 'between_tools';
  if (thinksLess && facts.thinksByDefault && (effort === 'xhigh' || effort === 'max')) {
    return `${model} must think at effort "${effort}". Lower the effort, or remove \`thinking\`.`;
  }
  if ((tool_choice?.type === 'any' || tool_choice?.type === 'tool') && !facts.acceptsForcedTool) {
    return `${model} cannot be forced to call a tool. Use tool_choice "auto", or \`output_schema\`.`;
  }
  return undefined;
}

function schemaProblem(schema: unknown): string | undefined {
  if (!isObject(schema)) return undefined;
  const keyword = UNSUPPORTED_KEYWORDS.find((name) => name in schema) ?? (Number(schema.minItems) > 1 && 'minItems');
  if (keyword) {
    return `The API does not support "${keyword}" in an output schema. Say it in a description, and check it with an is-json grader.`;
  }
  if (schema.type === 'object' && schema.additionalProperties !== false) {
    return 'Every object in an output schema needs "additionalProperties: false".';
  }
  return subschemasOf(schema).map(schemaProblem).find(Boolean);
}

function subschemasOf(schema: Record<string, unknown>): unknown[] {
  const named = [schema.properties, schema.$defs, schema.definitions].filter(isObject).flatMap(Object.values);
  return [...named, schema.items, schema.anyOf, schema.allOf].flat().filter(isObject);
}
