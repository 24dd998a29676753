import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM } from './chromium.ts';

let launching: Promise<Browser> | undefined;
afterAll(async () => (await launching)?.close());

export const browserTest = test.skipIf(!CHROMIUM);

/**
 * A tab that is closed with the test, which fails if the page threw or broke its own content security policy.
 * `requested` lists every address that it asked for.
 */
export async function openTab(url, options = {}) {
  launching ??= chromium.launch({ executablePath: CHROMIUM });
  const context = await (await launching).newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  const [faults, requested] = [[], []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => requested.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return Object.assign(page, { requested });
}

/** Like `expect`, but for what a page will soon show. */
export const soon = (read) => expect.poll(read, { timeout: 30_000 });

export const textOf = (locator) => soon(() => locator.innerText());

export const shownCases = (page) => soon(() => page.locator('.grid tbody th b').allInnerTexts());

/** Waits until the view has nothing left to fetch or draw. */
export async function settled(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  await page.waitForFunction(() => document.querySelector('h1, .empty') && !document.querySelector('[aria-busy=true]'));
}
