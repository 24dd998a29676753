import pLimit from 'p-limit';
import type { Acceptance, Night, StoredNight } from '../../schemas/night.ts';
import { InputError } from '../errors.ts';
import { contentHash } from '../hash.ts';
import { keys } from '../store/layout.ts';
import { readJson, type Store, writeJson } from '../store/store.ts';
import { hasData, judgeNights } from './drift.ts';

/** Simulated nights have a history of their own. */
export type Monitored = Pick<StoredNight, 'pipeline' | 'simulated'>;

export interface History extends Monitored {
  /** Oldest first. */
  nights: Night[];
}

/** Every monitored pipeline in the store, with its nights judged. */
export async function listHistories(store: Store): Promise<History[]> {
  const histories: History[] = [];
  for (const name of await store.children(keys.nights)) {
    if (name.startsWith('.')) continue;
    const nights = await readFolder(store, `${keys.nights}/${name}`);
    if (nights[0]) histories.push({ pipeline: nights[0].pipeline, simulated: nights[0].simulated, nights });
  }
  return histories;
}

/** Oldest first. */
export function readNights(store: Store, monitored: Monitored): Promise<Night[]> {
  return readFolder(store, folderOf(monitored));
}

export async function readNight(store: Store, wanted: Monitored & { date: string }): Promise<Night> {
  const night = (await readNights(store, wanted)).find(({ date }) => date === wanted.date);
  if (night) return night;
  throw new InputError(`${store.location} holds no night of ${wanted.pipeline} for ${wanted.date}.`);
}

/** The history up to a night, with that night in the place of whichever the store holds for its date. */
export async function nightsThrough(store: Store, night: StoredNight): Promise<Night[]> {
  const [stored, acceptances] = await readStored(store, folderOf(night));
  return judgeNights([...stored.filter(({ date }) => date < night.date), night], acceptances);
}

/**
 * Replaces any earlier night of the same date, unless that one has data and this one has none: the log may be gone by
 * now, and the baseline could not be made again. Returns whether it was stored.
 */
export async function saveNight(store: Store, night: StoredNight): Promise<boolean> {
  const key = `${folderOf(night)}/${night.date}.json`;
  const earlier = hasData(night) ? undefined : await readJson<StoredNight>(store, key);
  if (earlier && hasData(earlier)) return false;
  await writeJson(store, key, night);
  return true;
}

export function saveAcceptance(store: Store, monitored: Monitored, acceptance: Acceptance): Promise<void> {
  return writeJson(store, `${folderOf(monitored)}/accepted-${acceptance.through}.json`, acceptance);
}

/** Readable, safe in a path or an id, and distinct for names that differ only in what is dropped. */
export function slugOf(pipeline: string): string {
  const readable = pipeline
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 40);
  return readable === pipeline ? pipeline : `${readable}_${contentHash(pipeline).slice(0, 8)}`;
}

function folderOf({ pipeline, simulated }: Monitored): string {
  return `${keys.nights}/${slugOf(pipeline)}${simulated ? '.simulated' : ''}`;
}

async function readFolder(store: Store, folder: string): Promise<Night[]> {
  return judgeNights(...(await readStored(store, folder)));
}

async function readStored(store: Store, folder: string): Promise<[StoredNight[], Acceptance[]]> {
  const names = await store.children(folder);
  const readAll = async <T>(pattern: RegExp): Promise<T[]> => {
    const matching = names.filter((name) => pattern.test(name));
    const found = await pLimit(32).map(matching, (name) => readJson<T>(store, `${folder}/${name}`));
    return found.filter((item) => item !== undefined);
  };
  return [await readAll<StoredNight>(/^[\d-]+\.json$/), await readAll<Acceptance>(/^accepted-.*\.json$/)];
}
