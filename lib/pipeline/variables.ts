import { extname } from 'node:path';
import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Attachment } from '../../schemas/messages.ts';
import type { Case } from '../../schemas/plan.ts';
import { readBytes, readText, shownPath } from '../datasets/text.ts';
import { InputError } from '../errors.ts';
import { FILE, isFileReference, withoutFunction, withoutScheme } from '../file-reference.ts';
import { answerIn } from '../graders/values.ts';
import { isHookFile } from '../hooks/reference.ts';
import { asText, isObject } from '../json.ts';
import { fillReferences } from '../prompts/references.ts';
import { stringsIn } from '../prompts/strings.ts';
import { callHook } from './call-hook.ts';
import type { DraftCase, Loading } from './draft.ts';
import { loadHook, pathOf, readDocument } from './files.ts';
import { at } from './place.ts';

const IMAGE_TYPES = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
} as const;

/** A case's variables with their files read. One that names an image or a PDF keeps the name, and gets an attachment. */
export async function loadVariables(
  item: DraftCase,
  isAnswer: (variable: string) => boolean,
  loading: Loading,
): Promise<Pick<Case, 'vars' | 'attachments'>> {
  if (!item.isTrusted) return { vars: item.vars };
  const vars = item.transformVars ? await transformed(item.vars, item.transformVars, loading) : { ...item.vars };
  const attachments: Record<string, Attachment> = {};
  const fromFiles: string[] = [];
  for (const [name, value] of Object.entries(vars)) {
    if (!isFileReference(value)) continue;
    const path = pathOf(value, ...item.folders);
    const place = (): string => `${item.origin}: ${name}`;
    const attachment = await at(place, () => readAttachment(path));
    if (attachment) attachments[name] = attachment;
    else vars[name] = await at(place, () => readValue(path, name, vars, item, loading));
    if (!isHookFile(value)) fromFiles.push(name);
    if (isAnswer(name) && typeof vars[name] === 'string') vars[name] = answerIn(vars[name]);
  }
  // As promptfoo does, since `|` in YAML leaves a line break that nobody means.
  for (const [name, value] of item.fillable ? Object.entries(vars) : []) {
    if (typeof value === 'string' && value.endsWith('\n')) vars[name] = value.replace(/\r?\n$/, '');
  }
  const refers = item.fillable && stringsIn(vars).some((text) => text.includes('{{'));
  return {
    vars: refers ? fillReferences(vars, new Set([...(item.fillable ?? []), ...fromFiles])) : vars,
    ...(Object.keys(attachments).length > 0 && { attachments }),
  };
}

async function readValue(
  path: string,
  name: string,
  vars: JsonObject,
  item: DraftCase,
  loading: Loading,
): Promise<Json> {
  // In a pipeline, source code is as likely to be a case's input as a hook, so only `:fn` runs it.
  if (isHookFile(path) && (item.fillable || withoutFunction(path) !== withoutScheme(path))) {
    const hook = await loadHook(loading, FILE + path, 'variable');
    const made = await callHook(loading.hooks, hook, 'variable', [name, '', vars]);
    if (isObject(made) && made.error) throw new InputError(`${shownPath(path)} failed: ${asText(made.error)}`);
    return isObject(made) && made.output !== undefined ? made.output : made;
  }
  if (!item.fillable) return readText(path);
  return /\.ya?ml$/i.test(path) ? JSON.stringify((await readDocument(path)).value) : (await readText(path)).trim();
}

async function readAttachment(path: string): Promise<Attachment | undefined> {
  const ending = extname(path).toLowerCase();
  if (ending !== '.pdf' && !(ending in IMAGE_TYPES)) return undefined;
  const data = (await readBytes(path)).toString('base64');
  if (ending === '.pdf') return { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data } };
  return {
    type: 'image',
    source: { type: 'base64', media_type: IMAGE_TYPES[ending as keyof typeof IMAGE_TYPES], data },
  };
}

async function transformed(vars: JsonObject, written: string, loading: Loading): Promise<JsonObject> {
  // A transform calls its input `output`, where this code expects `vars`.
  const body = written.trim().includes('\n') ? written : `return ${written}`;
  const code = isFileReference(written) ? written : `const vars = output;\n${body}`;
  const changed = await callHook(loading.hooks, await loadHook(loading, code, 'transform'), 'transform', [
    vars,
    { vars },
  ]);
  if (isObject(changed)) return { ...vars, ...changed };
  throw new InputError('transformVars must return an object of variables.');
}
