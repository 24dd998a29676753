import { z } from 'zod';

const oneOrMany = z.union([z.string(), z.array(z.string())]);

const scriptedReplySchema = z.strictObject({
  model: oneOrMany.optional().describe('Answers only a model whose id contains one of these.'),
  contains: oneOrMany.optional().describe('Answers only a request whose text holds all of these.'),
  lacks: oneOrMany.optional().describe('Answers only a request whose text holds none of these.'),
  reply: z.json().describe('The text of the reply; anything but a string is sent as JSON.'),
  stop_reason: z.string().optional(),
  usage: z.strictObject({ input_tokens: z.int().nonnegative(), output_tokens: z.int().nonnegative() }).optional(),
});

/** Replies for `--simulate`. The first entry that matches a request answers it. */
export const scriptSchema = z.array(scriptedReplySchema);

export type Script = z.infer<typeof scriptSchema>;
