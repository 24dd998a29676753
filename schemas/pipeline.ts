import { z } from 'zod';
import { priceSchema } from './price.ts';
import { scriptSchema } from './simulation.ts';

export const jsonObjectSchema = z.record(z.string(), z.json());

const name = z.string().min(1);
const names = z.union([name, z.array(name).min(1)]);
const fileReference = z.string().startsWith('file://');
const positiveInteger = z.int().positive();
const RATE_ADVICE = 'Write a rate from 0 to 1: 0.9 means 90%.';
const rate = z
  .number({ error: ({ input }) => (String(input).endsWith('%') ? RATE_ADVICE : undefined) })
  .min(0, RATE_ADVICE)
  .max(1, RATE_ADVICE);

export const messagesSchema = z
  .array(
    z.strictObject({
      role: z.enum(['system', 'user', 'assistant']),
      content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]),
    }),
  )
  .min(1);

export const effortSchema = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);

const thinkingSchema = z.union([
  z.enum(['adaptive', 'disabled', 'between_tools']),
  z.looseObject({ type: z.string(), budget_tokens: positiveInteger.optional() }),
]);

const dropped = z.number().optional().describe('Dropped with a warning, since the API refuses it.');

/** What shapes a request. Under `generate` it applies to every model, and on a model to that one. */
export const settingsSchema = z.strictObject({
  system: z.string().optional().describe('The system prompt: text or file://x.txt.'),
  max_tokens: positiveInteger.optional().describe('The longest reply, thinking included.'),
  effort: effortSchema.optional(),
  thinking: thinkingSchema.optional(),
  tools: z
    .union([fileReference, z.array(z.union([fileReference, jsonObjectSchema]))])
    .optional()
    .describe('Offered to the model and never run: its calls, as JSON, are the output.'),
  tool_choice: z.union([z.enum(['auto', 'any', 'none']), z.looseObject({ type: z.string() })]).optional(),
  output_schema: z.union([fileReference, jsonObjectSchema]).optional().describe('A JSON Schema for the reply.'),
  stop_sequences: z.array(name).optional(),
  betas: z.array(name).optional().describe('Beta features, sent in the anthropic-beta header.'),
  cache_control: jsonObjectSchema.optional(),
  service_tier: z.enum(['auto', 'standard_only']).optional(),
  metadata: jsonObjectSchema.optional(),
  temperature: dropped,
  top_p: dropped,
  top_k: dropped,
});

export type Settings = z.infer<typeof settingsSchema>;

const transform = name.optional().describe('Changes the output before grading: JavaScript, or file://x.py:fn.');
const modelId = name.describe("A Claude id, bedrock:ID, or file://app.ts for an application's own function.");

const modelSchema = settingsSchema.extend({
  id: modelId,
  label: name.optional().describe('Its name in reports.'),
  region: name.optional().describe('The AWS region of a Bedrock model.'),
  config: jsonObjectSchema.optional().describe('Passed to an application.'),
  transform,
});

const generateSchema = settingsSchema.extend({
  prompts: z
    .record(name, z.union([name, messagesSchema]), 'Give each prompt a name, as in `basic: "Summarize {{article}}"`.')
    .describe('By name: text, a list of messages, file://x.txt or file://x.py:fn.'),
  models: z.union([modelId, z.array(z.union([modelId, modelSchema])).min(1)]).optional(),
  repeats: positiveInteger.optional().describe('How often each candidate answers each case.'),
  transform,
});

const datasetSchema = z
  .strictObject({
    file: names
      .optional()
      .describe('CSV, TSV, JSON, JSONL, YAML, xlsx or Parquet, a glob, or a hook that makes cases.'),
    cases: z.array(jsonObjectSchema).optional().describe('Flat records, written in place.'),
  })
  .refine(({ file, cases }) => file ?? cases, 'Give it `file` or `cases`.');

const smokeSchema = z.strictObject({
  cases: z
    .union([positiveInteger, z.array(z.union([name, z.number()])).min(1)])
    .optional()
    .describe('How many cases, or their ids.'),
  min_pass_rate: rate.optional().describe('Every candidate must reach it.'),
  prompts: names.optional(),
  models: names.optional(),
});

const monitorSettingsSchema = z.strictObject({
  traffic: name.optional().describe("A day's log, such as logs/{date}.jsonl."),
  sample_rate: rate.positive().optional().describe('The share of the traffic to grade.'),
  min_cases: positiveInteger.optional().describe('The smallest sample, where the traffic allows.'),
  max_cases: positiveInteger.optional().describe('The largest sample.'),
  nights: positiveInteger.min(7).optional().describe('How many recent nights make the baseline.'),
  min_pass_rate: rate.optional().describe('Alerts below this, whatever the baseline.'),
  webhook: name.optional().describe('Where to post an alert: a URL, or $NAME for one in the environment.'),
  group_by: names.optional().describe('Columns that name the kinds of traffic. By default, those under `aggregate`.'),
});

export type MonitorSettings = Omit<z.infer<typeof monitorSettingsSchema>, 'group_by'>;

/** A pipeline file. Each grader brings its own schema, so the shape of one is the caller's to give. */
export function pipelineSchemaWith<Grader extends z.ZodType>(grader: Grader) {
  const graders = z.array(grader).optional();
  return z.strictObject({
    $schema: z.string().optional(),
    name: name.optional().describe("By default, the file's name."),
    description: z.string().nullish(),
    dataset: z.union([name, datasetSchema]).optional(),
    generate: generateSchema.optional().describe("Without it, the dataset's `output` column is graded as it stands."),
    grade: graders.describe('Graders for every case.'),
    aggregate: z
      .strictObject({ group_by: names.optional().describe('Columns that name the kinds of case.') })
      .optional(),
    select: z
      .strictObject({ min_pass_rate: rate.optional().describe('The cheapest per success at or above it wins.') })
      .optional(),
    smoke: smokeSchema.optional().describe('What --smoke runs.'),
    monitor: monitorSettingsSchema
      .extend({ grade: graders.describe('Graders that need no expected answer.') })
      .optional(),
    prices: z.record(name, priceSchema).optional().describe('USD per million tokens, by model id.'),
    simulate: z.union([fileReference, scriptSchema]).optional().describe('Scripted replies for --simulate.'),
  });
}

export const pipelineSchema = pipelineSchemaWith(z.unknown());

export type Pipeline = z.infer<typeof pipelineSchema>;
