/** The JUnit XML of the real JS runners. */
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Project, ROOT } from '../support/project.ts';

const bin = (path: string) => join(ROOT, 'node_modules', path);

/** Two files with the same titles, and one that no run includes. `head` brings in the runner. */
const suites = (head: string, body = (code: string) => `() => { ${code} }`) => {
  const pass = body('');
  const fail = body('throw new Error();');
  return {
    'package.json': '{}',
    'test/admin.test.js': `${head} describe('route', () => { it('rejects', ${pass}); it('admin only', ${pass}); });`,
    'test/user.test.js': `${head} describe('route', () => {
      it('rejects', ${fail}); it.skip('later', ${pass});
      describe('deep', () => { it('rejects', ${pass}); for (const n of [1, 2]) it(\`row \${n}\`, ${pass}); }); });`,
    'test/idle.test.js': `${head} it('rejects', ${fail});`,
  };
};
const RUN = ['test/admin.test.js', 'test/user.test.js'];
const statuses = async (project: Project) =>
  (await project.rows('-results', 'junit.xml')).map(
    ({ file, method, status }) => `${file.slice(5, -8)} ${method}: ${status}`,
  );
const expected = (admin = 'passed', user = 'failed') => [
  `admin route > rejects: ${admin}`,
  'admin route > admin only: passed',
  'idle rejects: not-run',
  `user route > rejects: ${user}`,
  'user route > later: skipped',
  'user route > deep > rejects: passed',
  'user route > deep > `row ${n}`: passed',
];

describe('Mocha', () => {
  const mocha = (project: Project, ...files: string[]) =>
    project.node(bin('mocha/bin/mocha.js'), '-R', 'xunit', '-O', 'output=junit.xml', ...files);

  it('joins by file and suite', async () => {
    const project = new Project(suites(''));
    await mocha(project, ...RUN);
    expect(await statuses(project)).toEqual(expected());
  });

  it('fails the tests behind a failing hook', async () => {
    const project = new Project({
      'test/hook.test.js':
        "describe('a', () => { before(() => { throw new Error(); }); it('b', () => {}); }); it('c', () => {});",
    });
    await mocha(project);
    expect(await statuses(project)).toEqual(['hook a > b: failed', 'hook c: passed']);
    expect(await project.findings('-results', 'junit.xml')).toEqual(['results/failed junit.xml:1']);
  });
});

describe('node:test', () => {
  const HEAD = "const { describe, it } = require('node:test');";
  const run = (project: Project, ...files: string[]) =>
    project.node('--test', '--test-reporter=junit', '--test-reporter-destination=junit.xml', ...files);

  it('joins by nested suites', async () => {
    const project = new Project(suites(HEAD));
    await run(project, ...RUN);
    // Before Node.js 24 the report names no file.
    const twins = project.read('junit.xml').includes(' file=') ? [] : ['unknown', 'unknown'];
    expect(await statuses(project)).toEqual(expected(...twins));
    expect((await project.cli('report', '-results', 'junit.xml', '-fail-on', 'failed')).code).toBe(
      twins.length > 0 ? 1 : 0,
    );
  });

  it('passes no parent of subtests, no todo, and nothing of a file that crashes', async () => {
    const project = new Project({
      'test/odd.test.js': `${HEAD} it('parent', async (t) => { await t.test('child', () => {}); throw new Error(); });
        it('todo', (t) => { t.todo(); }); describe.skip('off', () => { it('inner', () => {}); });`,
      'test/crash.test.js': `${HEAD} throw new Error(); it('never', () => {});`,
    });
    await run(project, 'test/odd.test.js', 'test/crash.test.js');
    expect(await statuses(project)).toEqual([
      'crash never: unknown',
      'odd parent: unknown',
      'odd parent > child: passed',
      'odd todo: todo',
      'odd off > inner: skipped',
    ]);
    expect(await project.findings('-results', 'junit.xml')).toContain('results/failed junit.xml:1');
  });

  it('gives no pass of a file outside the scan to its namesake', async () => {
    const test = `${HEAD} it('rejects a forged token', () => {});`;
    const project = new Project({ 'test/in.test.js': test, 'test/out.test.js': test });
    await run(project, 'test/out.test.js');
    expect((await project.rows('-results', 'junit.xml', '-exclude', 'out.test.js'))[0].status).not.toBe('passed');
  });
});

describe('Playwright', () => {
  const HEAD = `const { test } = require(${JSON.stringify(bin('@playwright/test'))}); const it = test, describe = test.describe;`;
  const run = (project: Project, ...files: string[]) =>
    project
      .write({
        'playwright.config.js': `module.exports = { testDir: 'test', workers: 1, projects: [{ name: 'one' }, { name: 'two' }],
          reporter: [['junit', { outputFile: 'junit.xml', includeProjectInTestName: true }]] };`,
      })
      .node(bin('@playwright/test/cli.js'), 'test', ...files);

  it("joins names with a project's prefix", async () => {
    const project = new Project(suites(HEAD));
    await run(project, ...RUN);
    expect(await statuses(project)).toEqual(expected());
  });

  it('passes no test that is expected to fail', async () => {
    const project = new Project({
      'test/fail.test.js': `${HEAD} const boom = () => { throw new Error(); };
        test.fail('modifier', () => boom());
        test('call', () => { test.fail(); boom(); });
        test('info', ({}, info) => { info.fail(process.pid > 0); boom(); });
        const known = () => test.fail();
        test('helper', () => { known(); boom(); });
        test.describe('suite', () => { test.fail(); test('inner', () => boom()); });
        test('sound', () => {});`,
    });
    expect((await run(project)).code).toBe(0);
    expect(await statuses(project)).toEqual([
      ...['modifier', 'call', 'info', 'helper', 'suite > inner'].map((name) => `fail ${name}: skipped`),
      'fail sound: passed',
    ]);
  });
});

it.each([
  [{ ADD_FILE_ATTRIBUTE: 'true' }, expected()],
  [{ SUITE_NAME: '{filepath}', CLASSNAME: '{classname}', TITLE: '{title}', ANCESTOR_SEPARATOR: ' › ' }, expected()],
  [{ CLASSNAME: '{filename}' }, expected()],
  [{}, expected('unknown', 'unknown')],
  [
    { CLASSNAME: '{filepath}', TITLE: '{title}' },
    expected('passed', 'unknown').with(5, 'user route > deep > rejects: unknown'),
  ],
])('joins jest-junit with %j', async (settings, lines) => {
  const project = new Project(suites('')).link('jest', 'jest-junit');
  const env = Object.fromEntries(Object.entries(settings).map(([name, value]) => [`JEST_JUNIT_${name}`, value]));
  await project.run(process.execPath, [bin('jest/bin/jest.js'), ...RUN, '--reporters', 'jest-junit'], env);
  expect(await statuses(project)).toEqual(lines);
});
