import { BEDROCK_PREFIX } from './models.ts';

const OTHER_VENDORS = /^(?:gpt-|o\d|gemini|llama|mistral|grok|deepseek)/i;

/** A model as evalpipe spells it, from any spelling that promptfoo has for it. Undefined for another vendor. */
export function claudeIdOf(written: string): string | undefined {
  const onBedrock = written.match(/^bedrock:(?:converse:)?(.+)$/)?.[1];
  // An ARN may name an inference profile, which does not say whose model is behind it.
  if (onBedrock) return /anthropic|claude|^arn:/.test(onBedrock) ? BEDROCK_PREFIX + onBedrock : undefined;
  const id = written.match(/^(?:anthropic:(?:messages:)?)?([^:\s]+)$/)?.[1];
  return id && !OTHER_VENDORS.test(id) ? id : undefined;
}
