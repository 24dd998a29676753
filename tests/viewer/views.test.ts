import { expect, test } from 'vitest';
import { percent, usd } from '../../lib/format.ts';
import { saveNight } from '../../lib/monitor/nights.ts';
import { openStore } from '../../lib/store/open.ts';
import { describeRepeats } from '../../viewer/parts/repeats.ts';
import { pipelineOf, project, simulator } from '../support/cli.ts';
import { browserTest, openTab, settled, shownCases, soon, textOf } from './browser.ts';
import { exported, idsOf, quiz, ranOnce, serve } from './support.ts';

const ran = ranOnce(quiz());

const tabOf = async (path, options) => {
  const copy = ran();
  const { url } = await serve(copy, copy.runId);
  return { ...copy, page: await openTab(`${url}/${path}`, options) };
};

browserTest("a run opens on the decision, with the command line's words and figures", async () => {
  const copy = ran();
  const page = await openTab((await serve(copy)).url);
  await page.getByRole('link', { name: copy.runId }).click();

  await soon(() => page.getByLabel('The decision').textContent()).toContain(copy.summary.decision);
  await textOf(page.locator('.heading')).toContain('Simulated: no model was called');
  for (const [at, candidate] of copy.summary.candidates.entries()) {
    const row = await page.locator('.candidates tbody tr').nth(at).innerText();
    for (const text of [percent(candidate.pass_rate), usd(candidate.cost_per_success_usd), candidate.why])
      expect(row).toContain(text);
  }
  await soon(() => page.getByRole('img', { name: 'Pass rate against cost' }).textContent()).toMatch(/90% bar.*winner/);
  const marks = page.getByRole('row', { name: /^quality\.sense/ }).getByRole('img');
  await soon(() => marks.evaluateAll((charts) => charts.map((chart) => chart.ariaLabel))).toEqual([
    '7 results at 2, 23 results at 5',
    '1 result at 2, 29 results at 5',
  ]);
});

browserTest('a cell of the heat map opens the very cases that it counts', async () => {
  const { page } = await tabOf('failures');
  const cells = [
    ['7 of 10', idsOf(20, 21, 22, 23, 24, 25, 26)],
    ['1 of 10', idsOf(27)],
    ['1 of 20', idsOf(3)],
  ];
  for (const [counted, ids] of cells) {
    await page.locator('.heat').getByRole('link', { name: counted }).click();
    await shownCases(page).toEqual(ids);
    await page.goBack();
  }
});

browserTest('the grid pages and filters, and its address brings back the same view', async () => {
  const { page } = await tabOf('grid');
  await page.getByRole('button', { name: 'Next' }).click();
  await shownCases(page).toEqual(idsOf(25, 26, 27, 28, 29));
  await page.getByLabel('Candidates disagree').check();
  await shownCases(page).toEqual(idsOf(3, 5, 20, 21, 22, 23, 24, 25, 26, 27));
  await page.getByLabel('Kind', { exact: true }).selectOption('level: easy');
  await shownCases(page).toEqual(idsOf(3, 5));
  await page.getByLabel('Grader', { exact: true }).selectOption('polite');
  await shownCases(page).toEqual(idsOf(3));
  await page.reload();
  await shownCases(page).toEqual(idsOf(3));

  await page.getByRole('searchbox').fill('no such words');
  await textOf(page.locator('.empty')).toContain('No case matches');
  await page.getByRole('link', { name: 'Clear the filters' }).click();
  await soon(() => page.getByRole('searchbox').inputValue()).toBe('');
  await page.getByRole('searchbox').pressSequentially('QUITE wrong (');
  await shownCases(page).toEqual(idsOf(5));
});

test.each([
  [['pass', 'fail', 'pass'], '2 of 3 pass'],
  [['pass', 'error', 'pass'], '2 of 2 pass, 1 error'],
  [['ungraded', 'ungraded'], ''],
  [['skipped', 'skipped'], ''],
])('a cell whose repeats are %j says %j', (statuses, expected) => {
  expect(describeRepeats(statuses.map((status) => ({ status })))).toBe(expected);
});

