import { expect, it, vi } from 'vitest';
import { byMethod, type Files, Project } from '../support/project.ts';
import { CASES, shardedSuite, sharedSuites, STATUSES } from '../support/runner-cases.ts';

const VITEST = 'node_modules/vitest/vitest.mjs';
const create = (files: Files, test = '', plugins = 'methodatlas()') =>
  new Project({
    'vitest.config.mjs': `import methodatlas from 'methodatlas/vitest';\nexport default { plugins: [${plugins}], test: { globals: true, ${test} } };`,
    ...files,
  }).link('vitest');
const passing = { 'a.test.js': "it('a', () => {}); it('b', () => {});", 'c.test.js': "it('c', () => {});" };
const ALL_PASSED = { a: 'passed', b: 'passed', c: 'passed' };

it('joins every kind of result, and keeps the default reporter', async () => {
  const project = create({ 'a.test.js': CASES }, 'retry: 1');
  const { code, stdout, stderr } = await project.node(VITEST, 'run');
  expect(code).toBe(1);
  expect(stdout).toContain('Test Files');
  expect(stderr.match(/^MethodAtlas: /gm)).toHaveLength(1);
  expect(project.csv().map(({ method, status }) => `${method}: ${status}`)).toEqual(STATUSES);
  expect(project.json().unmatched).toEqual([]);
});

it('guesses no result when task locations are turned off', async () => {
  const project = create({ 'a.test.js': CASES }, 'retry: 1, includeTaskLocation: false');
  await project.node(VITEST, 'run');
  const rows = project.csv().map(({ method, status }) => `${method}: ${status}`);
  const computed = ['row %i', 'table $n', '`loop ${n}`', 'good', 'bad'];
  expect(rows.filter((row, at) => row !== STATUSES[at])).toEqual(computed.map((title) => `${title}: unknown`));
});

it('joins the tests that other files declare for a test file', async () => {
  const project = create(sharedSuites(true));
  await project.node(VITEST, 'run');
  expect(byMethod(project.csv(), 'status')).toEqual({ common: 'passed', 'contract > holds': 'failed' });
  expect(project.json().entries.map(({ outcome }) => outcome.executions.length)).toEqual([2, 2]);
});

it('lists what a filter leaves out as not run', async () => {
  const project = create(passing);
  await project.node(VITEST, 'run', 'a.test', '-t', '^a$');
  expect(byMethod(project.csv(), 'status')).toEqual({ a: 'passed', b: 'not-run', c: 'not-run' });
});

it.each([
  ['a root plugin', '', 'methodatlas()'],
  ['a plugin that projects inherit', 'extends: true,', 'methodatlas()'],
])('serves projects once, as %s', async (_, inherits, plugins) => {
  const projects = ['a', 'c'].map(
    (name) => `{ ${inherits} test: { name: '${name}', globals: true, include: ['${name}.test.js'] } }`,
  );
  const project = create(passing, `projects: [${projects.join()}]`, plugins);
  const { stderr } = await project.node(VITEST, 'run', '--reporter=dot');
  expect(stderr.match(/^MethodAtlas: /gm)).toHaveLength(1);
  expect(byMethod(project.csv(), 'status')).toEqual(ALL_PASSED);
});

it.each(["'methodatlas/vitest'", 'methodatlas()'])(
  'works as the plain reporter %s, beside the JUnit file',
  async (reporter) => {
    const project = create(passing, `reporters: [['junit', { outputFile: 'results/junit.xml' }], ${reporter}]`, '');
    await project.node(VITEST, 'run');
    expect(byMethod(project.csv('results'), 'status')).toEqual(ALL_PASSED);
    expect(byMethod(await project.rows('-results', 'results/junit.xml'), 'status')).toEqual(ALL_PASSED);
  },
);

it('reports a file that fails to load', async () => {
  const project = create({ 'a.test.js': "throw new Error('no database'); it('a', () => {});" });
  await project.node(VITEST, 'run');
  expect(project.csv()[0].status).toBe('not-run');
  expect(project.json().findings[0].message).toContain('no database');
});

