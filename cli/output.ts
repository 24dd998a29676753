export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Progress and advice go to stderr, so that stdout holds only results. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function warn(text: string): void {
  tell(`warning: ${text}`);
}
