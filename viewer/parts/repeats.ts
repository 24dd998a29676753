import { count } from '../../lib/text.ts';
import type { GridCell } from '../../schemas/viewer.ts';

/** As in every rate, only passes and fails are counted against each other. */
export function describeRepeats(repeats: GridCell[]): string {
  const having = (wanted: GridCell['status']): number => repeats.filter(({ status }) => status === wanted).length;
  const [passed, failed, errors] = [having('pass'), having('fail'), having('error')];
  return [passed + failed > 0 && `${passed} of ${passed + failed} pass`, errors > 0 && count(errors, 'error')]
    .filter(Boolean)
    .join(', ');
}
