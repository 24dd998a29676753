import { InputError } from '../errors.ts';

export type Path = (string | number)[];

/** A grader that could never work. `path` leads to the key at fault, inside the list that was checked. */
export class GraderError extends InputError {
  readonly path: Path;

  constructor(message: string, path: Path) {
    super(message);
    this.path = path;
  }
}

/** Places any `InputError` from `work` under `key`. */
export async function at<T>(key: string | number, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new GraderError(error.message, [key, ...(error instanceof GraderError ? error.path : [])]);
  }
}
