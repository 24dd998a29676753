import Anthropic from '@anthropic-ai/sdk';
import type { Message } from '../../schemas/messages.ts';
import type { Question } from './ask.ts';
import { type Credentials, hasKey, NO_KEY, readCredentials, setting } from './credentials.ts';
import { SetupFailure } from './failures.ts';
import { isOnBedrock } from './models.ts';
import { outgoing } from './outgoing.ts';
import { fetchOnlyFrom } from './transport.ts';

/** Above this the SDK holds that a reply may take too long for one HTTP response. */
const MOST_UNSTREAMED_TOKENS = 21_333;

/** Retries are the call path's, which knows about budgets and outages. */
const CLIENT_OPTIONS = { maxRetries: 0, timeout: 15 * 60_000, openTelemetry: false } as const;

type Messages = Pick<Anthropic['messages'], 'create' | 'stream'>;

export interface Simulation {
  url: string;
  /** Stands for the address in a reply's key, since the port changes from run to run. */
  name: string;
}

/** The SDK clients for the Claude API and for each Bedrock region, or for the simulator in their place. */
export class Endpoints {
  private readonly credentials: Credentials;
  private directClient: Anthropic | undefined;
  private readonly bedrockByRegion = new Map<string, Promise<Messages>>();

  constructor(private readonly simulation?: Simulation) {
    this.credentials = simulation
      ? { baseUrl: simulation.url, apiKey: 'simulated', authToken: undefined }
      : readCredentials();
  }

  /** Replies are reused only from the endpoint that gave them. */
  nameFor({ request, region }: Question): string {
    if (this.simulation) return this.simulation.name;
    return isOnBedrock(request.model) ? bedrockUrl(regionOr(region)) : this.credentials.baseUrl;
  }

  get direct(): Anthropic {
    if (!hasKey(this.credentials)) throw new SetupFailure(NO_KEY);
    const { baseUrl, apiKey, authToken } = this.credentials;
    this.directClient ??= new Anthropic({
      ...CLIENT_OPTIONS,
      ...(apiKey ? { apiKey } : { authToken }),
      baseURL: baseUrl,
      fetch: fetchOnlyFrom(baseUrl),
    });
    return this.directClient;
  }

  async send({ request, region }: Question): Promise<{ message: Message; headers: Headers }> {
    const messages = isOnBedrock(request.model) ? await this.bedrock(regionOr(region)) : this.direct.messages;
    const { body, headers } = outgoing(request);
    if (body.max_tokens > MOST_UNSTREAMED_TOKENS) {
      const stream = messages.stream(body, { headers });
      const message = await stream.finalMessage();
      return { message, headers: stream.response?.headers ?? new Headers() };
    }
    const { data, response } = await messages.create(body, { headers }).withResponse();
    if (!Array.isArray(data?.content))
      throw new Error(`${this.nameFor({ request, region })} answered with no message.`);
    return { message: data, headers: response.headers };
  }

  private bedrock(region: string): Promise<Messages> {
    const messages = this.bedrockByRegion.get(region) ?? this.connectToBedrock(region);
    this.bedrockByRegion.set(region, messages);
    return messages;
  }

  private async connectToBedrock(awsRegion: string): Promise<Messages> {
    const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
    const baseURL = this.simulation?.url ?? bedrockUrl(awsRegion);
    const key = this.simulation ? { apiKey: 'simulated' } : {};
    return new AnthropicBedrock({ ...CLIENT_OPTIONS, ...key, awsRegion, baseURL, fetch: fetchOnlyFrom(baseURL) })
      .messages;
  }
}

function regionOr(region: string | undefined): string {
  return region ?? setting('AWS_REGION') ?? setting('AWS_DEFAULT_REGION') ?? 'us-east-1';
}

function bedrockUrl(region: string): string {
  return setting('ANTHROPIC_BEDROCK_BASE_URL') ?? `https://bedrock-runtime.${region}.amazonaws.com`;
}
