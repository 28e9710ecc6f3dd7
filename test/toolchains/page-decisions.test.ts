import { describe, expect, it, vi } from 'vitest';
import { BROWSERS, type Tab, useBrowser } from '../support/browser.ts';
import { byMethod, Project } from '../support/project.ts';
import { LOGIN, PLACEBO, SOUND } from '../support/suites.ts';

const DOWNLOAD = 'methodatlas-decisions.yaml';
const OVERRIDES = '.methodatlas-overrides.yaml';
const DOUBTFUL = `describe('sums @security', () => {
  it('adds', () => { expect(add(1, 1)).toBe(2); });
  it('divides', () => { expect(divide(4, 2)).toBe(2); });
  it('rounds', () => { expect(round(1.2)).toBe(1); });
});`;
const CONTROLS = `frameworks: [asvs-5.0:L1]
controls:
  - { id: ONE-1, title: An idle session times out }
  - { id: TWO-1, title: Strangers stay out, satisfies: [asvs-5.0:8.2.1, soc2:CC6.1] }`;
const SUMS = '#review?q=a.test.js';

async function reported(files = {}) {
  const project = new Project({
    'a.test.js': DOUBTFUL,
    'login.test.js': LOGIN,
    'methodatlas-controls.yaml': CONTROLS,
    ...files,
  });
  await project.findings();
  return project;
}

async function justify(tab: Tab, text: string) {
  await tab.press('w');
  await tab.page.keyboard.type(text);
  await tab.press('Enter');
}

async function downloaded(tab: Tab, project: Project) {
  if (project.exists(DOWNLOAD)) project.remove(DOWNLOAD);
  await tab.click('Download decisions');
  return vi.waitFor(() => {
    expect(project.read(DOWNLOAD)).toContain('date:');
    return project.read(DOWNLOAD);
  }, 20_000);
}

async function importAndReload(tab: Tab, project: Project) {
  expect((await project.cli('review', '-import', DOWNLOAD)).code).toBe(0);
  await project.findings();
  await tab.reload();
}

async function pending(tab: Tab) {
  const from = await tab.hash();
  await tab.go('#decisions');
  const items = await tab.texts('#pending li');
  await tab.go(from as string);
  return items.map((item) => item.replace(/^sums @security > |\s*Remove$/g, '')).reverse();
}

