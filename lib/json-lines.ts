import { pipeline, type Readable } from 'node:stream';
import split from 'split2';

/** The lines of a stream of JSON values. `readline` would also break at U+2028, which JSON leaves as it is in a string. */
export function jsonLines(input: Readable): Readable {
  // An error destroys the stream that is returned, and so reaches whoever reads it.
  return pipeline(input, split(), () => {});
}
