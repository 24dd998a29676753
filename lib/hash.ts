import { hash } from 'node:crypto';
import stringify from 'safe-stable-stringify';

/** 32 hex digits that depend on a value's content and not on the order of its keys. */
export function contentHash(value: unknown): string {
  return hash('sha256', stringify(value) ?? '').slice(0, 32);
}
