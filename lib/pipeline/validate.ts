import { z } from 'zod';
import { asText, isObject } from '../json.ts';
import { count, quote, shorten, suggest } from '../text.ts';
import { PlacedError, type Written } from './place.ts';

type Issue = z.core.$ZodIssue;
type Problem = Pick<Issue, 'path' | 'message'>;

const MOST_PROBLEMS_SHOWN = 5;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys and values',
  record: 'keys and values',
};

/** The value as its schema reads it. Otherwise an `InputError` with the line, the key and the fix of each problem. */
export function validate<Schema extends z.ZodType>(schema: Schema, { value, place }: Written): z.output<Schema> {
  const result = schema.safeParse(value, { error: wording });
  if (result.success) return result.data;
  // A mistyped key also leaves the right one missing, and is the more useful of the two to hear about.
  const issues = result.error.issues.flatMap(closestIssues);
  const unknownKeys = issues.filter(({ code }) => code === 'unrecognized_keys');
  const problems = (unknownKeys.length > 0 ? unknownKeys : issues).flatMap(problemsOf);
  const lines = problems.slice(0, MOST_PROBLEMS_SHOWN).map(({ path, message }) => {
    const key = z.core.toDotPath(unknownKeys.length > 0 ? path.slice(0, -1) : path);
    return `${place(...path)}: ${key && `${key}: `}${message}`;
  });
  if (problems.length > lines.length) lines.push(`And ${count(problems.length - lines.length, 'more problem')}.`);
  throw new PlacedError(lines.join('\n'));
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  const found = isObject(issue.input) ? KINDS.object : shorten(JSON.stringify(issue.input) ?? '', 60);
  if (issue.code === 'unrecognized_keys') {
    const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
    return issue.keys.map((key) => `Unknown key ${quote(key)}. ${suggest(key, known)}`).join('\n');
  }
  if (issue.input === undefined) return 'This is missing. Add it.';
  if (issue.input === null) return 'This is empty. Fill it in, or remove it.';
  switch (issue.code) {
    case 'invalid_type':
      if (issue.expected === 'number' && /^"[\d.]+"$/.test(found ?? '')) return `Write ${found} without the quotes.`;
      return `Expected ${KINDS[issue.expected] ?? issue.expected}, but found ${found}.`;
    case 'invalid_value':
      return `Unknown value ${found}. ${suggest(asText(issue.input), issue.values.map(String))}`;
    case 'invalid_union':
      return `Expected ${[...new Set(issue.errors.flatMap(kindsWanted))].join(' or ')}, but found ${found}.`;
    case 'too_small':
      if (issue.origin !== 'number') return 'This is empty. Fill it in.';
      return `Use a number ${issue.inclusive ? 'of at least' : 'above'} ${issue.minimum}.`;
    default:
      return undefined;
  }
}

/** The kinds of value that a choice wanted, where it was given another kind altogether. */
function kindsWanted(issues: Issue[]): string[] {
  return issues.flatMap((issue) => {
    if (issue.path.length > 0) return [];
    if (issue.code === 'invalid_union' && !closestChoice(issue.errors)) return issue.errors.flatMap(kindsWanted);
    return issue.code === 'invalid_type' ? [KINDS[issue.expected] ?? issue.expected] : [];
  });
}

function closestChoice(choices: Issue[][]): Issue[] | undefined {
  const fitting = choices.filter((issues) => kindsWanted(issues).length === 0);
  return fitting.find((issues) => issues.some(({ path }) => path.length > 0)) ?? fitting[0];
}

/** Of the forms that a key may take, only the one that the writer was evidently using is reported on. */
function closestIssues(issue: Issue): Issue[] {
  const choice = issue.code === 'invalid_union' && closestChoice(issue.errors);
  if (!choice) return [issue];
  return choice.flatMap((inner) => closestIssues({ ...inner, path: [...issue.path, ...inner.path] }));
}

function problemsOf(issue: Issue): Problem[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  const messages = issue.message.split('\n');
  return issue.keys.map((key, at) => ({ path: [...issue.path, key], message: messages[at] ?? issue.message }));
}
