export const MEGABYTE = 1024 * 1024;

/** For a file that is read in one piece. CSV, TSV, JSONL and Parquet are streamed, and may be of any size. */
export const MAX_FILE_BYTES = 256 * MEGABYTE;
export const MAX_YAML_BYTES = 64 * MEGABYTE;
/** A YAML syntax tree takes far more memory than its text. This is about a million keys and values. */
export const MAX_YAML_TOKENS = 5_000_000;
export const MAX_RECORD_BYTES = 32 * MEGABYTE;
export const MAX_DEPTH = 100;

export const RECORD_TOO_LARGE = `the record is over the limit of ${MAX_RECORD_BYTES / MEGABYTE} MB. Move long text to a file of its own and name it with file://.`;
export const TOO_DEEP = `the data is nested more than ${MAX_DEPTH} levels deep. Flatten it, or store it as text.`;
