import { z } from 'zod';
import { isObject } from '../json.ts';
import { quote, suggest } from '../text.ts';
import { ALIASES, GRADER_TYPES, typeNamed, UNSUPPORTED } from './catalog.ts';
import type { GraderType } from './define.ts';
import { GraderError, type Path } from './grader-error.ts';

const commonKeys = {
  name: z.string().min(1).optional().describe('Names the grade in reports. Default: the field, or the type.'),
  metric: z.string().min(1).optional().describe("promptfoo's word for `name`."),
  description: z.string().optional().describe('A remark for readers of the file.'),
  weight: z.number().nonnegative().default(1).describe('Its share of the score. At 0 it decides nothing.'),
  threshold: z.number().optional(),
  field: z.string().min(1).optional().describe('Grades one field of a JSON output, such as risk or items.0.name.'),
  transform: z.string().min(1).optional().describe('JavaScript or a file:// hook that rewrites the output first.'),
};

type Written = z.output<z.ZodObject<typeof commonKeys>> & { type: string };

export interface ReadGrader {
  graderType: GraderType;
  negated: boolean;
  written: Written;
}

const schemas = new Map<GraderType, z.ZodObject>();

/** A pipeline's own graders come by again for every case, as the same objects. */
const alreadyRead = new WeakMap<object, ReadGrader>();

export function schemaOf(graderType: GraderType): z.ZodObject {
  const known = schemas.get(graderType);
  if (known) return known;
  const aliases = [...ALIASES].filter(([, type]) => type === graderType.type).map(([alias]) => alias);
  const type = z.enum([graderType.type, ...aliases].flatMap((name) => [name, `not-${name}`]));
  const schema = z.strictObject({ type, ...commonKeys, ...graderType.keys }).describe(graderType.description);
  schemas.set(graderType, schema);
  return schema;
}

/** Checks a grader's shape, which is the same for every case. */
export function readGrader(raw: unknown): ReadGrader {
  if (!isObject(raw) || typeof raw.type !== 'string') {
    throw new GraderError('A grader is a map with a type, such as { type: contains, value: Lisbon }.', []);
  }
  const known = alreadyRead.get(raw);
  if (known) return known;

  const name = raw.type.replace(/^not-/, '');
  const graderType = typeNamed(name);
  if (!graderType) throw new GraderError(unknownType(name), ['type']);
  const schema = schemaOf(graderType);
  const parsed = schema.safeParse(raw, { reportInput: true });
  if (!parsed.success) throw explain(parsed.error.issues, raw.type, Object.keys(schema.shape));

  const read = { graderType, negated: name !== raw.type, written: parsed.data as Written };
  alreadyRead.set(raw, read);
  return read;
}

function unknownType(name: string): string {
  const nearest = UNSUPPORTED.get(name);
  if (nearest) return `The grader ${quote(name)} is not supported. The nearest one is ${nearest}.`;
  return `Unknown grader type ${quote(name)}. ${suggest(name, [...GRADER_TYPES.keys()])}`;
}

function explain(issues: z.core.$ZodIssue[], type: string, keys: string[]): GraderError {
  // A misspelt key also shows up as a missing one, and the misspelling is the better clue.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = (issue?.path ?? []) as Path;
  if (issue?.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const fix = path.length === 0 ? suggest(key, keys) : '';
    return new GraderError(`Unknown key ${quote(key)} in ${type}. ${fix}`.trim(), [...path, key]);
  }
  if (issue?.input === undefined) return new GraderError(`${type} needs \`${path.join('.')}\`.`, path.slice(0, -1));
  return new GraderError(
    `${type}: \`${path.join('.')}\` ${issue.message.replace(/^[A-Z][^:]*: /, 'is wrong: ')}.`,
    path,
  );
}
