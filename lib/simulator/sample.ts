import type { Json } from '../../schemas/json.ts';
import { asList, isObject } from '../json.ts';

export interface Inspiration {
  /** From 0 to 1, the same for the same request. */
  random(): number;
  sentence(): string;
}

const STRING_OF_FORMAT: Record<string, string> = {
  date: '2027-01-01',
  time: '12:00:00Z',
  'date-time': '2027-01-01T12:00:00Z',
  duration: 'P1D',
  email: 'someone@example.com',
  hostname: 'example.com',
  uri: 'https://example.com/',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  uuid: '00000000-0000-4000-8000-000000000000',
};

/** A value that fits a JSON Schema. Marks lean high and verdicts favourable, as a real judge's do. */
export function sampleOf(schema: unknown, source: Inspiration, root: unknown = schema, name = ''): Json {
  if (!isObject(schema)) return null;
  const sample = (part: unknown, partName = name): Json => sampleOf(part, source, root, partName);
  if (typeof schema.$ref === 'string') return sample(resolve(schema.$ref, root));
  if ('const' in schema) return schema.const ?? null;
  if (Array.isArray(schema.enum)) return pick(schema.enum, source);
  const [alternative] = asList(schema.anyOf ?? schema.allOf);
  if (alternative) return sample(alternative);

  switch (asList(schema.type)[0]) {
    case 'object': {
      const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
      return Object.fromEntries(properties.map(([key, part]) => [key, sample(part, key)]));
    }
    case 'array':
      return [sample(schema.items)];
    case 'boolean':
      return name !== 'cannot_tell' && source.random() < 0.9;
    case 'integer':
    case 'number':
      return pick(rangeIn(String(schema.description ?? '')), source);
    case 'null':
      return null;
    default:
      return STRING_OF_FORMAT[String(schema.format)] ?? source.sentence();
  }
}

function pick(choices: Json[], { random }: Inspiration): Json {
  if (typeof choices[0] !== 'number') return choices[Math.floor(random() * choices.length)] ?? null;
  const stepsDown = Math.floor(random() ** 4 * choices.length * 0.35);
  return choices.at(-1 - stepsDown) ?? null;
}

/** The API takes no bounds, so schemas state them in words. */
function rangeIn(description: string): number[] {
  const [low = 1, high = 5] = (description.match(/-?\d+(\.\d+)?/g) ?? [])
    .slice(0, 2)
    .map(Number)
    .sort((a, b) => a - b);
  const steps = Math.min(10, Math.ceil(Math.abs(high - low)));
  return Array.from({ length: steps + 1 }, (_, step) => Math.round(low + ((high - low) * step) / (steps || 1)));
}

function resolve(reference: string, root: unknown): unknown {
  const path = reference.split('/').slice(1);
  return path.reduce((part, key) => (isObject(part) ? part[key] : undefined), root);
}
