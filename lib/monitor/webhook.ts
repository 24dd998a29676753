import { unescape as percentDecode } from 'node:querystring';
import type { Delivery, Night } from '../../schemas/night.ts';
import type { MonitorSettings } from '../../schemas/pipeline.ts';
import { fetchOnlyFrom } from '../claude/transport.ts';
import { InputError } from '../errors.ts';
import { readConfigFile } from '../pipeline/config-file.ts';
import { checkPipeline } from '../pipeline/native.ts';
import { describeKind, headlineOf } from './describe.ts';

const TIMEOUT_MS = 10_000;

/** The pipeline's `webhook`, which is a URL or `$NAME` for one in the environment, or else `EVALPIPE_WEBHOOK`. */
export function webhookOf({ webhook }: Pick<MonitorSettings, 'webhook'>): URL | undefined {
  const variable = webhookVariable(webhook);
  const written = variable ? process.env[variable] : webhook;
  if (!written && !webhook) return undefined;
  if (!written) throw new InputError(`\`monitor.webhook\` names ${variable}, which is not set. Set it to the URL.`);
  if (/^https?:\/\//i.test(written) && URL.canParse(written)) return new URL(written);
  throw new InputError(`${variable ?? '`monitor.webhook`'} is not a URL. Give one that starts with https://.`);
}

/** Undefined where the pipeline holds the URL itself. */
export function webhookVariable(webhook?: string): string | undefined {
  return webhook ? /^\$\{?(\w+)\}?$/.exec(webhook)?.[1] : 'EVALPIPE_WEBHOOK';
}

export async function readWebhook(file: string): Promise<URL | undefined> {
  return webhookOf(checkPipeline(await readConfigFile(file)).value.monitor ?? {});
}

/** `text` is what chat services show. The rest is the night, as `monitor --json` prints it, with no input or output in it. */
export async function postNight(url: URL, night: Night): Promise<Delivery> {
  const lines = [`${night.simulated ? '(Simulated) ' : ''}${night.pipeline}, ${night.date}. ${headlineOf(night)}`];
  // A kind is named by the traffic, and must not mention anyone or make a link in a chat.
  const inert = (text: string): string => text.replace(/[^\p{L}\p{N} _-]/gu, '_');
  lines.push(...night.fell.map((kind) => describeKind({ ...kind, value: inert(kind.value) })));
  const user = url.username && Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
  try {
    const response = await fetchOnlyFrom(url.href)(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(user && { authorization: `Basic ${user}` }) },
      body: JSON.stringify({ text: lines.join('\n'), ...night, problems: undefined }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (response.ok) return { problem: null, isFinal: true };
    return { problem: `it answered ${response.status}`, isFinal: response.status < 500 && response.status !== 429 };
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    return { problem: `it could not be reached (${typeof code === 'string' ? code : name})`, isFinal: false };
  }
}
