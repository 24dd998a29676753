import type { Json } from '../../schemas/json.ts';
import { asText, isObject, partAt } from '../json.ts';
import { quote } from '../text.ts';
import type { Transformed } from './transform.ts';
import { parseExactly } from './values.ts';

/** One field of a JSON output, by its key or by a path such as `items.0.name`. Null is a value; absence is a fail. */
export function pickField(field: string, output: Json): Transformed {
  const data = typeof output === 'string' ? parseExactly(output) : output;
  if (data === undefined) {
    return { status: 'fail', reason: `The output is not JSON, so it has no ${quote(field)}: ${quote(asText(output))}` };
  }
  const path = isObject(data) && Object.hasOwn(data, field) ? [field] : field.split(/[.[\]]+/).filter(Boolean);
  const value = partAt(data, path);
  return value === undefined
    ? { status: 'fail', reason: `The output has no field ${quote(field)}` }
    : { output: value };
}
