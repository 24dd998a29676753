import { APIError, CredentialsError } from '@anthropic-ai/sdk';
import type { CallFailure } from '../../schemas/journal.ts';
import { messageOf } from '../errors.ts';
import { withoutKeys } from './credentials.ts';
import { statusOfType } from './wire.ts';

/** A call that could not be sent at all, for want of a setting. */
export class SetupFailure extends Error {}

export interface Diagnosis {
  /**
   * throttled, transient: worth another try · rejected: this request will never work · refused: no request will
   */
  kind: 'throttled' | 'transient' | 'rejected' | 'refused';
  failure: CallFailure;
  retryAfterMs?: number;
  headers?: Headers;
  /** The request may have arrived, and its reply been lost on the way back. */
  mayHaveArrived: boolean;
}

const ADVICE: Record<number, string> = {
  401: 'Check the API key.',
  402: "Check the account's billing.",
  403: 'Check what the key is allowed to use.',
  404: 'Check the model id, and the base URL if one is set.',
};

/** A longer `retry-after` stops the run, which could not be told from a hung one meanwhile. */
const LONGEST_WAIT_MS = 10 * 60_000;

const OUT_OF_MONEY = /credit balance|usage limits|spend[ _]limit/i;
const UNKNOWN_BEDROCK_MODEL = /model identifier is invalid|on-demand throughput/i;
const NEVER_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(NET|HOST)UNREACH|Connect Timeout|certificate/i;

export function diagnose(error: unknown): Diagnosis {
  if (error instanceof APIError && (error.status !== undefined || error.type)) {
    const { status, type, headers, errorCode } = error;
    const failure = { status: status ?? null, type: type ?? 'api_error', message: error.apiMessage ?? error.message };
    const diagnosis = diagnoseFailure(failure, errorCode);
    const { retryAfterMs = 0 } = retryAfter(headers);
    if (retryAfterMs > LONGEST_WAIT_MS && diagnosis.kind !== 'rejected') {
      const message = `${diagnosis.failure.message} It asks for a wait of ${Math.round(retryAfterMs / 60_000)} min.`;
      return { ...diagnosis, kind: 'refused', failure: { ...diagnosis.failure, message } };
    }
    const isFinal = diagnosis.kind === 'transient' && headers?.get('x-should-retry') === 'false';
    // An error with no status came in the middle of a stream, after some of the reply.
    const mayHaveArrived = status === undefined;
    return {
      ...diagnosis,
      kind: isFinal ? 'rejected' : diagnosis.kind,
      ...retryAfter(headers),
      headers,
      mayHaveArrived,
    };
  }

  const message = withoutKeys(messageOf(rootCause(error)));
  const isSetup = error instanceof SetupFailure || error instanceof CredentialsError || isAwsCredentialsError(error);
  return {
    kind: isSetup ? 'refused' : 'transient',
    failure: { status: null, type: isSetup ? 'setup_error' : 'connection_error', message },
    mayHaveArrived: !isSetup && !NEVER_CONNECTED.test(message),
  };
}

/** Errors in a stream or a batch have a type and no status; Bedrock's have a status and no type. */
export function diagnoseFailure(failure: CallFailure, errorCode?: string | null): Diagnosis {
  const status = failure.status ?? statusOfType(failure.type) ?? 500;
  const kind = kindOf(status, `${failure.message} ${errorCode}`);
  return { kind, failure: { ...failure, message: withoutKeys(failure.message) }, mayHaveArrived: false };
}

export function describeFailure({ status, type, message }: CallFailure): string {
  return status === null ? `${type}: ${message}` : `${status} ${type}: ${message}`;
}

export function explainRefusal(failure: CallFailure, what: string): string {
  if (failure.type === 'setup_error') return failure.message;
  const status = failure.status ?? statusOfType(failure.type) ?? 0;
  const advice = status >= 300 && status < 400 ? 'Redirects are not followed: set the final URL.' : ADVICE[status];
  return `The API refused ${what} (${describeFailure(failure)}). ${advice ?? ''}`.trim();
}

function kindOf(status: number, text: string): Diagnosis['kind'] {
  if (status < 400 || (status >= 401 && status <= 404)) return 'refused';
  if (status === 400 && UNKNOWN_BEDROCK_MODEL.test(text)) return 'refused';
  if ((status === 400 || status === 429) && OUT_OF_MONEY.test(text)) return 'refused';
  if (status === 429) return 'throttled';
  return status === 408 || status === 409 || status >= 500 ? 'transient' : 'rejected';
}

function retryAfter(headers: Headers | undefined): { retryAfterMs?: number } {
  const written = headers?.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number.parseFloat(written) * 1000,
    Date.parse(written) - Date.now(),
  ];
  return { retryAfterMs: readings.find((ms) => ms >= 0) };
}

function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

function isAwsCredentialsError(error: unknown): boolean {
  return error instanceof Error && (error.name === 'CredentialsProviderError' || isAwsCredentialsError(error.cause));
}
