import stringWidth from 'string-width';
import { expect } from 'vitest';

/** A pipeline that grades the outputs written in its cases, and so calls no model. */
export const given = (cases, more = {}) => ({
  name: 'given',
  dataset: { cases },
  grade: [{ type: 'equals', value: 'ok' }],
  ...more,
});

export function expectFitsTerminal(text) {
  expect(text.split('\n').filter((line) => stringWidth(line) > 80)).toEqual([]);
  expect(text).not.toContain('\u001b');
}

/** On one line, so that a sentence is found wherever it was wrapped. */
export const unwrapped = (text) => text.replace(/\s+/g, ' ');
