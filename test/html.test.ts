import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Project } from './support/project.ts';
import { LOGIN, PLACEBO, PLAIN, SKIPPED, SOUND } from './support/suites.ts';
import { program } from './support/toolchains.ts';

const CHROMIUM = program('chromium');

describe.skipIf(!CHROMIUM)('the HTML report', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());

  /** Opens the project's report. The test fails on any console error or request. */
  async function open(project: Project, colorScheme: 'light' | 'dark' = 'light') {
    expect((await project.cli('report')).code).toBe(0);
    const url = pathToFileURL(project.path('reports/methodatlas/methodatlas.html')).href;
    const page = await browser.newPage({ colorScheme });
    const faults: string[] = [];
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('request', (request) => request.url() !== url && faults.push(request.url()));
    onTestFinished(() => expect(faults).toEqual([]));
    await page.goto(url);
    return page;
  }
  const listed = (page: Page) => page.locator('#tests tbody button').allTextContents();
  const login = () => new Project({ 'login.test.js': LOGIN });

  it('filters, searches and sorts', async () => {
    const page = await open(login());
    expect(await listed(page)).toEqual([PLACEBO, SKIPPED, SOUND]);
    await page.getByLabel('Show').selectOption('Other tests');
    expect(await listed(page)).toEqual([PLAIN]);
    await page.getByLabel('Show').selectOption('All tests');
    await page.getByLabel('Search').fill('REJECTS login');
    expect(await listed(page)).toEqual([SKIPPED, SOUND]);
    await page.getByRole('button', { name: 'Test', exact: true }).click();
    expect(await listed(page)).toEqual([SOUND, SKIPPED]);
    await page.locator('#priority').selectOption('high');
    expect(await listed(page)).toEqual([SKIPPED]);
  });

  it('opens a test by keyboard, with its checks marked and an override that works', async () => {
    const project = login();
    const page = await open(project);
    await page.locator('#tests').getByRole('button', { name: PLACEBO }).press('Enter');
    const dialog = page.getByRole('dialog');
    expect(await dialog.locator('.line.interaction').textContent()).toContain('toHaveBeenCalled');
    expect(await dialog.textContent()).toContain('The built-in classifier');
    const snippet = (await dialog.locator('pre').textContent())!;
    await page.keyboard.press('Escape');
    expect(await dialog.count()).toBe(0);

    project.write({ '.methodatlas-overrides.yaml': `overrides:\n${snippet.replace('# accept', 'accept')}` });
    expect(await project.findings()).toContain('security-test/placebo login.test.js:6 accepted');
  });

  it.each(['light', 'dark'] as const)('has no axe violation in %s', async (scheme) => {
    const project = login().write({
      'broken.test.js': 'it(',
      '.methodatlas-overrides.yaml': `overrides:\n- { fqcn: login, method: "${SKIPPED}", accept: [skipped] }`,
    });
    const page = await open(project, scheme);
    await page.evaluate(axe.source);
    const violations = () =>
      page.evaluate('axe.run().then((run) => run.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`))');
    expect(await violations()).toEqual([]);
    await page.locator('#tests').getByRole('button', { name: PLACEBO }).click();
    expect(await violations()).toEqual([]);
  });

  it('keeps titles and source text', async () => {
    const markup = '</script><img src=x onerror=alert(1)><!--';
    const page = await open(login().edit('login.test.js', 'admin role', `admin role ${markup}`));
    await page.locator('#tests').getByRole('button', { name: markup }).click();
    expect(await page.locator('.source').textContent()).toContain(markup);
    expect(await page.locator('img').count()).toBe(0);
  });

  it('shows a long inventory a part at a time', async () => {
    const page = await open(new Project({ 'login.test.js': LOGIN.repeat(30) }));
    expect(await page.getByRole('status').textContent()).toBe('90 of 120 tests match. The first 50 are shown.');
    await page.getByRole('button', { name: 'Show more' }).click();
    expect(await listed(page)).toHaveLength(90);
  });
});
