import { basename } from 'node:path';
import { z } from 'zod';
import { shownPath } from '../datasets/text.ts';
import { messageOf } from '../errors.ts';
import { isObject } from '../json.ts';
import { readDocument } from './files.ts';
import { errorAt, type Written } from './place.ts';

const PIPELINE_KEYS = ['dataset', 'generate', 'grade', 'monitor'];
const PROMPTFOO_KEYS = ['prompts', 'providers', 'targets', 'tests', 'defaultTest', 'scenarios', 'redteam'];

export async function readConfigFile(file: string): Promise<Written> {
  const document = /\.[cm]?[jt]s$/.test(file) ? await importConfig(file) : await readDocument(file);
  if (isObject(document.value)) return document;
  throw errorAt(
    shownPath(file),
    'This is no pipeline: it has no keys such as `dataset`. `evalpipe init` writes one to start from.',
  );
}

export function isPromptfoo(file: string, { value }: Written): boolean {
  const hasAny = (keys: string[]): boolean => isObject(value) && keys.some((key) => key in value);
  return !hasAny(PIPELINE_KEYS) && (hasAny(PROMPTFOO_KEYS) || basename(file).startsWith('promptfoo'));
}

async function importConfig(file: string): Promise<Written> {
  const place = (): string => shownPath(file);
  const { createJiti } = await import('jiti');
  const config = await createJiti(file, { fsCache: false, moduleCache: false })
    .import(file, { default: true })
    .catch((error) => {
      throw errorAt(place(), `It does not load: ${messageOf(error)}`);
    });
  const path = functionIn(config);
  if (path) {
    throw errorAt(
      place(),
      `${z.core.toDotPath(path)} is a function. Export it from a file, and name it as file://x.js:fn.`,
    );
  }
  return { value: JSON.parse(JSON.stringify(config ?? null)), place };
}

function functionIn(value: unknown): string[] | undefined {
  if (typeof value === 'function') return [];
  for (const [key, inner] of typeof value === 'object' ? Object.entries(value ?? {}) : []) {
    const path = functionIn(inner);
    if (path) return [key, ...path];
  }
  return undefined;
}
