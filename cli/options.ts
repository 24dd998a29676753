import { type Command, InvalidArgumentError, Option } from 'commander';

export interface StoreOptions {
  store?: string;
}

export interface ReportingOptions extends StoreOptions {
  json?: boolean;
}

export const storeOption = (): Option =>
  new Option('--store <location>', 'where runs are kept (default: $EVALPIPE_STORE, or .evalpipe)');

export const jsonOption = (): Option => new Option('--json', 'print JSON');

export function withExamples(command: Command, examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

export function parseRate(text: string): number {
  const rate = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (!/\d/.test(text) || !(rate >= 0 && rate <= 1)) throw new InvalidArgumentError('Give a rate such as 0.9 or 90%.');
  return rate;
}

export function parseUsd(text: string): number {
  const usd = Number(text.replace(/^\$/, ''));
  if (!(usd > 0 && Number.isFinite(usd))) throw new InvalidArgumentError('Give an amount in dollars, such as 2.50.');
  return usd;
}

export function parseList(text: string): string[] {
  const items = text.split(',').map((item) => item.trim());
  if (items.includes('')) throw new InvalidArgumentError('Give names separated by commas.');
  return items;
}