browserTest('a result can be reached, read and labelled by keyboard, and calibrate uses the label', async () => {
  const { page, json } = await tabOf('grid?status=fail');
  await page.locator('a.cell').first().focus();
  for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);

  const panel = page.getByRole('dialog', { name: 'Case c5' });
  await textOf(panel.getByLabel('Output')).toContain('Quite wrong (100%_Écru.*)');
  expect(await panel.getByLabel('Prompt sent').locator('pre:visible').allInnerTexts()).toEqual([
    'Be brief.',
    'Careful <q5>',
  ]);
  expect(await panel.getByLabel('Grades').innerText()).toMatch(/correct.*fail.*quality.*2 of 5.*It misses the point/s);
  expect(await panel.locator('.facts').innerText()).toMatch(/Cost\s\$0\.0.*Tokens in\s\d+.*Latency\s[\d.]+ m?s/s);

  await panel.getByLabel('Note').fill('Off by a mile');
  for (const key of ['Shift+Tab', 'Enter']) await page.keyboard.press(key);
  await panel.getByRole('button', { name: 'Fail', pressed: true }).waitFor();
  expect((await json('calibrate')).data.labelled).toBe(1);

  await page.keyboard.press('Escape');
  await panel.waitFor({ state: 'detached' });
  await page.keyboard.press('Enter');
  await soon(() => panel.getByLabel('Note').inputValue()).toBe('Off by a mile');
  await panel.getByRole('button', { name: 'Fail', pressed: true }).click();
  await textOf(panel.getByRole('status')).toContain('taken back');
  await panel.getByRole('button', { name: 'Next' }).click();
  await page.getByRole('dialog', { name: 'Case c20' }).waitFor();
});

browserTest('two candidates, or two runs, are compared with their outputs side by side', async () => {
  const { page, json, write, runId, ...copy } = await tabOf('compare');
  await shownCases(page).toEqual(idsOf(5));
  await textOf(page.locator('.grid tbody tr')).toMatch(/pass.*right.*fail.*Quite wrong/s);
  await textOf(page.getByLabel('The conclusion')).toMatch(/interval of the change\s+\+[\d.]+ to \+[\d.]+ points/);
  await textOf(page.locator('.diff')).toMatch(/-Plain <\{\{question}}>\s+\+Careful/);
  await page.getByRole('link', { name: '9 fixed' }).click();
  await shownCases(page).toEqual(idsOf(3, 20, 21, 22, 23, 24, 25, 26, 27));

  write({ 'p.yaml': quiz({ simulate: [...quiz().simulate.slice(0, 2), { reply: 'right again' }] }) });
  const later = (await json('start p.yaml --simulate')).data.run_id;
  const [expected] = (await json(`compare ${runId} ${later}`)).data.comparisons;
  await page.getByRole('link', { name: 'Runs' }).click();
  await page.getByRole('img', { name: 'Pass rate by run: 96.6%, 100%' }).waitFor();
  await page.getByRole('link', { name: later }).click();
  await page.getByRole('link', { name: 'Compare' }).click();
  await page.getByLabel('A is from').selectOption(runId);
  const report = await openTab(`${await exported(copy, `--baseline ${runId}`)}#/runs/${later}/compare`);
  for (const tab of [page, report]) {
    await textOf(tab.getByLabel('The conclusion')).toContain(expected.conclusion);
    await shownCases(tab).toEqual(expected.fixed);
    await tab.locator('a.cell').first().click();
    await textOf(tab.getByRole('dialog').getByLabel('Output')).toContain('right, you fool');
  }
});

