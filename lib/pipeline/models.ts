import type { Model } from '../../schemas/plan.ts';
import type { Prices } from '../../schemas/price.ts';
import { factsOf, KNOWN_MODELS } from '../claude/models.ts';
import { claudeIdOf } from '../claude/provider-id.ts';
import { checkUnknownModel, familyOf } from '../claude/unknown-model.ts';
import { InputError } from '../errors.ts';
import { isFileReference, withoutScheme } from '../file-reference.ts';
import { isTemplate } from '../prompts/template.ts';
import { quote } from '../text.ts';
import type { DraftModel, Loading } from './draft.ts';
import { loadHook } from './files.ts';
import { defined, paramsOf } from './params.ts';
import { at, errorAt, type Written } from './place.ts';
import { withoutSecrets } from './secrets.ts';

/** The models that `names` stand for. A label, an id or a family that the file has keeps its settings there. */
export function pickModels<T extends { id: string; label?: string }>(
  models: Written<T>[],
  names: string[] | undefined,
  place: string,
): Written<T | { id: string }>[] {
  if (!names) return models;
  return [...new Set(names)].flatMap((name): Written<T | { id: string }>[] => {
    const labelled = models.filter(({ value }) => (value.label ?? value.id) === name);
    const same = labelled.length > 0 ? labelled : models.filter(({ value }) => isNamed(value.id, name));
    return same.length > 0 ? same : [{ value: { id: name }, place: () => place }];
  });
}

function isNamed(id: string, name: string): boolean {
  return defaultLabel(id) === defaultLabel(name) || familyOf(id) === name;
}

export function defaultLabel(id: string): string {
  if (isFileReference(id)) return withoutScheme(id);
  return claudeIdOf(id) ?? id;
}

export function claudeIdFor(written: string): string {
  const id = claudeIdOf(written);
  if (id !== undefined) return id;
  throw new InputError(
    `${quote(written)} is no Claude model. Replace it with --models ${KNOWN_MODELS[1]}, or call it from your own code as file://app.py.`,
  );
}

export async function loadModels(drafts: DraftModel[], prices: Prices, loading: Loading): Promise<Model[]> {
  const models: Model[] = [];
  for (const draft of drafts) {
    const model = await at(draft.place, () => loadModel(draft, prices, loading));
    if (models.some(({ label }) => label === model.label)) {
      throw errorAt(draft.place(), `Two models are named ${quote(model.label)}. Give each its own \`label\`.`);
    }
    models.push(model);
  }
  return models;
}

async function loadModel(draft: DraftModel, prices: Prices, loading: Loading): Promise<Model> {
  const common = defined({
    label: draft.label ?? defaultLabel(draft.id),
    transform: draft.transform === undefined ? undefined : await loadHook(loading, draft.transform, 'transform'),
  });
  if (draft.id === 'echo') return { ...common, kind: 'echo' };
  if (isFileReference(draft.id)) {
    const hook = await loadHook(loading, draft.id, 'model');
    return { ...common, kind: 'hook', hook, config: withoutSecrets(draft.config ?? {}, loading.warn) };
  }

  const id = Object.hasOwn(prices, draft.id) ? draft.id : claudeIdFor(draft.id);
  if (!factsOf(id) && !Object.hasOwn(prices, id)) checkUnknownModel(id, loading.warn);
  const params = { ...(await paramsOf(draft.settings, loading)), ...draft.extraParams };
  if (typeof params.system === 'string' && isTemplate(params.system)) {
    throw new InputError(
      "A model's own system prompt takes no variables. Move it into the prompt, as a system message.",
    );
  }
  if (loading.overrides.batch && params.speed === 'fast')
    throw new InputError('Message Batches have no fast mode. Remove `speed`, or leave --batch off.');
  return defined({ ...common, kind: 'claude', id, params, region: draft.region, parsesJson: draft.parsesJson });
}
