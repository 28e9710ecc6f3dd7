import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { CLI, Project } from '../support/project.ts';
import { LOGIN } from '../support/suites.ts';

it('says in every report what it did not see', async () => {
  const configuration = 'exclude: [legacy]\nfailOn: placebo';
  const project = new Project({
    'a.test.js': LOGIN,
    'legacy/b.test.js': LOGIN,
    'src/test/scala/AuthSpec.scala': '',
    'methodatlas.yaml': configuration,
  });
  Object.assign(project.env, { CI_JOB_URL: 'https://ci.example.com/jobs/7' });
  await project.cli('report');
  await project.cli('merge', 'reports', '-out', 'merged');
  const hash = createHash('sha256').update(configuration).digest('hex');
  for (const folder of ['reports/methodatlas', 'merged']) {
    expect(project.json(folder)).toMatchObject({
      scope: { exclude: ['legacy'], excludedFiles: 1, unread: [{ language: 'Scala' }] },
      gate: { failOn: ['placebo'], verdict: 'failed', failures: 1 },
    });
    for (const extension of ['md', 'html'])
      for (const text of [
        '1 source file, by legacy',
        'AuthSpec.scala',
        'failed on 1 finding',
        'ci.example.com/jobs/7',
        hash,
      ])
        expect(project.read(`${folder}/methodatlas.${extension}`)).toContain(text);
  }
});

it('claims no count of passes without results', async () => {
  const project = new Project({ 'a.test.js': LOGIN });
  const { stderr } = await project.cli('report');
  expect(stderr).toContain('3 security tests: results unknown');
  const page = project.read('reports/methodatlas/methodatlas.html').split('<script')[0];
  for (const text of [stderr, project.read('reports/methodatlas/methodatlas.md'), page])
    expect(text).not.toMatch(/\b0 (of \d+ security tests )?passed|passed \| 0/i);
});

it('scans what git tracks whatever it ignores, and no other work tree', async () => {
  const project = new Project({ 'build/a.test.js': "it('tracked', f);" });
  await project.commit();
  project.write({ '.gitignore': 'build', 'build/b.test.js': "it('ignored', f);" });
  await project.run('git', ['worktree', 'add', '-q', 'trees/other']);
  project.write({ 'trees/other/c.test.js': "it('nested', f);" });
  await project.cli('report');
  expect(project.csv().map(({ file }) => file)).toEqual(['build/a.test.js']);
  expect(project.json().scope.nestedWorkTrees).toEqual(['trees/other']);
});

it('warns of a configuration that it does not use, and prints paths that open from where the user stands', async () => {
  const project = new Project({ 'api/a.test.js': LOGIN, 'api/methodatlas.yaml': 'failOn: high' });
  await project.commit();
  const inApi = async (env = {}) =>
    (await project.run('sh', ['-c', 'cd api && "$0" "$1" report', process.execPath, CLI], env)).stderr;
  expect(await inApi()).toMatch(
    /warning: methodatlas.yaml is not used[^]* a.test.js:6[^]*Reports: reports\/methodatlas\/methodatlas.html/,
  );
  expect(await inApi({ npm_lifecycle_event: 'start', INIT_CWD: project.dir })).toMatch(
    / api\/a.test.js:6[^]*Reports: api\/reports\//,
  );
});

it('names the encoding where it damages a name, and only there', async () => {
  const latin = (text: string) => Buffer.from(text, 'latin1');
  const project = new Project({
    'A.java': latin('class A { @Test void ungültig() {} }'),
    'a.test.js': latin("it('expiré', f);"),
    'fine.test.js': latin("// expiré\nit('fine', () => f('é'));"),
    'r.xml': latin('<testsuite><testcase name="expiré"/></testsuite>'),
    'a.csv': 'fqcn,method\na,expiré',
    'b.csv': latin('fqcn,method\na,expiré'),
  });
  const named = async (...args: string[]) =>
    (await project.cli(...args)).stderr.match(/(?<=warning: )[\w.]+(?=.*not UTF-8)/g);
  expect(await named('-results', 'r.xml')).toEqual(['A.java', 'a.test.js', 'r.xml']);
  expect(await named('-diff', 'a.csv', 'b.csv')).toEqual(['b.csv']);
});
