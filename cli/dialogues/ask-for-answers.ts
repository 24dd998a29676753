import type { Destination } from '../../lib/monitor/promotion/destination.ts';
import { addCases, type Offer } from '../../lib/monitor/promotion/offers.ts';
import { describeVerdict } from '../../lib/terminal/night-table.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import { oneLine } from '../../lib/text.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { tell } from '../output.ts';
import { type Dialogue, openDialogue } from './dialogue.ts';

const MOST_CHARACTERS = 8000;

/** Each case is added as soon as it is answered, so stopping half way loses nothing. */
export async function askForAnswers(offers: Offer[], destination: Destination): Promise<number> {
  const dialogue = openDialogue(process.stderr);
  tell('Type the right answer to each failure. An empty line skips it, and Ctrl-D stops.');
  let added = 0;
  try {
    for (const [at, offer] of offers.entries()) {
      const shown = describeVerdict(offer.sample, screenOf(process.stderr), MOST_CHARACTERS);
      process.stderr.write(`\n${at + 1} of ${offers.length}: ${shown}\n`);
      const answers = await answersTo(offer, dialogue);
      if (answers === 'stop') break;
      if (answers !== 'skip') added += await addCases(destination, [{ offer, answers }]);
    }
  } finally {
    dialogue.close();
  }
  tell('');
  return added;
}

async function answersTo({ asks }: Offer, dialogue: Dialogue): Promise<JsonObject | 'skip' | 'stop'> {
  const answers: JsonObject = {};
  for (const column of asks) {
    const answer = await dialogue.ask(`${oneLine(column)}> `);
    if (!answer) return answer === undefined ? 'stop' : 'skip';
    answers[column] = answer;
  }
  return answers;
}
