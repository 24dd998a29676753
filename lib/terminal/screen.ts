import colors from 'picocolors';
import stringWidth from 'string-width';
import { oneLine, plainText, shorten } from '../text.ts';

const GAP = '  ';
const NARROWEST_COLUMN = 10;

/** Such as `bedrock:us.anthropic.claude-haiku-5-5`, which says most at its end. */
const NAME = /^[\w.:/@-]+$/;

/** Where text is going. */
export interface Screen {
  width: number;
  paint: ReturnType<typeof colors.createColors>;
}

export function screenOf(stream?: NodeJS.WriteStream): Screen {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isColoured = stream && !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY && TERM !== 'dumb');
  return { width: stream?.columns || 80, paint: colors.createColors(Boolean(isColoured)) };
}

/** The first row is the heading. Columns of figures are right-aligned and kept whole, as are those in `whole`. */
export function grid(rows: string[][], { width, paint }: Screen, whole: number[] = []): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(shorten(cell, width * 4))));
  const columns = (cells[0] ?? []).map((_, at) => {
    const texts = cells.map((row) => row[at] ?? '');
    const isFigures = texts.slice(1).every((text) => /^([-+$]?\d[\d,.%/–e-]*( ?(ms|s|min|h))?|–)?$/.test(text));
    return {
      texts,
      isFigures,
      shrinks: !isFigures && !whole.includes(at),
      width: texts.reduce((widest, text) => Math.max(widest, stringWidth(text)), 0),
    };
  });

  let excess = columns.reduce((sum, column) => sum + column.width + GAP.length, -GAP.length) - width;
  for (; excess > 0; excess -= 1) {
    const [widest] = columns.filter(({ shrinks }) => shrinks).toSorted((a, b) => b.width - a.width);
    if (!widest || widest.width <= NARROWEST_COLUMN) break;
    widest.width -= 1;
  }

  const fitted = columns.map(({ texts, width, isFigures }) =>
    cutApart(texts, width).map((text) => pad(text, width, isFigures)),
  );
  return cells.map((_, at) => {
    const line = fitted.map((texts) => texts[at]).join(GAP);
    return at === 0 ? paint.dim(line.trimEnd()) : line.trimEnd();
  });
}

/** Cuts a column's cells to a width, in a way that still tells them apart if there is one. */
function cutApart([heading = '', ...texts]: string[], width: number): string[] {
  const byKind = texts.map((text) => (NAME.test(text) ? keepEnd : keepStart)(text, width));
  const distinct = new Set(texts).size;
  const isApart = (cut: string[]): boolean => new Set(cut).size === distinct;
  const others = isApart(byKind) ? [] : [keepStart, keepEnd].map((keep) => texts.map((text) => keep(text, width)));
  return [keepStart(heading, width), ...(others.find(isApart) ?? byKind)];
}

function keepStart(text: string, width: number): string {
  let shown = text;
  for (let most = width; stringWidth(shown) > width; most -= 1) shown = shorten(text, most);
  return shown;
}

function keepEnd(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const end = [...text].slice(1 - width);
  while (stringWidth(end.join('')) >= width) end.shift();
  return `…${end.join('')}`;
}

function pad(text: string, width: number, alignsRight: boolean): string {
  const padding = ' '.repeat(width - stringWidth(text));
  return alignsRight ? padding + text : text + padding;
}

/** A word that no line could hold, such as JSON or Chinese, in pieces that each fill one. */
function pieces(word: string, width: number): string[] {
  if (stringWidth(word) <= width) return [word];
  const found: string[] = [];
  let [piece, used] = ['', 0];
  for (const character of word) {
    const needed = stringWidth(character);
    if (used + needed > width) {
      found.push(piece);
      [piece, used] = ['', 0];
    }
    piece += character;
    used += needed;
  }
  return [...found, piece];
}

/** Breaks a paragraph between words. Lines after the first are indented by `hang`. */
export function wrap(text: string, { width }: Screen, hang = 0): string {
  const lines: string[] = [];
  for (const paragraph of plainText(text).split('\n')) {
    const [first = '', ...words] = paragraph.split(/(?<=\S) (?=\S)/).flatMap((word) => pieces(word, width - hang));
    let line = lines.length > 0 ? ' '.repeat(hang) + first : first;
    for (const word of words) {
      if (stringWidth(`${line} ${word}`) <= width) line += ` ${word}`;
      else {
        lines.push(line);
        line = ' '.repeat(hang) + word;
      }
    }
    lines.push(line);
  }
  return lines.join('\n');
}
