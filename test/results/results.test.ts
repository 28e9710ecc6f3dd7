import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readResults } from '../../packages/core/src/results/read.ts';
import { byMethod, CLI, type Files, Project } from '../support/project.ts';
import { javaClass } from '../support/suites.ts';
import { samplesFolder } from '../support/toolchains.ts';

const suite = (...cases: string[]) => `<testsuite name="app.A">${cases.join('')}</testsuite>`;
const result = (name: string, inner = '') => `<testcase classname="app.A" name="${name}">${inner}</testcase>`;
const create = (members: string, files) => new Project({ 'A.java': javaClass('A', members), ...files });
const statuses = async (project: Project) => byMethod(await project.rows('-results', '*.xml'), 'status');

const samples = samplesFolder();
describe.skipIf(!samples)("real frameworks' files", () => {
  it.each([
    ['junit/repeated-name.xml', { skipped: 1, failed: 1 }],
    ['junit/surefire-flaky.xml', { flaky: 1 }],
    ['junit/surefire-junit4.xml', { passed: 2, failed: 2, skipped: 1 }],
    ['junit/surefire-spaced-names.xml', { failed: 2 }],
    ['trx/mstest-legacy.trx', { passed: 3, failed: 1 }],
    ['trx/mstest2-inner-results.trx', { passed: 3, failed: 2 }],
    ['trx/nunit3.trx', { passed: 2, failed: 3, skipped: 1 }],
    ['trx/xunit2.trx', { passed: 5, failed: 5, skipped: 1 }],
    ['trx/xunit3-mtp.trx', { passed: 1, failed: 3 }],
  ])('%s has %j', async (file, expected) => {
    const [{ results }] = (await readResults(samples!, [join(samples!, 'test-results', file)])).files;
    const counts = {};
    for (const { status } of results) counts[status] = (counts[status] ?? 0) + 1;
    expect(counts).toEqual(expected);
  });
});

it('joins the results of subclasses that show no sign of tests', async () => {
  const project = create('@Test void a() {}', {
    'B.java': 'package app; class B extends A {}',
    'C.java': 'package app; class C<T> extends app.B implements Runnable {}',
    'D.cs': 'namespace App; class D { [Fact] void d() {} }',
    'E.cs': 'namespace App; class E(Fixture f) : D(f), IDisposable {}',
    'r.xml': suite(
      '<testcase classname="app.B" name="a"/>',
      '<testcase classname="app.C" name="a"/>',
      '<testcase classname="App.E" name="d"/>',
    ),
  });
  expect(await statuses(project)).toEqual({ a: 'passed', d: 'passed' });
});

it('does not take a todo for passed, as jest-junit writes it', async () => {
  const project = new Project({
    'a.test.js': "it.todo('later');",
    'r.xml': suite('<testcase classname=" later" name=" later"/>'),
  });
  expect(await statuses(project)).toEqual({ later: 'todo' });
});

it('sums up several executions', async () => {
  const project = create('@Test void a() {} @Test void b() {} @Test void c() {} @Test void d() {}', {
    'r.xml': suite(
      result('a[1]'),
      result('a[2]', '<error/>'),
      result('b', '<flakyFailure/>'),
      result('c[1]', '<skipped/>'),
      result('c[2]'),
    ),
  });
  expect(await statuses(project)).toEqual({ a: 'failed', b: 'flaky', c: 'skipped', d: 'not-run' });
});

it('joins display names, and guesses nothing', async () => {
  const project = create(
    '@Test @DisplayName("Nice one") void a() {} @ParameterizedTest void b(int n) {} @ParameterizedTest void c(int n) {}',
    {
      'r.xml': suite(result('Nice one'), result('[1] x')),
    },
  );
  expect(await statuses(project)).toEqual({ a: 'passed', b: 'unknown', c: 'unknown' });
  expect(await project.findings('-results', 'r.xml')).toEqual(['scan/incomplete r.xml:1']);
});

