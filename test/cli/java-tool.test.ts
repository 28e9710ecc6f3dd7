import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';
import { javaClass } from '../support/suites.ts';

const project = () =>
  new Project({
    'src/OuterTest.java': javaClass(
      'OuterTest',
      '@Test @Tag("fast") void a() {}\n@Nested class Inner { @Test void b() {} }',
    ),
    'src/OtherCheck.java': javaClass('OtherCheck', '@Test void c() {}\n@Probe void d() {}'),
    'src/auth/login.test.js': "it('e', () => {}); scenario('f', () => {});",
  });
const methods = async (...args: string[]) => (await project().rows(...args)).map(({ method }) => method).join('');

it.each([
  [['-file-suffix', 'java:Test.java'], 'abe'],
  [['-file-suffix', 'java:Check.java', '-file-suffix', 'typescript:.spec.js', '-file-suffix', 'cobol:.cbl'], 'c'],
  [['-file-suffix', 'Test.java', '-sarif-omit-scores'], 'ab'],
  [['-test-annotation', 'Probe'], 'd'],
  [['-property', 'functionNames=scenario'], 'cabf'],
])('takes %j', async (args, expected) => {
  expect(await methods(...args)).toBe(expected);
});

it('takes its configuration, and the names in its overrides', async () => {
  const moved = project().write({
    'c.yaml':
      'properties:\n  functionNames: [it, scenario]\nsarifOmitScores: true\noverrideFile: o.yaml\ndriftDetect: true\n',
    'o.yaml': `overrides:
  - { fqcn: app.Inner, method: b, securityRelevant: true, tags: [auth], note: platform }
  - { fqcn: app.OuterTest, method: b, reason: Mine. }
  - { fqcn: app.OuterTest, method: a, securityRelevant: true }
  - { fqcn: auth.login, method: f, securityRelevant: true }`,
  });
  expect((await moved.rows('src', '-config', 'c.yaml')).filter((row) => row.classified_by)).toMatchObject([
    { method: 'a', tags_added: 'fast', tags_removed: 'security' },
    { method: 'b', ai_reason: 'Mine.', tags_added: '', tags_removed: 'auth;security' },
    { method: 'f' },
  ]);
  expect((await moved.edit('o.yaml', 'note', 'owner').cli('-config', 'c.yaml')).stderr).toMatch(
    /unknown key "owner".*under "note"/,
  );
  moved.write({ 'conf/c.yaml': 'overrideFile: o.yaml' });
  expect((await moved.cli('-config', 'conf/c.yaml')).stderr).toMatch(/conf\/o.yaml does not exist.*prøject\/o.yaml/);
});

it('compares its CSV with ours, and sees no change in names or rounding', async () => {
  const head = 'fqcn,method,loc,ai_interaction_score\n';
  const scans = new Project({
    'old.csv': `${head}app.Outer,b,1,0.3\napp.Inner,b,1,0.3\nauth.login,e,1,0.0\n`,
    'new.csv': `${head}app.Outer.Inner,b,1,0.25\nsrc.auth.login,e,1,0.25\n`,
  });
  expect((await scans.cli('-diff', 'old.csv', 'new.csv')).stdout).toContain(
    '0 added, 0 removed, 1 changed, 1 unchanged',
  );
});

it.each([
  [['-evidence-pack', 'ASVS'], 'methodatlas pack'],
  [['-emit-receipt'], 'methodatlas pack'],
  [['-detect-secrets'], 'secret scanner'],
  [['-classification-prompt', 'p.txt'], '-ai-taxonomy'],
  [['-ai-provider', 'github_models'], 'has closed'],
  [['-file-suffix', 'jav:Test.java'], 'java:'],
])('says what to use in place of %j', async (args, advice) => {
  expect(await new Project().cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(advice) });
});
