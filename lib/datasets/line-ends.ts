export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/** The text, ready for a new line to follow. */
export function withLastLineEnded(text: string): string {
  return text === '' || /[\r\n]/.test(text.slice(-1)) ? text : text + lineEndOf(text);
}