it("joins the .NET frameworks' spellings", async () => {
  const names = [
    ['App.Outer+Inner', 'Nested'],
    ['App.Outer, App, Version=1.0', 'Legacy'],
    ['App.Outer', 'Rows(1,&quot;a.b&quot;)'],
    ['App.Outer', 'App.Outer.Qualified'],
  ];
  const project = new Project({
    'A.cs':
      'namespace App; class Outer { [Test] void Legacy() {} [TestCase(1)] void Rows(int n) {} [Fact] void Qualified() {} class Inner { [Fact] void Nested() {} } }',
    'r.xml': `<TestRun><Results>${names.map((_, id) => `<UnitTestResult testId="${id}" testName="shown" outcome="Passed"/>`).join('')}</Results>
      ${names.map(([type, name], id) => `<UnitTest id="${id}"><TestMethod className="${type}" name="${name}"/></UnitTest>`).join('')}</TestRun>`,
  });
  expect(Object.values(await statuses(project))).toEqual(Array(4).fill('passed'));
});

it.each([
  ['truncated', suite(result('b')).slice(0, -5)],
  ['foreign', '<coverage/>'],
  ['empty', ''],
  ['entity', `<!DOCTYPE t [<!ENTITY name "b">]>${suite(result('&name;'))}`],
])('names a %s file, uses the others, and calls the rest unknown', async (_, text) => {
  const project = create('@Test void a() {} @Test void b() {}', {
    'good.xml': Buffer.from(`\ufeff${suite(result('a'))}`, 'utf16le'),
    'bad.xml': text,
  });
  expect(await statuses(project)).toEqual({ a: 'passed', b: 'unknown' });
  expect(await project.findings('-results', '*.xml')).toEqual(['scan/incomplete bad.xml:1']);
});

it.each([
  ['a child', result('a', '<quarantined/>')],
  ['a status', '<testcase classname="app.A" name="a" status="blocked"/>'],
])('passes no result with %s that it does not know', async (_, text) => {
  const project = create('@Test void a() {}', { 'r.xml': suite(text) });
  expect(await statuses(project)).toEqual({ a: 'unknown' });
  expect(await project.findings('-results', 'r.xml')).toEqual(['scan/incomplete r.xml:1']);
});

it.each([
  ['a failure that matches no test', suite(result('gone', '<failure/>'))],
  ['an error in a suite', suite(result('a'), '<error message="boom"/>')],
  ['a failure that is only counted', `<testsuite errors="1">${result('a')}</testsuite>`],
  [
    'a crashed host',
    '<TestRun><ResultSummary outcome="Failed"><RunInfo outcome="Error"><Text>Run aborted.</Text></RunInfo></ResultSummary></TestRun>',
  ],
  [
    "xUnit's failed clean-up",
    '<assemblies><assembly><errors><error type="test-class-cleanup"/></errors></assembly></assemblies>',
  ],
])('fails -fail-on failed on %s', async (_, text) => {
  expect(
    await create('@Test void a() {}', { 'r.xml': text }).cli('-results', 'r.xml', '-fail-on', 'failed'),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('results/failed (high)'),
  });
});

it.each([
  [
    'NUnit 3',
    `<test-run><test-suite type="TestFixture" result="Failed" site="Child"><test-case classname="App.T" methodname="A" name="B" result="Passed"/>
      <test-case classname="App.T" methodname="B" name="B(1)" result="Failed"/><test-case classname="App.T" methodname="C" name="C" result="Inconclusive"/></test-suite></test-run>`,
  ],
  [
    'NUnit 2',
    `<test-results><test-case name="App.T(1).A" result="Success"/><test-case name='App.T.B("a.b")' result="Error"/><test-case name="App.T.C" executed="False"/></test-results>`,
  ],
  [
    'xUnit',
    `<assemblies><assembly name="/ci/T.dll"><collection><test name="B" type="App.T" method="A" result="Pass"/>
      <test name="App.T.B(n: 1)" type="App.T" method="B" result="Fail"/><test type="App.T" method="C" result="Skip"/></collection></assembly></assemblies>`,
  ],
])("reads %s's own XML", async (_, text) => {
  const project = new Project({
    'T.cs': 'namespace App; class T { [Test] void A() {} [Test] void B(int n) {} [Test] void C() {} }',
    'r.xml': text,
  });
  expect(await statuses(project)).toEqual({ A: 'passed', B: 'failed', C: 'skipped' });
});

