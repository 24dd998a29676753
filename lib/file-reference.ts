export const FILE = 'file://';

export function isFileReference(written: unknown): written is `file://${string}` {
  return typeof written === 'string' && written.startsWith(FILE);
}

export function withoutScheme(reference: string): string {
  return isFileReference(reference) ? reference.slice(FILE.length) : reference;
}

/** `x.py` for `file://x.py:fn`. */
export function withoutFunction(reference: string): string {
  return withoutScheme(reference).replace(/(\.\w+):[\p{ID_Continue}$.]+$/u, '$1');
}

export function isYamlOrJson(path: string): boolean {
  return /\.(ya?ml|json)$/i.test(path);
}
