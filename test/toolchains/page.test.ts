import { execFileSync } from 'node:child_process';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { BROWSERS, useBrowser } from '../support/browser.ts';
import { byMethod, Project } from '../support/project.ts';
import { javaClass, LOGIN, PLACEBO, PLAIN, SKIPPED, SOUND } from '../support/suites.ts';
import { program } from '../support/toolchains.ts';

const VIEWS = ['controls', 'overview', 'guards', 'findings', 'tests', 'review', 'decisions', 'scope'];
const MARKUP = '</script><img src=x onerror=alert(1)><!--';
const LONG = `@Test @DisplayName("A guest is turned away") void deniesAccessWithoutPermission() {
${'  prepareTheSystemUnderTestInSomeLongWindedWay(anArgument, anotherArgument);\n'.repeat(300)}  assertEquals(403, status());
  refused();
}
void refused() { assertTrue(wasRefused()); }`;
// The tag says "security" and the classifier does not, so these are for a person to settle.
const DOUBTFUL = `describe('sums @security', () => {
  it('adds: one', () => { expect(add(1, 1)).toBe(2); });
  it('adds: one', () => { expect(add(2, 1)).toBe(3); });
  it('divides', () => { expect(divide(4, 2)).toBe(2); });
  it('rounds', () => { expect(round(1.2)).toBe(1); });
});`;
const result = (title: string, body = '') => `<testcase classname="login.test.js" name="${title}">${body}</testcase>`;

async function reported() {
  const project = new Project({
    'a.test.js': DOUBTFUL,
    'login.test.js': `${LOGIN}it('shows ${MARKUP}', () => {});`,
    'LongTest.java': javaClass('LongTest', LONG),
    'methodatlas-controls.yaml': `frameworks: [asvs-5.0:L1]
controls:
  - { id: LOGIN-1, title: Strangers stay out, owner: platform, satisfies: [asvs-5.0:6.3.1], tests: [{ method: '* a wrong password' }] }`,
    '.methodatlas-overrides.yaml': `overrides:
  - { fqcn: login, method: "${SKIPPED}", accept: [skipped], by: Security team, ticket: SEC-1, justification: Comes back in May. }
`,
    'r.xml': `<testsuite>${result(SOUND)}${result(PLACEBO)}${result(PLAIN, '<failure/>')}</testsuite>`,
  });
  await project.findings('-results', 'r.xml');
  return project;
}

