/** The input or the set-up is unusable. The message names the place and the fix; commands print it and exit 2. */
export class InputError extends Error {
  override name = 'InputError';
}

/**
 * Ends a result's work with no verdict, because the run is stopping or the reply is still to come in a batch.
 * Code that turns exceptions into errors must let this one through.
 */
export class Interruption extends Error {
  override name = 'Interruption';
}

/** The workflow broke off, or Temporal did. What was paid for is in the store; commands print this and exit 3. */
export class BrokenRun extends Error {
  override name = 'BrokenRun';
}

/** An object store is out of reach. A stage that meets this is tried again. */
export class StoreOutage extends BrokenRun {
  override name = 'StoreOutage';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && 'code' in error && error.code === code;
}

/** Such as a full disk or a missing permission, where a stack trace would not help. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}
