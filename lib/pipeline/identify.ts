import type { JsonObject } from '../../schemas/json.ts';
import { contentHash } from '../hash.ts';
import { asText } from '../json.ts';
import { quote } from '../text.ts';
import type { DraftCase } from './draft.ts';
import { errorAt } from './place.ts';

export interface NamedCase extends DraftCase {
  id: string;
}

export interface IdentifiedCase extends NamedCase {
  /** The id before its repeats are numbered, which goes by the order of rows. */
  baseId: string;
}

/** A name that follows from a case's inputs. `answers` are left out of it, so that mending one renames nothing. */
export function hashOf({ vars, output }: DraftCase, answers: (name: string) => boolean = () => false): string {
  const inputs: JsonObject = Object.fromEntries(Object.entries(vars).filter(([name]) => !answers(name)));
  return contentHash(Object.keys(inputs).length > 0 ? inputs : [vars, output]).slice(0, 12);
}

/** Gives each case a unique id: its own, or a hash that is numbered where it repeats. */
export async function* identify(
  cases: AsyncIterable<DraftCase>,
  isAnswer: (variable: string) => boolean,
): AsyncGenerator<IdentifiedCase> {
  const origins = new Map<string, string>();
  const repeats = new Map<string, number>();
  for await (const item of cases) {
    const base = item.id ?? hashOf(item, isAnswer);
    if (item.id !== undefined && !item.mayShareId && origins.has(base)) {
      throw errorAt(
        item.origin,
        `The id ${quote(base)} is already used at ${origins.get(base)}. Give each case its own.`,
      );
    }
    let id = base;
    while (origins.has(id)) {
      repeats.set(base, (repeats.get(base) ?? 1) + 1);
      id = `${base}-${repeats.get(base)}`;
    }
    origins.set(id, item.origin);
    yield { ...item, id, baseId: base };
  }
}

export function kindsOf(
  { vars, metadata }: Pick<DraftCase, 'vars' | 'metadata'>,
  groupBy: string[],
): Record<string, string> {
  return Object.fromEntries(groupBy.map((column) => [column, asText(vars[column] ?? metadata?.[column] ?? '').trim()]));
}