describe.each(BROWSERS.filter(({ path }) => path))('the page in $name', (browser) => {
  const open = useBrowser(browser);
  let project: Project;
  beforeAll(async () => {
    project = await reported();
  });

  it('opens with the matrix, and has a view for each question', async () => {
    const tab = await open(project);
    const shown = () => tab.text('.view:not([hidden])');
    expect(await shown()).toMatch(
      /2 of 71 applicable controls verified.*LOGIN-1.*Owner: platform.*Verified.*wrong password/s,
    );
    await tab.fill('Search the controls', 'ASVS 6.2 short');
    expect(await tab.text('#matrix tbody th')).toMatch(/^asvs-5.0:6.2.1 [^\n]*$/);
    await tab.follow('Overview');
    expect(await shown()).toContain('passed with real checks');
    await tab.follow('Placebo security test');
    expect(await shown()).toMatch(/1 open finding under.*What to do.*admin role/s);
    await tab.follow('Decisions');
    expect(await shown()).toMatch(/accepts skippedSecurity teamSEC-1Comes back in May.In force/);
    await tab.follow('Scope');
    expect(await shown()).toContain('r.xml');
  });

  it('keeps filters and the open test in the address', async () => {
    const tab = await open(project, '#tests');
    await tab.choose('show', 'all');
    await tab.choose('result', 'failed');
    expect(await tab.listed()).toEqual([PLAIN]);
    await tab.reload();
    expect([await tab.listed(), await tab.value('result')]).toEqual([[PLAIN], 'failed']);
    await tab.choose('result', 'weak');
    expect(await tab.text('#inventory tbody')).toContain('Passed, but weak');
    await tab.back();
    expect([await tab.listed(), await tab.value('result')]).toEqual([[PLAIN], 'failed']);

    await (await tab.find(PLAIN)).focus();
    await tab.navigate(() => tab.press('Enter'));
    expect(await (await open(project, await tab.hash())).text('dialog[open] h2')).toBe(PLAIN);
    await tab.press('Escape');
    await vi.waitFor(async () => expect(await tab.hash()).toBe('#/tests?show=all&result=failed'));
    expect(await tab.page.evaluate('document.activeElement.textContent')).toBe(PLAIN);
  });

  it('searches display names and the words of controls, and sorts', async () => {
    const tab = await open(project, '#tests?q=turned+away');
    expect(await tab.listed()).toEqual(['deniesAccessWithoutPermission']);
    await tab.go('#tests?q=strangers');
    expect(await tab.listed()).toEqual([SOUND]);
    await tab.go('#tests?q=rejects&show=nonsense');
    await (await tab.find('Test', 'th button')).click();
    expect([await tab.listed(), await tab.value('show')]).toEqual([[SOUND, SKIPPED], 'security']);
  });

  it("shows a test's priority, remedy and every check, and its text as text", async () => {
    const tab = await open(project, '#tests?show=all');
    await tab.follow(PLACEBO);
    expect(await tab.text('dialog')).toMatch(/critical.*What to do: If it is hollow/s);
    await tab.back();
    await tab.follow('deniesAccessWithoutPermission');
    expect(await tab.text('.line.outcome')).toMatch(/305.*assertEquals.*\n306.*refused.*in refused/);
    await tab.back();
    await tab.follow('divides');
    expect(await tab.text('.source')).toContain('divide(4, 2)');
    await tab.back();
    await tab.follow(MARKUP);
    expect([await tab.text('dialog h2'), await tab.texts('img')]).toEqual([`shows ${MARKUP}`, []]);
  });

  it('offers an override that works as pasted, for this test alone', async () => {
    const own = await reported();
    const tab = await open(own, '#tests?show=all');
    await tab.follow('adds: one');
    own.write({ '.methodatlas-overrides.yaml': own.read('.methodatlas-overrides.yaml') + (await tab.text('pre')) });
    await own.findings();
    expect(
      own
        .csv()
        .filter(({ method }) => method.includes('adds'))
        .map((row) => row.ai_security_relevant),
    ).toEqual(['true', 'false']);
  });

  it("links tests from a control's queue, where no key takes a verdict away", async () => {
    const own = await reported();
    const tab = await open(own, '#review?control=asvs-5.0:5.2.2&q=a.test.js');
    await tab.press('n', 'y');
    expect(await tab.text('.keys [role=status]')).toContain('2 of 4 decided; 2 decisions to download');
    await tab.go('#review?control=asvs-5.0:5.2.1&q=a.test.js');
    expect(await tab.text('.keys [role=status]')).toContain('0 of 4 decided');
  });

  it('takes decisions by key, keeps them, and hands them to the next report', async () => {
    const own = await reported();
    const tab = await open(own, '#review?q=a.test.js');
    await tab.fill('Your name', 'Security team');
    await tab.press('Enter', 'y', 'u', '3', 'j', 'k', 'w');
    await tab.page.keyboard.type('Only sums.');
    await tab.press('Enter', 'n');
    await tab.reload();
    expect(await tab.text('.keys [role=status]')).toContain('2 of 4 decided');
    expect(await tab.text('.source')).toContain('divide(4, 2)');
    await tab.press('N');
    expect(await tab.text('#view-review')).toContain('The queue is done');
    await tab.go('#review?queue=weak&q=admin');
    await tab.press('s', 'k', 'l');
    await tab.page.keyboard.type('8.2.1');
    await tab.press('Enter');
    await tab.click('Download decisions');
    await vi.waitFor(() => expect(own.read('methodatlas-decisions.yaml')).toContain('8.2.1'), 20_000);

    expect((await own.cli('review', '-import', 'methodatlas-decisions.yaml')).stderr).toContain('6 decisions added');
    expect((await own.findings('-results', 'r.xml')).join()).not.toMatch(/placebo|override/);
    expect(
      own
        .csv()
        .filter(({ file }) => file === 'a.test.js')
        .map((row) => `${row.classified_by} ${row.ai_tags}`),
    ).toEqual(['override security;crypto', 'override ', 'override ', 'override ']);
    expect(byMethod(own.csv(), 'controls')[PLACEBO]).toBe('asvs-5.0:8.2.1');
    expect(own.read('reports/methodatlas/methodatlas-controls.csv')).toContain('asvs-5.0:8.2.1,verified');
    expect(own.read('reports/methodatlas/methodatlas.md')).toMatch(
      /not a security test \| Security team \| \d{4}-.*Only sums/,
    );
    await tab.reload();
    expect(await tab.text('.keys [role=status]')).toContain('0 decisions to download');
  });

  it.each([
    [1280, 'light'],
    [390, browser.name === 'chrome' ? 'dark' : 'light'],
  ])('fits %i pixels, with no axe violation in %s', { timeout: 300_000 }, async (width, scheme) => {
    const tab = await open(project, '#scope', width);
    if (scheme === 'dark') await tab.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
    for (const view of VIEWS) {
      await tab.go(view);
      expect([view, await tab.violations()]).toEqual([view, []]);
      expect(await tab.page.evaluate('document.documentElement.scrollWidth'), view).toBeLessThanOrEqual(width);
    }
    await tab.go('tests');
    await tab.follow(PLACEBO);
    expect(await tab.violations()).toEqual([]);
    expect(await tab.page.$eval('.line.interaction code', (code) => code.offsetWidth)).toBeGreaterThan(250);
  });

  it.skipIf(!program('pdftotext'))(
    'prints the whole record, with column heads and no dialog',
    { timeout: 300_000 },
    async () => {
      const many = Array.from(
        { length: 1100 },
        (_, at) => `it('adds number${at}x', () => { expect(add(1)).toBe(1); });`,
      );
      const large = new Project({ 'login.test.js': LOGIN, 'many.test.js': many.join('\n') });
      await large.findings();
      const tab = await open(large, '#tests?show=all');
      expect(await tab.text('[role=status]')).toBe('1,104 of 1,104 tests match. The first 50 are shown.');
      await tab.click('Show more');
      expect(await tab.listed()).toHaveLength(250);
      await tab.go('#tests');
      await tab.follow(PLACEBO);
      const pages = execFileSync('pdftotext', ['-', '-'], {
        input: await tab.page.pdf({ timeout: 0 }),
        encoding: 'utf8',
      }).split('\f');
      expect(new Set(pages.join().match(/number\d+x/g)).size).toBe(1100);
      expect(pages.filter((page) => /number\d+x/.test(page) && !page.includes('Certainty'))).toEqual([]);
      expect(pages.join()).toMatch(/What needs attention.*What to do.*Register of decisions.*Scanned paths/s);
      expect(pages.join()).not.toContain('Record a decision');
    },
  );
});
