import { createInterface } from 'node:readline';
import type { Destination } from '../../lib/monitor/promotion/destination.ts';
import { addCases, type Offer } from '../../lib/monitor/promotion/offers.ts';
import { describeVerdict } from '../../lib/terminal/night-table.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import { oneLine } from '../../lib/text.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { tell } from '../output.ts';

const MOST_CHARACTERS = 8000;

/** Each case is added as soon as it is answered, so stopping half way loses nothing. */
export async function askForAnswers(offers: Offer[], destination: Destination): Promise<number> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = terminal[Symbol.asyncIterator]();
  let isOpen = true;
  terminal.once('close', () => {
    isOpen = false;
  });
  const answersTo = async ({ asks }: Offer): Promise<JsonObject | 'skip' | 'stop'> => {
    const answers: JsonObject = {};
    for (const column of asks) {
      terminal.setPrompt(`${oneLine(column)}> `);
      // Piped answers are still to be read after their end has closed the interface.
      if (isOpen) terminal.prompt();
      const { value, done } = await lines.next();
      if (done || value.trim() === '') return done ? 'stop' : 'skip';
      answers[column] = value.trim();
    }
    return answers;
  };

  tell('Type the right answer to each failure. An empty line skips it, and Ctrl-D stops.');
  let added = 0;
  try {
    for (const [at, offer] of offers.entries()) {
      const shown = describeVerdict(offer.sample, screenOf(process.stderr), MOST_CHARACTERS);
      process.stderr.write(`\n${at + 1} of ${offers.length}: ${shown}\n`);
      const answers = await answersTo(offer);
      if (answers === 'stop') break;
      if (answers !== 'skip') added += await addCases(destination, [{ offer, answers }]);
    }
  } finally {
    terminal.close();
  }
  tell('');
  return added;
}
