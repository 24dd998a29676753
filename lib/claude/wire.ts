import type { Message } from '../../schemas/messages.ts';

const TYPE_OF_STATUS: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** How Bedrock names them in the middle of a stream. */
const STATUS_OF_BEDROCK_TYPE: Record<string, number> = { validationException: 400, throttlingException: 429 };

export function statusOfType(type: string): number | undefined {
  const status = Object.keys(TYPE_OF_STATUS).find((key) => TYPE_OF_STATUS[Number(key)] === type);
  return status === undefined ? STATUS_OF_BEDROCK_TYPE[type] : Number(status);
}

/** An error as the API sends it. */
export function errorBody(status: number, message: string, errorCode?: string): { type: 'error'; error: object } {
  const details = errorCode && { details: { error_code: errorCode } };
  return { type: 'error', error: { type: TYPE_OF_STATUS[status] ?? 'api_error', message, ...details } };
}

export function serverSentEvent(event: { type: string; [field: string]: unknown }): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

/** A finished message as the events that would have streamed it. */
export function streamOf(message: Message): string[] {
  const { content, stop_reason, stop_details, stop_sequence, usage } = message;
  const blocks = content.flatMap((block, index) => {
    const { empty, delta } = split(block);
    return [
      { type: 'content_block_start', index, content_block: empty },
      ...(delta ? [{ type: 'content_block_delta', index, delta }] : []),
      { type: 'content_block_stop', index },
    ];
  });
  return [
    {
      type: 'message_start',
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } },
    },
    ...blocks,
    { type: 'message_delta', delta: { stop_reason, stop_details, stop_sequence }, usage },
    { type: 'message_stop' },
  ].map(serverSentEvent);
}

function split(block: Message['content'][number]): { empty: object; delta?: object } {
  if (block.type === 'text') return { empty: { ...block, text: '' }, delta: { type: 'text_delta', text: block.text } };
  if (block.type !== 'tool_use') return { empty: block };
  return {
    empty: { ...block, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
  };
}
