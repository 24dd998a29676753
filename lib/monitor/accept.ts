import type { Acceptance } from '../../schemas/night.ts';
import { InputError } from '../errors.ts';
import type { Store } from '../store/store.ts';
import { type Monitored, readNights, saveAcceptance } from './nights.ts';

/** Starts the baseline afresh from `since` or, without it, from the first of the alerts that the history ends with. */
export async function acceptLevel(
  store: Store,
  monitored: Monitored,
  since?: string,
): Promise<Acceptance & { nights: number }> {
  const graded = (await readNights(store, monitored)).filter(({ status }) => status !== 'no_data');
  const level = since
    ? graded.filter(({ date }) => date >= since)
    : graded.slice(graded.findLastIndex(({ status, accepted }) => status !== 'alert' || accepted) + 1);
  const [first, last] = [level[0], level.at(-1)];
  if (!first || !last) {
    const subject = `${monitored.simulated ? 'simulated ' : ''}night of ${monitored.pipeline}`;
    throw new InputError(
      since
        ? `${store.location} holds no graded ${subject} from ${since} on. Give an earlier --date.`
        : `The latest ${subject} is no open alert, so there is no level to accept. To start the baseline afresh from some night, give its --date.`,
    );
  }
  const acceptance = { since: first.date, through: last.date };
  await saveAcceptance(store, monitored, acceptance);
  return { ...acceptance, nights: level.length };
}
