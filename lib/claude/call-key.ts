import { contentHash } from '../hash.ts';
import type { Question } from './ask.ts';
import { keepMarks } from './cache-marks.ts';
import { splitBetas } from './outgoing.ts';

/** Names a reply by everything that could change it. Cache marks change only its price. */
export function callKey(endpoint: string, { request, occurrence }: Question, repeat: number): string {
  const { body, headers } = splitBetas(request);
  const unmarked = { ...keepMarks(body, () => false), cache_control: undefined, stream: undefined };
  // The order of a schema's properties is the order in which the model writes them.
  const schemas = JSON.stringify([request.output_config?.format, unmarked.tools]);
  return contentHash([endpoint, unmarked, schemas, headers, repeat, occurrence ?? 0]);
}
