import { z } from 'zod';

const usdPerMillionTokens = z.number().nonnegative();

/** Cache rates that are left out follow from `input` by the API's usual multipliers. */
export const priceSchema = z.strictObject({
  input: usdPerMillionTokens,
  output: usdPerMillionTokens,
  cache_write_5m: usdPerMillionTokens.optional(),
  cache_write_1h: usdPerMillionTokens.optional(),
  cache_read: usdPerMillionTokens.optional(),
});

export type Price = z.infer<typeof priceSchema>;

export type Prices = Record<string, Price>;

export type Tier = 'standard' | 'batch';
