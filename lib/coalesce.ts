/**
 * Lets many callers share one piece of work. Each is answered by a run that began after it asked, and runs never
 * overlap, so a hundred callers during one run cost just one more.
 */
export function coalesce<T>(work: () => Promise<T>): () => Promise<T> {
  let latest: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  const begin = (): Promise<T> => {
    next = undefined;
    return work();
  };
  return () => {
    next ??= latest.then(begin, begin);
    latest = next;
    return next;
  };
}
