import { InputError } from '../errors.ts';

export interface Credentials {
  baseUrl: string;
  apiKey: string | undefined;
  authToken: string | undefined;
}

export const NO_KEY =
  'There is no API key. Set ANTHROPIC_API_KEY (or ANTHROPIC_AUTH_TOKEN) to call Claude, ' +
  'or add --simulate to try the pipeline for free.';

export const setting = (name: string): string | undefined => process.env[name]?.trim() || undefined;

export function readCredentials(): Credentials {
  const baseUrl = (setting('ANTHROPIC_BASE_URL') ?? 'https://api.anthropic.com').replace(/\/+$/, '');
  if (!/^https?:\/\//.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw new InputError('ANTHROPIC_BASE_URL is not a URL. Write it like https://api.anthropic.com, or unset it.');
  }
  return { baseUrl, apiKey: setting('ANTHROPIC_API_KEY'), authToken: setting('ANTHROPIC_AUTH_TOKEN') };
}

export function hasKey({ apiKey, authToken }: Credentials): boolean {
  return apiKey !== undefined || authToken !== undefined;
}

/** A gateway may quote the key in its error, and errors are stored. */
export function withoutKeys(text: string): string {
  const names = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'AWS_BEARER_TOKEN_BEDROCK', 'AWS_SESSION_TOKEN'];
  const secrets = names.map(setting).filter((secret) => secret !== undefined && secret.length >= 8) as string[];
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
}
