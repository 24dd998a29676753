import { oneLine, plainText, shorten } from '../text.ts';

const ZERO_WIDTH_SPACE = '\u200b';

/** Bots read a comment's source, where a code span hides neither a mention nor an HTML comment from them. */
function quiet(text: string): string {
  return text.replace(/@(?=\w)|<(?=!)/g, `$&${ZERO_WIDTH_SPACE}`);
}

function fenceFor(text: string, shortest: number): string {
  return '`'.repeat(Math.max(shortest, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

/** For text from a model or a dataset. Inside a code span GitHub makes no markup, link, mention or emoji. */
export function code(text: string, most = 200): string {
  const shown = quiet(shorten(oneLine(shorten(text, most * 4)), most));
  const fence = fenceFor(shown, 1);
  return shown === '' ? '' : shown.includes('`') ? `${fence} ${shown} ${fence}` : `${fence}${shown}${fence}`;
}

export function codeBlock(text: string, language: string, most: number): string {
  const shown = quiet(plainText(shorten(text, most)));
  const fence = fenceFor(shown, 3);
  return `${fence}${language}\n${shown}\n${fence}`;
}

/** For our own sentences, which may hold the names in a pipeline. */
export function prose(text: string, most = 1000): string {
  return quiet(shorten(oneLine(text), most))
    .replace(/[\\`*_[\]<>&~$]/g, '\\$&')
    .replace(/#(?=\d)|:(?=\/\/)|www(?=\.)/gi, `$&${ZERO_WIDTH_SPACE}`);
}

/** A table is cut into cells before its code spans are read. The space keeps a backslash from undoing the escape. */
export function tableRow(cells: string[]): string {
  const escaped = cells.map((cell) => cell.replaceAll('\\|', `\\${ZERO_WIDTH_SPACE}|`).replaceAll('|', '\\|'));
  return `| ${escaped.join(' | ')} |`;
}
