import { z } from 'zod';
import { jsonObjectSchema } from '../../../schemas/pipeline.ts';
import type { Prices } from '../../../schemas/price.ts';
import { FILE, isFileReference, isYamlOrJson } from '../../file-reference.ts';
import { isHookFile } from '../../hooks/reference.ts';
import { isObject } from '../../json.ts';
import type { DraftModel, Loading } from '../draft.ts';
import { pathOf, readDocument } from '../files.ts';
import { claudeIdFor, defaultLabel, pickModels } from '../models.ts';
import { at, below, errorAt, itemsOf, type Written } from '../place.ts';
import { readClaudeConfig } from './claude-config.ts';
import { type EnvFiller, withEnv } from './env.ts';
import { namesSchema, readPart } from './keys.ts';
import { numberRepeats } from './names.ts';

const providerSchema = z.strictObject({
  id: z.string(),
  label: z.string().optional(),
  config: jsonObjectSchema.default({}),
  prompts: namesSchema.optional(),
  transform: z.string().optional(),
});

type Listed = { id: string; label?: string };

export async function readProviders(
  written: Written,
  fillEnv: EnvFiller,
  loading: Loading,
): Promise<{ models: DraftModel[]; prices: Prices }> {
  const picked = pickModels(await listProviders(written, loading), loading.overrides.models, '--models');
  if (picked.length === 0) throw errorAt(written.place(), 'There are no `providers`. List some, or give --models.');
  const prices: Prices = {};
  const models: DraftModel[] = [];
  for (const listed of picked) {
    const { place } = listed;
    const { config, ...provider } = readPart(
      providerSchema,
      withEnv(listed, fillEnv),
      { passedOver: ['delay', 'env'] },
      loading,
    );
    if (provider.id === 'echo' || isFileReference(provider.id)) {
      models.push({ ...provider, config, place, settings: {} });
      continue;
    }
    const id = await at(place, () => claudeIdFor(provider.id));
    const { price, ...read } = readClaudeConfig({ value: config, place: below(place, 'config') }, loading);
    if (price) prices[id] = price;
    models.push({ ...provider, ...read, place });
  }
  const labels = numberRepeats(models.map(({ id, label }) => label ?? defaultLabel(id)));
  return { models: models.map((model, index) => ({ ...model, label: labels[index] })), prices };
}

/** Every provider as an object with an id, and nothing in it checked yet, since --models may replace it. */
async function listProviders(written: Written, loading: Loading, depth = 0): Promise<Written<Listed>[]> {
  const listed: Written<Listed>[] = [];
  for (const { value, place } of itemsOf(written.value, written.place)) {
    if (isFileReference(value) && isYamlOrJson(value) && depth === 0) {
      listed.push(
        ...(await listProviders(await at(place, () => readDocument(pathOf(value, loading.folder))), loading, 1)),
      );
      continue;
    }
    const [key = '', options] = isObject(value) && !('id' in value) ? (Object.entries(value)[0] ?? []) : [];
    const id = isObject(options) ? key : isObject(value) ? value.id : value;
    if (typeof id !== 'string')
      throw errorAt(place(), 'A provider needs an `id`, such as anthropic:messages:claude-sonnet-5-6.');
    const rest = isObject(options) ? { label: options.id, ...options } : isObject(value) ? value : {};
    listed.push({
      value: { ...rest, id: ownCodeAsFile(id) } as Listed,
      place: isObject(options) ? below(place, key) : place,
    });
  }
  return listed;
}

function ownCodeAsFile(id: string): string {
  const path = id.replace(/^python:/, '');
  return isHookFile(path) && !/^\w{2,}:/.test(path) ? FILE + path : id;
}
