import type { JsonObject } from '../../schemas/json.ts';
import { lineEndOf } from './line-ends.ts';

/** Adds records to a bracketed list, whose last item (or opening bracket, if it is empty) ends at `at`. */
export function insertIntoList(text: string, at: number, records: JsonObject[], lastItemStart?: number): string {
  const lineEnd = lineEndOf(text);
  const isEmpty = lastItemStart === undefined;
  const lead = text.slice(text.lastIndexOf('\n', lastItemStart ?? at - 1) + 1, lastItemStart ?? at);
  const margin = /^[ \t]*/.exec(lead)?.[0] ?? '';
  const indent = isEmpty ? `${margin}  ` : margin;
  const gap = isEmpty || lead === margin ? lineEnd + indent : ' ';
  const step = isEmpty ? undefined : /\n([ \t]+)/.exec(text.slice(lastItemStart, at))?.[1]?.slice(margin.length);

  const items = records.map((record) => gap + JSON.stringify(record, null, step).replaceAll('\n', lineEnd + indent));
  return `${text.slice(0, at)}${isEmpty ? '' : ','}${items.join(',')}${text.slice(at)}`;
}
