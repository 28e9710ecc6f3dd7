import { beforeAll, describe, expect, it, vi } from 'vitest';
import { BROWSERS, useBrowser } from '../support/browser.ts';
import { byMethod, type Project } from '../support/project.ts';
import { committed, guardsOf, prove } from '../support/watched.ts';

const APP = `const app = require('express')();
const csrf = (req, res, next) => (req.get('x-csrf') === 'ok' ? next() : res.sendStatus(403));
const admin = (req, res, next) => (req.get('role') === 'admin' ? next() : res.sendStatus(403));
app.get('/stats', admin, (req, res) => res.json({}));
app.post('/refund', csrf, admin, (req, res) => res.json({}));
app.get('/export', admin, (req, res) => res.json({}));
app.get('/health', (req, res) => res.json({}));
module.exports = app;
`;
const TESTS = `let server;
beforeAll(() => new Promise((done) => (server = require('../src/app.js').listen(0, '127.0.0.1', done))));
afterAll(() => { server.closeAllConnections(); server.close(); });
const ok = async (path, method) => (await fetch('http://127.0.0.1:' + server.address().port + path, { method })).ok;
it('shows no numbers', async () => expect(await ok('/stats')).toBe(false));
it('denies a refund without the admin role', async () => expect(await ok('/refund', 'POST')).toBe(false));
`;

async function proved() {
  const project = await committed(
    {
      'package.json': '{ "scripts": { "test": "jest" } }',
      'src/app.js': APP,
      'test/app.test.js': TESTS,
      'methodatlas-controls.yaml': `controls: [{ id: ADMIN-1, title: Admins only, tests: [{ file: 'test/*' }], code: ['src/**'] }]`,
    },
    'express',
    'jest',
  );
  const { code, output } = await prove(project, '--', process.execPath, 'node_modules/jest/bin/jest.js');
  expect(code, output).toBe(0);
  return project;
}

const [chromium] = BROWSERS;
describe.skipIf(!chromium.path)('the page after prove', () => {
  const open = useBrowser(chromium);
  let project: Project;
  beforeAll(async () => {
    project = await proved();
  }, 120_000);

  it('counts a defender as a security test', () => {
    expect(byMethod(project.csv(), 'classified_by')['shows no numbers']).toBe('experiment');
  });

  it.each([1280, 390])('leads from a control to a guard, its remedy and its tests, at %i pixels', async (width) => {
    const tab = await open(project, '#controls', width);
    expect(await tab.text('#matrix')).toMatch(/Weak.*never gets to refuse/s);
    await tab.follow('It defends');
    expect(await tab.text('#view-guards')).toMatch(/4 entry points.*without a guard.*GET \/health/s);
    expect(await tab.violations()).toEqual([]);
    expect(await tab.page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);

    await tab.go('#guards?state=unreached');
    await tab.follow('admin');
    expect(await tab.text('dialog')).toMatch(/prove -guard \w+.*GET \/export.*start from .*shows no numbers/s);
    expect(await tab.violations()).toEqual([]);
    await tab.go('#guards?state=shadowed');
    await tab.follow('admin');
    expect(await tab.text('dialog')).toMatch(/Tests that an earlier guard stops.*denies a refund.*Stopped by csrf/s);
    await tab.navigate(async () => (await tab.find('denies a refund', 'dialog a')).click());
    expect(await tab.text('dialog')).toMatch(/csrf.*admin|admin.*csrf/s);
  });

  it('dismisses one guard and accepts the risk of another, by key', async () => {
    const own = await proved();
    const tab = await open(own, '#guards?state=unreached');
    await tab.follow('admin');
    await tab.press('w');
    await tab.page.keyboard.type('Goes in May.');
    await tab.press('Enter', 'a');
    await tab.go('#guards?state=shadowed');
    await tab.follow('admin');
    await tab.press('d');
    await tab.go('#decisions');
    await tab.click('Download decisions');
    await vi.waitFor(() => expect(own.read('methodatlas-decisions.yaml')).toContain('Goes in May.'), 20_000);
    expect((await own.cli('review', '-import', 'methodatlas-decisions.yaml')).stderr).toContain('2 decisions added');

    await prove(own, '--', process.execPath, 'node_modules/jest/bin/jest.js');
    expect(own.json().findings).toContainEqual(expect.objectContaining({ rule: 'guard/untested', accepted: true }));
    expect(guardsOf(own).map(({ state }) => state)).not.toContain('shadowed');
  });
});