it('reports an unhandled error, and a test without a body as todo', async () => {
  const project = create({
    'a.test.js':
      "it('a', () => { Promise.reject(new Error('late')); return new Promise((end) => setTimeout(end, 20)); }); it('b');",
  });
  await project.node(VITEST, 'run');
  expect(byMethod(project.csv(), 'status')).toEqual({ a: 'passed', b: 'todo' });
  expect(project.json().findings[0]).toMatchObject({
    file: 'a.test.js',
    message: expect.stringContaining('unhandled error: late'),
  });
});

it('fails a green run at the gate', async () => {
  const project = create(
    { 'a.test.js': "it.skip('rejects a wrong password', () => {}); it('b', () => {});" },
    '',
    "methodatlas({ failOn: ['high'] })",
  );
  expect(await project.node(VITEST, 'run')).toMatchObject({ code: 1, stderr: expect.stringContaining('gate failed') });
});

it('merges three shards to the CSV of the whole run', async () => {
  const project = create(shardedSuite());
  await project.node(VITEST, 'run');
  const whole = project.read('reports/methodatlas/methodatlas.csv');
  project.remove('reports');
  for (const shard of [1, 2, 3]) await project.node(VITEST, 'run', `--shard=${shard}/3`);
  expect((await project.cli('merge', 'reports', '-out', 'merged')).code).toBe(0);
  expect(project.read('merged/methodatlas.csv')).toBe(whole);
});

it('keeps the results of files that watch mode does not run again', async () => {
  const project = create(passing);
  const { child, seen, done } = project.start(process.execPath, [VITEST, '--watch']);
  try {
    await vi.waitFor(() => expect(seen.stdout).toContain('Waiting for file changes'), 60_000);
    project.write({ 'c.test.js': "it('c', () => { throw new Error(); });" });
    await vi.waitFor(() => expect(byMethod(project.csv(), 'status')).toEqual({ ...ALL_PASSED, c: 'failed' }), 60_000);
  } finally {
    child.kill();
    await done;
  }
});

it('passes no test that is expected to fail', async () => {
  const project = create({
    'a.test.js': `const boom = () => { throw new Error(); }; const options = { fails: true };
      it.fails('modifier', boom); it('option', { fails: true }, boom); it('named', options, boom);
      describe('suite', { fails: true }, () => { it('inner', boom); });`,
  });
  await project.node(VITEST, 'run');
  expect(project.csv().map(({ status }) => status)).toEqual(Array(4).fill('skipped'));
});

it('tells a skip from what a filter by tag leaves out', async () => {
  const source = `it('runs', { tags: ['auth'] }, () => {}); it('other', () => {}); it('slow', { tags: ['auth', 'slow'] }, () => {});
    it.skipIf(process.pid)('skips', { tags: ['auth'] }, () => {}); it('gives up', { tags: ['auth'] }, ({ skip }) => skip());`;
  const project = create({ 'a.test.js': source }, "tags: [{ name: 'auth' }, { name: 'slow' }]");
  await project.node(VITEST, 'run', '--tags-filter', 'au* and not (slow)');
  expect(project.csv().map(({ status }) => status)).toEqual(['passed', 'not-run', 'not-run', 'skipped', 'skipped']);
  expect(project.json().scope.filters).toContain('vitest: tags au* and not (slow)');
});

it('gives each caller of a wrapper its row and its result', async () => {
  const project = create({
    'a.test.js': `import { covers } from './compliance/covers.js';
      const slow = (title, body) => test(title, body, 9000);
      function checked(title, body) { it(\`safely \${title}\`, async () => { await body(); expect(process.pid).toBeGreaterThan(0); }); }
      function shared(name, make) { it(\`\${name} works\`, () => { expect(make()).toBe(1); }); }
      slow('one', () => {}); slow('two', () => { throw new Error(); }); checked('three', () => {}); shared('four', () => 1);
      describe('ids', () => { covers('A-1', () => {}); covers('A-10', () => { throw new Error(); }); });`,
    'compliance/covers.js':
      "import { register } from './register.js'; export function covers(id, body) { register(`covers ${id}`, body); }",
    'compliance/register.js':
      'const add = (name, run) => test(name, run); export const register = (name, run) => add(name, run);',
  });
  await project.node(VITEST, 'run');
  expect(project.csv().map((row) => `${row.method} ${row.status} ${row.outcome_checks}`)).toEqual([
    '`${name} works` passed 1',
    'one passed 0',
    'two failed 1',
    'three passed 1',
    'ids > A-1 passed 0',
    'ids > A-10 failed 1',
  ]);
});
