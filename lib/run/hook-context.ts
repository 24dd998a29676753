import type { Case, Model, RenderedPrompt } from '../../schemas/plan.ts';
import type { HookContext } from '../hooks/types.ts';

/** A prompt as hooks see it: its text, or its messages as JSON where there is more to it than that. */
export function promptText(prompt: RenderedPrompt | undefined): string {
  if (!prompt) return '';
  const { messages, params } = prompt;
  const [first] = messages;
  if (messages.length === 1 && !params.system && typeof first?.content === 'string') return first.content;
  return JSON.stringify(params.system ? [{ role: 'system', content: params.system }, ...messages] : messages);
}

export function hookContext(item: Case, model: Model, prompt: RenderedPrompt | undefined): HookContext {
  return {
    vars: item.vars,
    prompt: promptText(prompt),
    test: { vars: item.vars, description: item.description ?? null, metadata: item.metadata ?? {} },
    provider: { id: model.kind === 'claude' ? model.id : model.label, label: model.label },
    config: {},
  };
}
