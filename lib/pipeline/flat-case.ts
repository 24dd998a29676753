import type { Json, JsonObject } from '../../schemas/json.ts';
import { InputError } from '../errors.ts';
import { typeNamed, UNSUPPORTED } from '../graders/catalog.ts';
import { parseCell } from '../graders/cell.ts';
import { asList, asText, isObject } from '../json.ts';
import { nearest, quote } from '../text.ts';
import type { CaseRecord, DraftCase, DraftGrader } from './draft.ts';

export const SPECIAL_COLUMNS = ['expected', 'description', 'prefix', 'suffix', 'metric', 'threshold', 'providerOutput']
  .concat('metadata', 'origin')
  .map((name) => `__${name}`);

/** Reads a flat record: a column that starts with two underscores sets the case up, and any other is a variable. */
export function flatCase({ fields, origin, folder }: CaseRecord): DraftCase {
  const entries = Object.entries(fields);
  const isSpecial = (column: string): boolean => column.startsWith('__') && specialOf(column) !== undefined;
  const special = entries.filter(([column]) => isSpecial(column));
  const vars = special.length === 0 ? fields : Object.fromEntries(entries.filter(([column]) => !isSpecial(column)));
  const item: DraftCase = { origin, folders: [folder], isTrusted: true, vars, graders: [] };
  for (const [column, value] of special) {
    if (value !== null && asText(value).trim() !== '') readSpecial(item, column, value, fields);
  }
  return item;
}

function specialOf(column: string): string | undefined {
  const kind = /^__(?:expected|metadata|config(?=:))/.exec(column)?.[0] ?? column;
  if (kind === '__config' || SPECIAL_COLUMNS.includes(kind)) return kind;
  const meant = nearest(column, SPECIAL_COLUMNS);
  if (meant !== '__expected' && meant !== '__threshold') return undefined;
  // As a variable, either would change the verdict of its cases unseen.
  throw new InputError(`Unknown column ${quote(column)}. Did you mean "${meant}"?`);
}

function readSpecial(item: DraftCase, column: string, value: Json, fields: JsonObject): void {
  const text = asText(value);
  const kind = specialOf(column);
  if (kind === '__expected') item.graders.push(...gradersIn(column, value, fields, item.origin));
  if (kind === '__description') item.description = text;
  if (kind === '__prefix') item.prefix = text;
  if (kind === '__suffix') item.suffix = text;
  if (kind === '__providerOutput') item.output = value;
  if (kind === '__threshold') item.threshold = numberIn(column, value);
  if (kind === '__metadata') item.metadata = { ...item.metadata, ...metadataIn(column, value) };
  if (kind === '__origin') Object.assign(item, { isTrusted: false, metadata: { ...item.metadata, origin: text } });
  if (kind === '__config' && !/^__config:__expected\d*:threshold$/.test(column)) {
    throw new InputError(`Unknown column ${quote(column)}. Write it as __config:__expected1:threshold.`);
  }
}

function gradersIn(column: string, value: Json, fields: JsonObject, origin: string): DraftGrader[] {
  const place = (): string => `${origin}: ${column}`;
  const written = asList(value);
  if (written.length > 0 && written.every(isGrader)) return written.map((grader) => ({ value: grader, place }));

  const grader = typeof value === 'string' ? parseCell(value) : { type: 'equals', value };
  if (!grader) return [];
  const own = `__config:${column}:threshold`;
  const thresholdColumn = [own, '__config:__expected:threshold'].find((name) => (fields[name] ?? '') !== '');
  const threshold = thresholdColumn && { threshold: numberIn(thresholdColumn, fields[thresholdColumn] ?? '') };
  const metric = fields.__metric && { metric: asText(fields.__metric) };
  return [{ value: { ...grader, ...(threshold || {}), ...(metric || {}) }, place, isCell: true }];
}

function isGrader(written: Json): boolean {
  const type = isObject(written) ? asText(written.type).replace(/^not-/, '') : '';
  return typeNamed(type) !== undefined || UNSUPPORTED.has(type);
}

function metadataIn(column: string, value: Json): JsonObject {
  const [, key, isList] = /^__metadata:(.+?)(\[\])?$/.exec(column) ?? [];
  if (key === undefined) return isObject(value) ? value : {};
  if (!isList || typeof value !== 'string') return { [key]: value };
  return { [key]: value.split(/(?<!\\),/).map((part) => part.trim().replaceAll('\\,', ',')) };
}

function numberIn(column: string, value: Json): number {
  // A threshold is never in the thousands, so a comma can only be a decimal one.
  const number = Number(asText(value).replace(',', '.'));
  if (Number.isFinite(number)) return number;
  throw new InputError(`${column} is ${quote(asText(value))}. Write a number, such as 0.5.`);
}