browserTest('drift shows the nights, the band and what fell on an alert', async () => {
  const copy = ran();
  const store = await openStore(`${copy.folder}/.evalpipe`);
  const sample = { records: 100, skipped: 0, problems: [], drawn: 100, sampled: 100, errors: 0 };
  const about = { pipeline: 'quiz', simulated: true, rubric: 'r', window: 14, min_pass_rate: null, run_id: copy.runId };
  for (const [day, passed] of [95, 94, 96, 95, 93, 96, 95, 94, 70].entries()) {
    const counts = { passed, failed: 100 - passed };
    const kinds = [{ column: 'level', value: 'hard', ...counts }];
    await saveNight(store, { ...about, ...sample, ...counts, kinds, date: `2027-01-0${day + 1}` });
  }
  const page = await openTab(`${(await serve(copy)).url}#/drift`);
  await page.getByRole('img', { name: '9 nights, with 1 alert' }).locator('[aria-label=area] path').waitFor();
  await textOf(page.getByRole('row', { name: '2027-01-09' })).toMatch(
    /alert\s+70%\s+\d+.*level: hard 70% usually 94.7%/s,
  );
  await page.getByRole('link', { name: '2027-01-09' }).click();
  await page.getByText('Where it fails').waitFor();
});

browserTest('a run appears when it starts, links to Temporal, and fills in without a reload', async () => {
  let isHeld = true;
  const api = await simulator({
    reply: () => 'ok',
    fault: (_, text) =>
      isHeld && text.includes('<q59>') ? { status: 429, headers: { 'retry-after': '1' } } : undefined,
  });
  const live = project({ 'p.yaml': pipelineOf(60, { select: { min_pass_rate: 0.9 } }) }, api.env);
  const page = await openTab((await serve(live)).url);
  await textOf(page.locator('.empty')).toContain('evalpipe start FILE');

  const { ended } = live.launch('start p.yaml');
  await soon(() => page.getByRole('link', { name: 'Open in Temporal' }).getAttribute('href')).toMatch(
    /workflows\/\d{8}-/,
  );
  await page.locator('tbody th a').click();
  await page.getByRole('link', { name: 'Grid' }).click();
  await textOf(page.locator('.heading')).toMatch(/running.*[1-5]\d of 60/s);
  await textOf(page.getByRole('status')).toMatch(/^[1-5]\d cases/);

  isHeld = false;
  expect((await ended).code).toBe(0);
  await textOf(page.getByRole('status')).toBe('60 cases');
  await textOf(page.locator('.heading')).toContain('bar met');
  expect(await page.locator('.heading').innerText()).not.toContain('Simulated');
});

browserTest('every view fits a narrow window, in the dark', async () => {
  const { page } = await tabOf('decision', { viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
  const [home, run] = [page.url().split('#')[0], page.url().replace(/decision$/, '')];
  for (const url of [home, ...['decision', 'failures', 'grid', 'compare', 'grid?case=c5'].map((path) => run + path)]) {
    await page.goto(url);
    await settled(page);
    const widths = await page.evaluate(() =>
      [...document.querySelectorAll('html, dialog')].map((box) => box.scrollWidth),
    );
    expect(Math.max(...widths), url).toBeLessThanOrEqual(360);
  }
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(15, 17, 21)');
});

browserTest('a missing run, or a server that has stopped, is explained', async () => {
  const copy = ran();
  const { url, child, ended } = await serve(copy);
  const page = await openTab(`${url}#/runs/gone`);
  await textOf(page.getByRole('alert')).toContain('There is no run "gone"');
  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
  await page.getByRole('button', { name: 'Try again' }).click();
  await textOf(page.getByRole('alert')).toContain('Start it again with evalpipe view');
});

browserTest('the HTML report has the same views, and asks for nothing but itself', async () => {
  const copy = ran();
  const url = await exported(copy);
  const page = await openTab(url, { offline: true });
  await soon(() => page.getByLabel('The decision').textContent()).toContain(copy.summary.decision);
  await page.getByRole('link', { name: 'Failures' }).click();
  await page.locator('.heat').getByRole('link', { name: '1 of 20' }).click();
  await page.locator('a.cell').first().click();
  await textOf(page.getByLabel('Prompt sent')).toContain('Plain <q3>');
  expect(await page.getByLabel('Your label').count()).toBe(0);
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Compare' }).click();
  await shownCases(page).toEqual(idsOf(5));
  expect(page.requested).toEqual([url]);
});
