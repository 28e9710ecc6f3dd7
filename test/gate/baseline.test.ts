import { describe, expect, it } from 'vitest';
import { Project } from '../support/project.ts';
import { javaClass } from '../support/suites.ts';

const FILE = 'api/src/test/java/app/LoginServiceTest.java';
const DENIES = '@Test void unauthorizedUserIsDeniedAccess() { assertFalse(new LoginService().open(bob, "doc")); }';
const SCRIPT = "it('rejects a wrong password with 401', () => { expect(login('bob', 'wrong')).toBe(401); });";
const results = (...cases: string[]) => ({
  'r.xml': `<testsuite>${cases.join('')}<testcase classname="web/a.test.js" name="rejects a wrong password with 401"/></testsuite>`,
});
const java = (name: string, inner = '') =>
  `<testcase classname="app.LoginServiceTest" name="${name}">${inner}</testcase>`;
const create = () =>
  new Project({
    [FILE]: javaClass('LoginServiceTest', `${DENIES}\n@Test void formats() { assertEquals("1", format(1)); }`),
    'web/a.test.js': SCRIPT,
    ...results(java('unauthorizedUserIsDeniedAccess'), java('formats')),
  });

describe.each([
  ['a small baseline', ['baseline'], 'methodatlas-baseline.json'],
  ['a whole report', ['report', '-out', 'earlier'], 'earlier/methodatlas.json'],
])('with %s', (_, command, baseline) => {
  /** The rules that fail the gate after a change. */
  async function gate(change: (project: Project) => unknown, ...args: string[]) {
    const project = create();
    await project.cli(...command, '-results', 'r.xml');
    await change(project);
    const { code, stderr } = await project.cli(
      ...(args[0] === 'merge' ? [] : ['report']),
      ...args,
      '-fail-on',
      'high',
      '-baseline',
      baseline,
    );
    const rules = stderr.match(/^[\w/-]+(?= \((critical|high)\))/gm) ?? [];
    expect(code, stderr).toBe(rules.length > 0 ? 1 : 0);
    return rules.join();
  }
  const rename = (project: Project, head = '') =>
    project.edit(FILE, '@Test void unauthorizedUserIsDeniedAccess', `${head}@Test void openDocumentOld`);

  it.each<[string, (project: Project) => unknown, string[]]>([
    ['security-test/not-run', (project) => project.write(results(java('formats'))), ['-results', 'r.xml']],
    ['security-test/skipped', (project) => rename(project, '@Disabled '), []],
    [
      'security-test/failed',
      (project) => rename(project).write(results(java('openDocumentOld', '<failure/>'))),
      ['-results', 'r.xml'],
    ],
    ['scan/narrowed', () => {}, ['-exclude', 'api']],
    ['scan/narrowed', () => {}, ['-file-suffix', '.java']],
    ['scan/narrowed', (project) => project.write({ '.gitignore': 'api' }), []],
    ['scan/narrowed', (project) => project.cli('report', 'web', '-out', 'parts'), ['merge', 'parts', '-out', 'all']],
    [
      'security-test/removed',
      (project) => {
        project.remove('api');
        return project.cli('report', 'web', '-out', 'parts');
      },
      ['merge', 'parts', '-out', 'all'],
    ],
  ])('fails on %s (%#)', async (rule, change, args) => {
    expect(await gate(change, ...args)).toBe(rule);
  });

  it.each<[string, (project: Project) => unknown, string[]]>([
    ['a name that no longer sounds like security', rename, []],
    [
      'a new title with other quotes',
      (project) => project.edit('web/a.test.js', 'rejects a', 'refuses a').edit('web/a.test.js', /'/g, '"'),
      [],
    ],
    [
      'a class that is renamed with its test',
      (project) =>
        project.write({ [FILE.replace('Login', 'Auth')]: project.read(FILE).replaceAll('Login', 'Auth') }).remove(FILE),
      [],
    ],
    ['a shard that leaves it out', (project) => project.write(results()), ['-results', 'r.xml', '-shard', '1/2']],
    ['a scan of another module', () => {}, ['web']],
    [
      'an exclusion that an override accepts',
      (project) =>
        project.write({
          '.methodatlas-overrides.yaml': 'overrides:\n- { fqcn: app.LoginServiceTest, accept: narrowed }',
        }),
      ['-exclude', 'api'],
    ],
  ])('passes %s', async (_, change, args) => {
    expect(await gate(change, ...args)).toBe('');
  });

  it('holds while the model is down', async () => {
    const down = ['-ai-provider', 'ollama', '-ai-base-url', 'http://127.0.0.1:9', '-ai-cache-only'];
    expect(await gate((project) => project.edit(FILE, '@Test', '@Disabled @Test'), ...down)).toContain(
      'security-test/skipped',
    );
  });

  it('takes no test that was there before for one that is gone', async () => {
    const twin = "it('x', () => { expect(open(bob)).toBe(false); });";
    const project = new Project({
      'a.test.js': twin.replace('x', 'denies access to an unauthorized user'),
      'b.test.js': twin,
    });
    await project.cli(...command);
    expect(await project.write({ 'a.test.js': '' }).findings('-baseline', baseline)).toEqual([
      'security-test/removed a.test.js:1',
    ]);
  });
});

it('writes one sorted line for each security test, which stays when lines move', async () => {
  const project = create();
  await project.cli('baseline');
  const written = project.read('methodatlas-baseline.json');
  expect(written.match(/^\{"file":"[^"]+/gm)).toEqual([`{"file":"${FILE}`, '{"file":"web/a.test.js']);
  await project.edit(FILE, /^/, '\n\n').cli('baseline');
  expect(project.read('methodatlas-baseline.json')).toBe(written);
});

it('renews only the named tests, and remembers which ran', async () => {
  const project = create();
  await project.cli('baseline', '-results', 'r.xml');
  const [{ test_id }] = await project.rows();
  project.edit(FILE, '@Test', '@Disabled @Test').edit('web/a.test.js', 'it(', 'it.skip(');
  const failing = async () =>
    (await project.cli('-fail-on', 'skipped', '-baseline', 'methodatlas-baseline.json')).stderr.match(/(?<=--> )\w+/g);

  expect((await project.cli('baseline', '-update', 'no-such-id')).code).toBe(2);
  expect(await failing()).toEqual(['api', 'web']);
  await project.cli('baseline', '-update', test_id);
  expect(await failing()).toEqual(['web']);
  await project.cli('baseline', '-update');
  expect(await failing()).toBeNull();
  expect(project.read('methodatlas-baseline.json').match(/"ran":true/g)).toHaveLength(2);
});

it('applies overrides to a merge', async () => {
  const project = create().write({
    'o.yaml': 'overrides:\n- { fqcn: app.LoginServiceTest, method: formats, securityRelevant: true }',
  });
  await project.cli('report', '-out', 'parts');
  await project.cli('merge', 'parts', '-out', 'all', '-override-file', 'o.yaml');
  expect(project.csv('all')[1]).toMatchObject({
    method: 'formats',
    ai_security_relevant: 'true',
    classified_by: 'override',
  });
});

it('fails a merge with a part that has lost its results, and not for files that the runner never listed', async () => {
  const project = create();
  await project.cli('baseline', '-results', 'r.xml');
  await project.cli('report', 'web', '-results', 'r.xml', '-out', 'parts/web');
  await project.cli('report', 'api', '-out', 'parts/api');
  const gate = ['-fail-on', 'high', '-baseline', 'methodatlas-baseline.json'];
  expect((await project.cli('merge', 'parts', '-out', 'all', ...gate)).stderr).toContain(
    'security-test/not-run (high)',
  );

  const test = SCRIPT.replace("login('bob', 'wrong')", 'Number(401)');
  const jest = new Project({
    'package.json': '{"jest":{"roots":["unit"]}}',
    'unit/a.test.js': test,
    'examples/b.test.js': test,
  }).link('jest');
  await jest.node('node_modules/jest/bin/jest.js', '--reporters', 'methodatlas');
  await jest.cli('baseline');
  expect((await jest.cli('merge', 'reports', '-out', 'all', ...gate)).code).toBe(0);
});
