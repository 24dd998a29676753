import { Argument, type Command, InvalidArgumentError, Option } from 'commander';

export interface StoreOptions {
  store?: string;
}

export interface ReportingOptions extends StoreOptions {
  json?: boolean;
}

export const storeOption = (): Option =>
  new Option('--store <location>', 'a folder, or s3://bucket/prefix (default: $EVALPIPE_STORE, or .evalpipe)');

export const jsonOption = (): Option => new Option('--json', 'print JSON');

export const simulateOption = (): Option => new Option('--simulate', 'answer from a local simulator: no key, no cost');

export const budgetOption = (): Option =>
  new Option('--budget <usd>', 'never spend more than this, judge included').argParser(parseUsd);

export const concurrencyOption = (): Option =>
  new Option('--concurrency <n>', 'a cap on calls in flight (default: follow the rate limit)').argParser(parseCount);

export const runArgument = (byDefault = 'the latest'): Argument =>
  new Argument('[run]', `an id, the start of one, or "previous" (default: ${byDefault})`);

/** An action that loads its command's file, and runs that file's default export, only when it is called. */
export function lazily(load: () => Promise<{ default: CallableFunction }>): (...args: unknown[]) => Promise<void> {
  return async (...args) => (await load()).default(...args);
}

export function withExamples(command: Command, examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return Number(text);
}

export function parseRate(text: string): number {
  const rate = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (!/\d/.test(text) || !(rate >= 0 && rate <= 1)) throw new InvalidArgumentError('Give a rate such as 0.9 or 90%.');
  return rate;
}

function parseUsd(text: string): number {
  const usd = Number(text.replace(/^\$/, ''));
  if (!(usd > 0 && Number.isFinite(usd))) throw new InvalidArgumentError('Give an amount in dollars, such as 2.50.');
  return usd;
}

export function parseDays(text: string): number {
  const [, amount, unit] = text.match(/^(\d+(?:\.\d+)?)([dh]?)$/) ?? [];
  if (!amount) throw new InvalidArgumentError('Give an age such as 30d or 12h.');
  return Number(amount) / (unit === 'h' ? 24 : 1);
}

export function parseListenAddress(text: string): string {
  const [, ip = '127.0.0.1', port] = text.match(/^(?:([\d.]+|\[[\da-f:]+\]):)?([1-9]\d*)$/i) ?? [];
  if (!(Number(port) < 65_536)) throw new InvalidArgumentError('Give a port such as 9464, or 0.0.0.0:9464.');
  return `${ip}:${port}`;
}

/** A flag that is given twice adds to its list. */
export function parseList(text: string, earlier: string[] = []): string[] {
  const items = text.split(',').map((item) => item.trim());
  if (items.includes('')) throw new InvalidArgumentError('Give names separated by commas.');
  return [...new Set([...earlier, ...items])];
}
