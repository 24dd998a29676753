import { expect } from 'vitest';
import { browserTest, openTab, settled, soon, textOf } from './browser.ts';
import { exported, ranOnce, serve } from './support.ts';

const MARKUP = '</script><img src=x onerror="window.ran=1" class=planted>';
const OUTPUTS = [
  MARKUP,
  '<!--<script>window.ran=1</script>',
  '<svg onload=window.ran=1 class=planted></svg><style>body{display:none}</style>',
  '<a href="javascript:window.ran=1" class=planted>x</a> [y](javascript:window.ran=1) $& $` {{x}}',
];
const LONG = `${'long '.repeat(8000)}the end`;

const ran = ranOnce({
  name: MARKUP,
  description: MARKUP,
  dataset: {
    cases: [
      ...OUTPUTS.map((text, at) => ({ id: `${MARKUP}#?&/%${at}`, text, kind: MARKUP })),
      { id: 'controls', text: 'pass\u202eliaf\u001b[2J', kind: "'; DROP TABLE cells; --\u202e" },
      { id: '__proto__', text: LONG, kind: 'constructor' },
    ],
  },
  generate: {
    prompts: { [MARKUP]: '{{text}}', other: 'ok {{text}}' },
    models: [{ id: 'echo', label: MARKUP }],
  },
  grade: [{ type: 'starts-with', name: MARKUP, value: 'ok' }],
  aggregate: { group_by: ['kind'] },
  select: { min_pass_rate: 0.9 },
});

const places = {
  'the viewer': async (copy) => (await serve(copy)).url,
  'the HTML report': exported,
};

for (const [place, open] of Object.entries(places)) {
  browserTest(`markup in an output, an id or a name stays text in ${place}`, async () => {
    const copy = ran();
    const home = await open(copy);
    // With the policy off, only the page's own care stands between the text and the browser.
    const page = await openTab(home, { bypassCSP: true });
    const expectInert = async () => {
      await settled(page);
      const shown = await page.locator('main').innerText();
      expect(shown).toContain(MARKUP);
      expect(shown).not.toContain('\u202e');
      expect(await page.evaluate(() => [window.ran, document.querySelector('.planted')])).toEqual([undefined, null]);
    };
    await expectInert();
    for (const view of ['decision', 'failures', 'compare', 'grid']) {
      await page.goto(`${home}#/runs/${copy.runId}/${view}`);
      await expectInert();
    }

    await page.locator('a.cell').first().click();
    for (const text of [...OUTPUTS, 'pass\\u202eliaf\\u001b[2J']) {
      await soon(() => page.getByLabel('Output').locator('pre').textContent()).toBe(text);
      await expectInert();
      await page.getByRole('button', { name: 'Next' }).click();
    }
    await textOf(page.getByLabel('Output')).toContain('The first 20,000 of 40,007 characters.');
  });

  browserTest(`${place} refuses to run a script that is not its own`, async () => {
    const page = await openTab(await open(ran()));
    await settled(page);
    page.removeAllListeners('console');
    await expect(page.addScriptTag({ content: 'window.ran = 1' })).rejects.toThrow(/Trusted|Content Security/);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  });
}

browserTest('a long output is cut short until all of it is asked for', async () => {
  const copy = ran();
  const page = await openTab(`${(await serve(copy, copy.runId)).url}/grid?case=__proto__&of=0`);
  await page.getByLabel('Output').getByRole('link', { name: 'Show all' }).click();
  await soon(() => page.getByLabel('Output').locator('pre').textContent()).toBe(LONG);
});
