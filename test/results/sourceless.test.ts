import { describe, expect, it } from 'vitest';
import { BUILTIN, byMethod, type Files, Project } from '../support/project.ts';
import { javaClass } from '../support/suites.ts';

const GROOVY = 'src/test/groovy/app/PasswordTest.groovy';
const testcase = (className: string, name: string, inside = '', more = '') =>
  `<testcase classname="${className}" name="${name}" ${more}>${inside}</testcase>`;
const junit = (...cases: string[]) => `<testsuite name="all">${cases.join('')}</testsuite>`;
const WRONG = testcase('app.PasswordTest', 'testRejectsWrongPassword');
const JAVA = testcase('app.DateTest', 'formats');
const RESULTS = ['-results', 'results.xml'];

const project = (cases: string[], files: Files = {}) =>
  new Project({
    'src/test/java/app/DateTest.java': javaClass('DateTest', '@Test void formats() {}'),
    [GROOVY]: 'package app\nclass PasswordTest {\n  void testRejectsWrongPassword() {}\n}',
    ...files,
    'results.xml': junit(JAVA, ...cases),
  });

describe('a result with no readable source', () => {
  it('becomes a row with its status, a verdict from its name, and blank checks', async () => {
    const [row] = await project([WRONG]).rows(...RESULTS, ...BUILTIN);
    expect(row).toMatchObject({
      fqcn: 'app.PasswordTest',
      method: 'testRejectsWrongPassword',
      file: GROOVY,
      line: '3',
      status: 'passed',
      known_from: 'results',
      ai_security_relevant: 'true',
      ai_reason: expect.stringMatching(/^Judged by its name/),
      loc: '',
      outcome_checks: '',
      interaction_checks: '',
      check_strength: '',
      ai_interaction_score: '',
    });
  });

  it('raises one finding for each language, and is not counted as proven or as weak', async () => {
    const mixed = project(
      [
        WRONG,
        testcase('app.PasswordTest', 'hashes [cost: 4, #0]'),
        testcase('app.PasswordTest', 'hashes [cost: 5, #1]', '<failure/>'),
        testcase('spec.login_spec', 'Login greets', '<skipped/>', 'file="./spec/login_spec.rb"'),
        testcase('server', 'dates::tests::parses'),
        testcase('app.Generated', 'runs'),
        testcase('app.DateTest', 'vanished'),
      ],
      { 'spec/login_spec.rb': '', 'src/dates.rs': '#[cfg(test)] mod tests {\n#[test]\nfn parses() {} }' },
    );
    const rows = (await mixed.rows(...RESULTS)).filter(({ known_from }) => known_from === 'results');
    expect(rows.map(({ file, method, status }) => `${file} ${method} ${status}`)).toEqual([
      'results.xml runs passed',
      'spec/login_spec.rb Login greets skipped',
      'src/dates.rs dates::tests::parses passed',
      `${GROOVY} hashes failed`,
      `${GROOVY} testRejectsWrongPassword passed`,
    ]);
    const { stdout, stderr } = await mixed.cli('report', ...RESULTS);
    expect(stdout + stderr).toMatch(/0 passed with real checks, 1 passed with unknown checks/);
    const messages = mixed
      .json()
      .findings.flatMap(({ rule, message }: Record<string, string>) =>
        rule === 'scan/incomplete' ? message!.replace(/.*: /, '') : [],
      );
    expect(messages.sort()).toEqual([
      '1 Ruby test.',
      '1 Rust test.',
      '1 test with no readable source.',
      '2 Groovy tests.',
      'The result "app.DateTest.vanished" (passed) matches no test declaration for certain.',
    ]);
  });

  it('is left out with its file', async () => {
    expect(byMethod(await project([WRONG]).rows(...RESULTS, '-exclude', '*.groovy'), 'status')).toEqual({
      formats: 'passed',
    });
  });

  it('takes overrides, which a scan without results does not call stale', async () => {
    const overrides =
      'overrides:\n  - fqcn: app.PasswordTest\n    method: testRejectsWrongPassword\n    securityRelevant: false';
    const overridden = project([WRONG], { '.methodatlas-overrides.yaml': overrides });
    expect(await overridden.findings()).toEqual([]);
    await overridden.findings(...RESULTS);
    expect(overridden.csv()[0]).toMatchObject({ classified_by: 'override', ai_security_relevant: 'false' });
  });

  it('survives a merge', async () => {
    const sharded = project([WRONG]).write({ 'other.xml': junit(WRONG.replace('></', '><failure/></')) });
    await sharded.cli('report', ...RESULTS, '-out', 'parts/1');
    await sharded.cli('report', '-results', 'other.xml', '-out', 'parts/2');
    await sharded.cli('merge', 'parts', '-out', 'all');
    expect(byMethod(sharded.csv('all'), 'status')).toEqual({ testRejectsWrongPassword: 'failed', formats: 'passed' });
  });
});

describe('the gate on such a test', () => {
  const BASELINE = ['-baseline', 'methodatlas-baseline.json'];
  const losses = async (gated: Project, ...args: string[]) =>
    (await gated.findings(...BASELINE, ...args)).filter((finding) => !finding.startsWith('scan/incomplete'));

  it('misses it in a run, but not in a scan without results', async () => {
    const gated = project([WRONG]);
    await gated.cli('baseline', ...RESULTS);
    await gated.cli('baseline', '-update');
    expect(await losses(gated)).toEqual([]);
    expect(await losses(gated, ...RESULTS)).toEqual([]);
    expect(await losses(gated, ...RESULTS, '-exclude', '*.groovy')).toEqual([`scan/narrowed ${GROOVY}:1`]);
    gated.write({ 'results.xml': junit(JAVA) });
    expect(await losses(gated, ...RESULTS)).toEqual([`security-test/not-run ${GROOVY}:1`]);
    gated.remove(GROOVY);
    expect(await losses(gated)).toEqual([`security-test/removed ${GROOVY}:1`]);
  });

  it('lets no leftover result stand in for a deleted test', async () => {
    const file = 'src/test/java/app/LoginTest.java';
    const code = '@Test void rejectsWrongPassword() { assertEquals(401, login("wrong")); }';
    const gated = project([testcase('app.LoginTest', 'rejectsWrongPassword')], {
      [file]: javaClass('LoginTest', code),
    });
    await gated.cli('baseline', ...RESULTS);
    gated.remove(file);
    expect(await losses(gated, ...RESULTS)).toContain(`security-test/removed ${file}:1`);
  });
});