const [chromium] = BROWSERS;
describe.skipIf(!chromium.path).each([1280, 390])('deciding at %i pixels', (width) => {
  const openIn = useBrowser(chromium);
  const open = (project: Project, hash: string) => openIn(project, hash, width);

  it('decides the test in view, after a search, a double click or a key of another layout', async () => {
    const tab = await open(await reported(), '#review');
    await tab.press('n');
    await tab.fill('Search the queue', 'rounds');
    await tab.press('Enter', 'y');
    expect(await pending(tab)).toEqual(['adds: not a security test.', 'rounds: a security test.']);

    await tab.go('#review');
    await (await tab.find('Not security')).click({ count: 2 });
    await tab.press('Space');
    expect(await pending(tab)).toHaveLength(3);
    await tab.choose('queue', 'weak');
    await tab.page.evaluate(
      "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'ы', code: 'KeyS', bubbles: true }))",
    );
    expect(await tab.text('.last-word')).toContain('its checks are sound');
  });

  it('keeps each justification with its decision, through undo and reload', async () => {
    const project = await reported();
    const tab = await open(project, SUMS);
    await justify(tab, 'Only sums.');
    await tab.press('n', 'k', 'y');
    await justify(tab, 'Of dividing.');
    await tab.follow('rounds');
    await tab.press('n');
    await tab.follow('rounds');
    await justify(tab, 'Added later.');
    await tab.press('k');
    await tab.reload();
    await tab.press('y', 'u', 'n');
    await tab.fill('Usual justification', 'Usual.');
    expect(await pending(tab)).toEqual([
      'adds: a security test.',
      'rounds: not a security test. Added later.',
      'divides: not a security test. Of dividing.',
    ]);
    await tab.fill('Your name', 'Security');
    await tab.page.keyboard.type(' team');
    expect((await downloaded(tab, project)).match(/by: .*/g)).toEqual(Array(3).fill('by: "Security team"'));
  });

  it('keeps a category, and a correction that was made after the download', async () => {
    const project = await reported();
    const tab = await open(project, SUMS);
    await tab.press('3', 'k', 'y', 'n');
    await downloaded(tab, project);
    await tab.press('k', 'y');
    await importAndReload(tab, project);
    expect(byMethod(project.csv(), 'ai_tags')['sums @security > adds']).toBe('security;crypto');
    expect(await pending(tab)).toEqual(['divides: a security test.']);
  });

  it('calls a weak test sound, weak or an accepted risk, and it does not return', async () => {
    const project = await reported();
    const tab = await open(project, '#review?queue=weak');
    await tab.press('n', 'k', 's');
    expect(await pending(tab)).toEqual([expect.stringMatching(/role: a security test.*its checks are sound\.$/)]);
    await tab.press('u', 'u', 'a');
    expect(await tab.text('.last-word')).toContain('first write a justification');
    await tab.page.keyboard.type('Until the rewrite.');
    await tab.press('Enter', 'a');
    expect(await pending(tab)).toEqual([expect.stringMatching(/accepts .*placebo.* until \d{4}.* Until the rewrite/)]);
    await tab.press('u', 'y');
    await downloaded(tab, project);
    await importAndReload(tab, project);
    await tab.go('#review?queue=weak');
    expect(await tab.text('#view-review')).toContain('Nothing here needs review');
  });

  it('renews the hash of an entry that had one', async () => {
    const project = await reported();
    const tab = await open(project, '#review?queue=weak');
    await tab.press('n');
    await downloaded(tab, project);
    await importAndReload(tab, project);
    await tab.go('#tests?show=all');
    await tab.follow(PLACEBO);
    expect(await tab.text('.source')).toContain('permissions.check');
    await tab.follow('Decide it under Review');
    await tab.press('y');
    expect(await downloaded(tab, project)).toMatch(/securityRelevant: true.*testHash/s);
  });

  it('keeps the links, reasons and undo of each control apart, and can take a link away', async () => {
    const project = await reported();
    const tab = await open(project, '#review?control=ONE-1&q=wrong+password');
    await justify(tab, 'First.');
    await tab.press('y');
    await tab.go('#review?control=TWO-1&q=wrong+password');
    await tab.press('u');
    expect(await tab.text('.last-word')).toBe('There is nothing to undo here.');
    await justify(tab, 'Second.');
    await tab.press('y');
    await downloaded(tab, project);
    await importAndReload(tab, project);
    expect(project.read(OVERRIDES)).toMatch(/ONE-1.*First.*TWO-1.*Second/s);

    await tab.go('#tests');
    await tab.follow(SOUND);
    await tab.click('Remove the link to ONE-1');
    await tab.go('#decisions');
    await downloaded(tab, project);
    await importAndReload(tab, project);
    expect(byMethod(project.csv(), 'controls')[SOUND]).toBe('TWO-1');

    await tab.go('#tests');
    await tab.follow(SOUND);
    project.write({ [OVERRIDES]: project.read(OVERRIDES) + (await tab.text('pre')) });
    await project.findings();
    expect(byMethod(project.csv(), 'controls')[SOUND]).toBe('');
    expect(project.read('reports/methodatlas/methodatlas.md')).toMatch(/Second.*Replaced/);
  });

  it('keeps the focus in the chooser when nothing matches', async () => {
    const tab = await open(await reported(), SUMS);
    await tab.press('l');
    await tab.page.keyboard.type('qqq');
    await tab.press('Enter', 'n');
    expect([await tab.text('[role=alert]'), await pending(tab)]).toEqual(['No match', []]);
  });

  it('marks a requirement or its section as not applicable', async () => {
    const project = await reported();
    const tab = await open(project, '#controls?q=V6.2.1');
    await tab.click('Not applicable…');
    await tab.page.keyboard.type('No passwords.');
    await tab.click('All of section 6.2');
    await tab.go('#decisions');
    await downloaded(tab, project);
    await importAndReload(tab, project);
    const rows = project.read('reports/methodatlas/methodatlas-controls.csv').match(/^asvs-5.0:6\.2\.\d+,[a-z-]+/gm);
    expect(new Set(rows?.map((row) => row.split(',')[1]))).toEqual(new Set(['not-applicable']));
  });

  it('finds the same things in every view, and says why', async () => {
    const tab = await open(await reported(), '#scope');
    for (const [query, id] of [
      ['session+timeout', 'ONE-1'],
      ['V8.2.1', 'TWO-1'],
      ['asvs-8.2.1', 'TWO-1'],
      ['authentication', 'asvs-5.0:6.2.1'],
    ]) {
      await tab.go(`#controls?q=${query}`);
      expect(await tab.text('#matrix tbody th'), query).toContain(id);
    }
    await tab.go('#findings?q=hollow');
    expect(await tab.text('#view-findings')).toContain('admin role');
    await tab.go('#tests?strength=hollow');
    expect(await tab.listed()).toEqual([PLACEBO]);
    await tab.go('#tests?test=0000');
    expect(await tab.text('dialog h2')).toBe('This test is not in the report');
  });

  it('leaves room for the source, and no closed dialog for Back', async () => {
    const tab = await open(await reported(), '#review');
    const { top } = await tab.page.$eval('.source', (source) => source.getBoundingClientRect().toJSON());
    expect(top).toBeLessThan(400);
    await tab.go('#tests');
    await tab.follow(SOUND);
    await tab.follow('Close');
    await tab.back();
    expect([await tab.hash(), await tab.texts('dialog')]).toEqual(['#review', []]);
  });
});
