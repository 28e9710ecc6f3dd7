import { expect, it, vi } from 'vitest';
import { byMethod, type Files, Project } from '../support/project.ts';
import { CASES, shardedSuite, sharedSuites, STATUSES } from '../support/runner-cases.ts';

const JEST = 'node_modules/jest/bin/jest.js';
const create = (files: Files, config = {}) =>
  new Project({
    'package.json': JSON.stringify({ jest: { transform: {}, reporters: ['default', 'methodatlas'], ...config } }),
    ...files,
  }).link('jest', 'jest-junit');
const passing = {
  'a.test.js': "it('a', () => expect(1 + 1).toBe(2)); it('b', () => {});",
  'c.test.js': "it('c', () => {});",
};

it('joins every kind of result, and as the only reporter keeps the usual output', async () => {
  const project = create({ 'a.test.js': `jest.retryTimes(1);\n${CASES}` }, { reporters: undefined });
  const { code, stdout, stderr } = await project.node(JEST, '--reporters', 'methodatlas');
  expect(code).toBe(1);
  expect(stdout).toBe('');
  expect(stderr).toMatch(/● fails[^]*Tests: [^]*MethodAtlas: \d+ tests[^]*Reports: reports\/methodatlas/);
  expect(project.csv().map(({ method, status }) => `${method}: ${status}`)).toEqual(STATUSES);
  expect(project.json().unmatched).toEqual([]);
});

it('joins the tests that other files declare for a test file', async () => {
  const project = create(sharedSuites(false));
  await project.node(JEST);
  expect(byMethod(project.csv(), 'status')).toEqual({ common: 'passed', 'contract > holds': 'failed' });
  expect(project.json().entries.map(({ outcome }) => outcome.executions.length)).toEqual([2, 2]);
});

it('lists what a filter leaves out as not run', async () => {
  const project = create(passing);
  await project.node(JEST, 'a.test', '-t', '^a$');
  expect(byMethod(project.csv(), 'status')).toEqual({ a: 'passed', b: 'not-run', c: 'not-run' });
});

it('reports a file that fails to load, and a result without a declaration', async () => {
  const project = create({
    'a.test.js': "require('./gone'); it('a', () => {});",
    'b.test.js': "globalThis['i' + 't']('made up', () => {});",
  });
  await project.node(JEST);
  expect(byMethod(project.csv(), 'status')).toEqual({ a: 'not-run' });
  expect(project.json().findings.map(({ rule, message }) => `${rule} ${message}`)).toEqual([
    expect.stringMatching(/^results.failed.*Cannot find module '..gone'/),
    expect.stringMatching(/^scan.incomplete.*Cannot find module '..gone'/),
    expect.stringContaining('"made up" (passed)'),
  ]);
});

it('joins projects, and knows the files of those that do not run', async () => {
  const project = create(passing, {
    projects: ['a', 'c'].map((name) => ({ displayName: name, transform: {}, testMatch: [`**/${name}.test.js`] })),
  });
  await project.node(JEST);
  expect(byMethod(project.csv(), 'status')).toEqual({ a: 'passed', b: 'passed', c: 'passed' });
  await project.node(JEST, 'c.test');
  expect(byMethod(project.csv(), 'status')).toEqual({ a: 'not-run', b: 'not-run', c: 'passed' });
});

it("writes beside jest-junit's file, and leaves --json whole", async () => {
  const project = create(passing, { reporters: [['jest-junit', { outputDirectory: 'results' }], 'methodatlas/jest'] });
  expect(JSON.parse((await project.node(JEST, '--json')).stdout).numPassedTests).toBe(3);
  expect(project.csv('results')).toHaveLength(3);
  expect(byMethod(await project.rows('-results', 'results/junit.xml'), 'status')).toEqual({
    a: 'passed',
    b: 'passed',
    c: 'passed',
  });
});

it('changes the exit code only with a gate, which its own faults fail too', async () => {
  const project = create({ 'a.test.js': "it.skip('rejects a wrong password', () => {}); it('b', () => {});" });
  const runWith = (yaml: string) => project.write({ 'methodatlas.yaml': yaml }).node(JEST);
  expect((await runWith('')).code).toBe(0);
  expect(await runWith('failOn: skipped')).toMatchObject({ code: 1, stderr: expect.stringContaining('gate failed') });
  expect(await runWith('out: package.json/x')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('wrote no report'),
  });
  expect((await runWith('failOn: placebo\ntypo: 1')).code).toBe(1);
});

it('merges three shards to the CSV of the whole run', async () => {
  const project = create(shardedSuite());
  await project.node(JEST);
  const whole = project.read('reports/methodatlas/methodatlas.csv');
  project.remove('reports');
  for (const shard of [1, 2, 3]) await project.node(JEST, `--shard=${shard}/3`);
  expect((await project.cli('merge', 'reports', '-out', 'merged')).code).toBe(0);
  expect(project.read('merged/methodatlas.csv')).toBe(whole);
});

it('reports each run of watch mode', async () => {
  const project = create(passing);
  const { child, done } = project.start(process.execPath, [JEST, '--watchAll', '--no-watchman']);
  try {
    await vi.waitFor(() => expect(project.csv()).toHaveLength(3), 60_000);
    project.write({ 'c.test.js': "it('c', () => { throw new Error(); });" });
    await vi.waitFor(
      () => expect(byMethod(project.csv(), 'status')).toEqual({ a: 'passed', b: 'passed', c: 'failed' }),
      60_000,
    );
  } finally {
    child.kill();
    await done;
  }
});

it('passes no test that is expected to fail, and calls flaky only the test that made a describe run again', async () => {
  const project = create({
    'a.test.js': `it.failing('known', () => { throw new Error(); });
      let attempts = 0;
      describe('retried', () => { jest.retryTimes(1, { entireDescribe: true });
        it('sound', () => {}); it('shaky', () => { expect(++attempts).toBe(2); }); });`,
  });
  expect((await project.node(JEST)).code).toBe(0);
  expect(Object.values(byMethod(project.csv(), 'status'))).toEqual(['skipped', 'passed', 'flaky']);
});

it('gates on a security test that stops running, and not on a filter', async () => {
  const test = "it('rejects a wrong password', () => { expect(String(401)).toBe('401'); });";
  const project = create({ ...passing, 'login.test.js': `it('b', () => {});\n${test}` });
  await project.node(JEST);
  await project.cli('baseline');
  project.write({ 'methodatlas.yaml': 'failOn: high\nbaseline: methodatlas-baseline.json' });
  const failure = async (...args: string[]) =>
    /^[\w/-]+(?= \(high)/m.exec((await project.node(JEST, ...args)).stderr)?.[0];
  for (const args of [[], ['a.test'], ['-t', '^b$'], ['--shard=1/3']]) expect(await failure(...args)).toBeUndefined();
  expect(await failure('--testPathIgnorePatterns', 'login')).toBe('scan/narrowed');
  expect(await failure('test', '--testPathIgnorePatterns', 'login')).toBe('scan/narrowed');
  project.edit('login.test.js', "it('rejects", "if (process.env.NEVER) it('rejects");
  expect(await failure()).toBe('security-test/not-run');
  expect(await failure('login')).toBe('security-test/not-run');
  await project.cli('baseline', '-update');
  expect(await failure()).toBeUndefined();
});