it("tells one class in two projects apart by a TRX's assembly", async () => {
  const source = 'namespace App; class T { [Fact] void A() {} }';
  const project = new Project({
    'Api/Api.csproj': '',
    'Api/T.cs': source,
    'Web/Web.csproj': '',
    'Web/T.cs': source,
    'r.xml': String.raw`<TestRun><UnitTestResult testId="1" outcome="Passed"/><UnitTest id="1"><TestMethod codeBase="D:\a\api\Web\bin\Web.dll" className="App.T" name="A"/></UnitTest></TestRun>`,
  });
  expect((await project.rows('-results', 'r.xml')).map(({ status }) => status)).toEqual(['not-run', 'passed']);
});

it('reads results that are larger than its heap', async () => {
  const log = `<system-out><![CDATA[${'\x1b[32mline\n'.repeat(6e6)}]]></system-out>`;
  const rows = Array.from({ length: 400_000 }, (_, n) => result(`a(String)[${n}]`));
  const project = create('@Test void a(String s) {}', { 'r.xml': suite(rows.join(''), log) });
  expect((await project.node('--max-old-space-size=64', CLI, 'report', '-results', 'r.xml')).code).toBe(0);
  expect(project.json().entries[0].outcome.executions.reduce((sum, { count = 1 }) => sum + count, 0)).toBe(400_000);
});

const passed = (file: string, name: string, inner = '') =>
  `<testcase classname="${file}" name="${name}">${inner}</testcase>`;
const DENIES = "it('denies', () => {});";

it.each<[string, Files, string, string, string[]]>([
  [
    'a short path beside a longer one',
    { 'e2e/a.spec.js': DENIES, 'e2e/auth/a.spec.js': `${DENIES} it('other', () => {});` },
    'r.xml',
    passed('a.spec.js', 'denies') + passed('auth/a.spec.js', 'other'),
    ['passed', 'not-run', 'passed'],
  ],
  [
    "a package's name in the path of the results",
    { 'packages/api/test/a.test.js': DENIES, 'test/a.test.js': DENIES },
    'reports/junit-api.xml',
    passed('test/a.test.js', 'denies'),
    ['passed', 'not-run'],
  ],
  [
    'rows that a hook cut short',
    { 'a.test.js': "describe('s', () => { for (const n of all) it(`row ${n}`, () => {}); });" },
    'r.xml',
    passed('s', 'row 1') + passed('s', '&quot;before each&quot; hook for &quot;row 2&quot;', '<failure/>'),
    ['unknown'],
  ],
  [
    'an expected failure in a variable or a branch',
    { 'a.test.js': "const o = { fails: true }; it('a', { ...o }, () => {}); (ok ? it : it.failing)('b', () => {});" },
    'r.xml',
    passed('a.test.js', 'a') + passed('a.test.js', 'b'),
    ['skipped', 'unknown'],
  ],
  [
    'a subclass that ran nothing',
    { 'A.java': `${javaClass('A', '@Test void a() {}', 'abstract ')} class B extends A {} class C extends A {}` },
    'r.xml',
    `${passed('app.B', 'a')}<testsuite name="app.C" tests="0"/>`,
    ['unknown'],
  ],
  [
    'an abstract class whose test is overridden',
    {
      'A.java':
        'import org.testng.annotations.*; abstract class A { @Test public void a() {} } class B extends A { @Override public void a() {} }',
    },
    'r.xml',
    passed('A', 'a'),
    ['unknown', 'unknown'],
  ],
])('credits no false pass with %s', async (_, files, path, cases, expected) => {
  const project = new Project({ ...files, [path]: `<testsuites>${cases}</testsuites>` });
  expect((await project.rows('-results', path)).map(({ status }) => status)).toEqual(expected);
});
