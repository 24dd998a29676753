import { SIMULATED } from '../reports/notes.ts';
import { oneLine, shorten } from '../text.ts';
import { type Screen, wrap } from './screen.ts';

const LABEL_WIDTH = 9;
const INDENT = 4;

export function heading(title: string, parts: string[], simulated: boolean, screen: Screen): string[] {
  const line = screen.paint.bold(wrap(oneLine([title, ...parts].join(' · ')), screen, 2));
  return simulated ? [line, screen.paint.yellow(wrap(SIMULATED, screen))] : [line];
}

/** The start of a text beside its label, in at most `lines` lines. Nothing for null. */
export function excerpt(label: string, text: string | null, screen: Screen, lines = 2): string[] {
  if (text === null) return [];
  const width = Math.max(20, screen.width - INDENT - LABEL_WIDTH - 1);
  const shown = oneLine(shorten(text, width * lines * 4)) || '(empty)';
  const wrapped = wrap(shown, { ...screen, width }).split('\n');
  return wrapped.slice(0, lines).map((line, at) => {
    const start = screen.paint.dim((at === 0 ? label : '').padEnd(LABEL_WIDTH));
    return `${' '.repeat(INDENT)}${start}${line}${at === lines - 1 && wrapped.length > lines ? '…' : ''}`;
  });
}

/** Sections with a blank line between them. Empty ones are left out. */
export function page(sections: string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
