import { InputError } from '../errors.ts';

/** Where a value, or the part of it at `path`, was written: `pipeline.yaml:12`. */
export type Place = (...path: PropertyKey[]) => string;

export interface Written<T = unknown> {
  value: T;
  place: Place;
}

export function below(place: Place, ...prefix: PropertyKey[]): Place {
  return (...path) => place(...prefix, ...path);
}

/** The items of a list, or a lone value, each with its own place. */
export function itemsOf<T>(value: T | T[] | undefined | null, place: Place): Written<T>[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value)
    ? value.map((item, at) => ({ value: item, place: below(place, at) }))
    : [{ value, place }];
}

/** An error that already says where it is. */
export class PlacedError extends InputError {}

export function errorAt(place: string, message: string): InputError {
  return new PlacedError(`${place}: ${message}`);
}

/** Gives a place to an `InputError` that has none. Finding a place costs time, so it is asked for only then. */
export async function at<T>(place: () => string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isUnplaced = error instanceof InputError && !(error instanceof PlacedError);
    throw isUnplaced ? errorAt(place(), error.message) : error;
  }
}
