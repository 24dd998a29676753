import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../lib/errors.ts';
import type { Answer, Query, Topic } from '../../schemas/viewer.ts';
import { ask, snapshot } from './source.ts';

const POLL_MS = 1500;

export interface Asked<Data> {
  /** The last answer, which stays on show while the next is fetched. */
  data: Data | undefined;
  error: string | undefined;
  isStale: boolean;
  askAgain(): void;
}

/** Asks again and again while `isLive`, and once more when it ends. */
export function useAnswer<T extends Topic>(topic: T, query: Query<T>, isLive = false): Asked<Answer<T>> {
  const question = JSON.stringify([topic, query]);
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ question?: string; data?: Answer<T>; error?: string }>({});

  useEffect(() => {
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const poll = async (): Promise<void> => {
      const startedMs = performance.now();
      const next = await ask(topic, query).then(
        (data) => ({ question, data }),
        (error) => ({ question, error: messageOf(error) }),
      );
      if (!isWanted) return;
      // An unchanged answer keeps its identity, so that no chart is redrawn under the pointer.
      setState((last) => (isLive && JSON.stringify(last) === JSON.stringify(next) ? last : next));
      // A large run is asked about less often, since the server shares a machine with it.
      if (isLive && !snapshot) timer = setTimeout(poll, Math.max(POLL_MS, 4 * (performance.now() - startedMs)));
    };
    void poll();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [question, isLive, attempt]);

  const { data, error } = state;
  return { data, error, isStale: state.question !== question, askAgain: () => setAttempt(attempt + 1) };
}
