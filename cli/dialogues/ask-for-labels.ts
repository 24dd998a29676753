import { type SampledOutput, standardOf, variablesOf } from '../../lib/labels/sample.ts';
import { type NewLabel, readLabels, saveLabels } from '../../lib/labels/store.ts';
import type { Store } from '../../lib/store/store.ts';
import { heading, page } from '../../lib/terminal/page.ts';
import { type Screen, screenOf, wrap } from '../../lib/terminal/screen.ts';
import { oneLine, shorten } from '../../lib/text.ts';
import type { Run } from '../../schemas/run.ts';
import { type Dialogue, openDialogue } from './dialogue.ts';

const ACTIONS = ['pass', 'fail', 'skip', 'back', 'more', 'quit'] as const;
const PROMPT = '[p]ass, [f]ail, [s]kip, [b]ack, [m]ore, [q]uit > ';
const MOST_CHARACTERS = 3000;

/** Asks about each output that has no label yet. An answer is saved at once, so stopping at any point loses nothing. */
export async function askForLabels(
  store: Store,
  run: Run,
  sample: SampledOutput[],
  stream: NodeJS.WriteStream,
): Promise<void> {
  const known = await readLabels(store, run);
  const queue = sample.filter(({ case_id, output }) => !known.find(case_id, output));
  if (queue.length === 0) return;
  const screen = screenOf(stream);
  const dialogue = openDialogue(stream);
  const save = ({ case_id: caseId, output }: SampledOutput, label: NewLabel['label'], note?: string): Promise<void> =>
    saveLabels(store, run, [{ caseId, output, label, note }]);
  let [at, most] = [0, MOST_CHARACTERS];
  try {
    for (let item = queue[at]; item; item = queue[at]) {
      const place = `${sample.length - queue.length + at + 1} of ${sample.length}`;
      stream.write(`\n${describe(item, heading(place, [item.case_id], run.simulated, screen), most, screen)}\n\n`);
      const { action, note } = await askForAction(dialogue, stream);
      if (action === 'quit') return;
      most = action === 'more' ? Number.POSITIVE_INFINITY : MOST_CHARACTERS;
      if (action === 'pass' || action === 'fail') await save(item, action, note);
      const previous = action === 'back' && queue[at - 1];
      if (previous) await save(previous, null);
      if (action !== 'more') at = action === 'back' ? Math.max(0, at - 1) : at + 1;
    }
  } finally {
    dialogue.close();
  }
}

async function askForAction(
  dialogue: Dialogue,
  stream: NodeJS.WriteStream,
): Promise<{ action: (typeof ACTIONS)[number]; note?: string }> {
  while (true) {
    const [word = '', ...rest] = ((await dialogue.ask(PROMPT)) ?? 'quit').split(/\s+/);
    const action = ACTIONS.find((name) => [name, name[0]].includes(word.toLowerCase()));
    if (action) return { action, note: rest.join(' ') };
    stream.write('Type one of those letters. A note may follow, as in: f wrong date\n');
  }
}

/** Which prompt and model wrote it is kept back too, since that sways a reader. */
function describe(sampled: SampledOutput, title: string[], most: number, screen: Screen): string {
  const part = (name: string, text: string): string[] => [
    screen.paint.dim(wrap(oneLine(name), screen)),
    // Indented, so that no text can pass for a heading.
    wrap(shorten(text, most).replaceAll('\t', '  ') || '(empty)', { ...screen, width: screen.width - 2 }).replace(
      /^(?=.)/gm,
      '  ',
    ),
    ...(text.length > most ? [screen.paint.yellow('Cut short: m shows all of it.')] : []),
  ];
  const standard = standardOf(sampled.item);
  return page([
    title,
    variablesOf(sampled).flatMap(([name, text]) => part(name, text)),
    standard ? part('Grade it on', standard) : [],
    part('Output', sampled.output),
  ]);
}
