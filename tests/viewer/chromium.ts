import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export const CHROMIUM = process.env.CHROMIUM || NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

/** Vitest runs this once, before any test. */
export function setup() {
  if (!CHROMIUM) console.warn('Skipping the browser tests: install Chromium, or set CHROMIUM to its path.');
}
