import type Anthropic from '@anthropic-ai/sdk';

/** A Messages API request. `model` is a Claude id or `bedrock:ID`. */
export type MessageRequest = Anthropic.MessageCreateParamsNonStreaming & { betas?: string[] };

/** Everything in a request but the model and the conversation, spelled as the API spells it. */
export type RequestParams = Partial<Omit<MessageRequest, 'model' | 'messages' | 'stream'>>;

export type Message = Anthropic.Message;

export type Usage = Anthropic.Usage;

export type Attachment = Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam;
