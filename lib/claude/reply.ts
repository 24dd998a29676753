import type { Message } from '../../schemas/messages.ts';

/** What a reply says, without its thinking. Where it calls tools, that is its calls as JSON. */
export function outputOf({ content }: Message): string {
  const toolCalls = content.filter((block) => block.type === 'tool_use');
  if (toolCalls.length > 0) return JSON.stringify(toolCalls.map(({ name, input }) => ({ name, input })));
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
}

/** Under an output schema a model may write prose first: the JSON is its last text block. */
export function structuredOutputOf(message: Message): string {
  const last = message.content.findLast((block) => block.type === 'text' || block.type === 'tool_use');
  return last?.type === 'text' ? last.text : outputOf(message);
}
