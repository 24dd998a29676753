import type { Gate } from '../../schemas/plan.ts';
import type { RunSettings } from '../../schemas/run.ts';
import { InputError } from '../errors.ts';

/** Refuses `--early-stop` where there is nothing to race for, or no way to. */
export function checkRace({ earlyStop, batch, smoke }: RunSettings, { minPassRate, needs }: Gate): void {
  if (!earlyStop) return;
  if (batch) {
    throw new InputError(
      '--early-stop decides what to buy from the replies so far, and --batch buys everything at once. Leave one out.',
    );
  }
  if (needs === 'every') {
    throw new InputError(
      `--early-stop looks for one winner, but in a ${smoke ? 'smoke run' : 'promptfoo config'} every candidate must ` +
        'meet the bar. Leave it out.',
    );
  }
  if (minPassRate === null) {
    throw new InputError('--early-stop needs a bar to race for. Set select.min_pass_rate, or pass --min-pass-rate.');
  }
}
