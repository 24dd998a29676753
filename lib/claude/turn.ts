import type { Message } from '../../schemas/messages.ts';
import type { Answer, Ask, Question } from './ask.ts';

const MOST_PAUSES = 5;

/** The API pauses a long turn of server tools, and goes on when it is sent the reply so far. This joins the parts. */
export async function askToTheEnd(ask: Ask, question: Question): Promise<Answer> {
  let { request } = question;
  let content: Message['content'] = [];
  for (let pauses = 0; pauses <= MOST_PAUSES; pauses += 1) {
    const answer = await ask({ ...question, request });
    if ('failure' in answer) return answer;
    const { message } = answer;
    content = [...content, ...message.content];
    if (message.stop_reason !== 'pause_turn') return { message: { ...message, content } };
    request = {
      ...request,
      ...(message.container && { container: message.container.id }),
      messages: [...question.request.messages, { role: 'assistant', content }],
    };
  }
  const message = `The turn was still paused after ${MOST_PAUSES + 1} calls. Lower the tools' max_uses.`;
  return { failure: { status: null, type: 'pause_turn', message } };
}
