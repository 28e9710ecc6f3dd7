import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { type Files, Project } from '../support/project.ts';
import { javaClass, LOGIN } from '../support/suites.ts';

const OVERRIDES = '.methodatlas-overrides.yaml';
const EVERY_TEST = { [OVERRIDES]: "overrides:\n  - { file: '**', securityRelevant: true, tags: [access-control] }\n" };
const JUPITER = 'import org.junit.jupiter.api.Test;\n';
const GINKGO = 'package a\nimport . "github.com/onsi/ginkgo/v2"\n';

/** «These» are what is written. */
const CASES: [name: string, file: string, marked: string, others?: Files][] = [
  [
    'Jupiter',
    'A.java',
    `«import org.junit.jupiter.api.Tag;\n»${JUPITER}class A {\n\t@Test // quick\n\t«@Tag("security")\n\t@Tag("access-control")\n\t»void a() {}\n}`,
  ],
  [
    'Jupiter, beside a tag',
    'A.java',
    'import org.junit.jupiter.api.*;\nclass A { @Tags({@Tag("fast")}) @Test «@Tag("security") @Tag("access-control") »public void a() {} }',
  ],
  [
    'Jupiter, where Tag is taken',
    'A.java',
    `${JUPITER}@org.junit.jupiter.api.Tag("security") class A { Tag t; @Test «@org.junit.jupiter.api.Tag("access-control") »void a() {} }`,
  ],
  [
    'TestNG',
    'A.java',
    'import org.testng.annotations.Test;\nclass A { @Test«(groups = {"security", "access-control"})» public void a() {}\n@Test(groups = {"fast"«, "security", "access-control"»}, priority = 1) public void b() {}\n@Test(priority = 1«, groups = {"security", "access-control"}») public void c() {} }',
  ],
  [
    'JUnit 4',
    'A.java',
    'package a;\nimport org.junit.Test;\n«import org.junit.experimental.categories.Category;\n»class A { @Test «@Category({Security.class, AccessControl.class}) »public void a() {} }',
    {
      'Security.java': 'package a;\npublic interface Security {}',
      'AccessControl.java': 'package a;\npublic interface AccessControl {}',
    },
  ],
  [
    'Kotlin',
    'ATest.kt',
    '«import org.junit.jupiter.api.Tag\n»import org.junit.jupiter.api.Test\nclass A {\n  @Test\n  «@Tag("security")\n  @Tag("access-control")\n  »fun `a b`() {}\n}\n',
  ],
  [
    'Kotest',
    'ASpec.kt',
    '«import io.kotest.core.NamedTag\n»import io.kotest.core.spec.style.FunSpec\nclass A : FunSpec({\n  test("a")«.config(tags = setOf(NamedTag("security"), NamedTag("access-control")))» { f() }\n  test("b").config(enabled = true«, tags = setOf(NamedTag("security"), NamedTag("access-control"))») { f() }\n})\n',
  ],
  [
    'xUnit',
    'A.cs',
    'using Xunit;\nclass A {\n    [Fact, Trait("Owner", "x")]\n    «[Trait("Tag", "security")]\n    [Trait("Tag", "access-control")]\n    »public void B() {}\n}',
  ],
  [
    'NUnit',
    'A.cs',
    'using NUnit.Framework;\nclass A { [TestCase(1)] «[Category("security")] [Category("access-control")] »public void B(int a) {} }',
  ],
  [
    'MSTest',
    'A.cs',
    'class A { [TestMethod] «[TestCategory("security")] [TestCategory("access-control")] »public void B() {} }',
  ],
  [
    'Jest',
    'a.test.js',
    "«// @group security @group access-control\n»// eslint-disable-next-line\nit('a', () => {});\n",
  ],
  [
    'Playwright',
    'a.spec.ts',
    "import { test } from '@playwright/test';\ntest('a'«, { tag: ['@security', '@access-control'] }», async () => {});\ntest('b', { tag: ['@fast'«, '@security', '@access-control'»] }, async () => {});\n",
  ],
  [
    'Vitest with tags',
    'a.test.ts',
    "it('a', { timeout: 1«, tags: ['security', 'access-control']» }, () => {});\n",
    { 'vitest.config.ts': 'export default { test: { strictTags: false } };' },
  ],
  [
    'pytest',
    'test_a.py',
    '"""Doc\nimport x\n"""\nfrom a import (\n  b,\n)\n«import pytest\n»\n@other\n«@pytest.mark.security\n@pytest.mark.access_control\n»def test_a():\n    pass\n',
  ],
  [
    'Django',
    'test_a.py',
    'from django.test import TestCase\n«from django.test import tag\n»class A(TestCase):\n    «@tag("security", "access-control")\n    »def test_a(self):\n        pass\n',
  ],
  [
    'Ginkgo',
    'a_test.go',
    `${GINKGO}var _ = Describe("a", func() {\n\tIt("b"«, Label("security", "access-control")», func() {})\n\tIt("c", Label("fast"«, "security", "access-control"»), func() {})\n})\n`,
  ],
];
const before = (marked: string) => marked.replace(/«[^»]*»/g, '');
const after = (marked: string) => marked.replace(/[«»]/g, '');
const apply = (project: Project, ...args: string[]) => project.cli('-apply-tags', ...args);

describe.concurrent.each(CASES)('%s', (_, file, marked, others) => {
  it('gets its tags once, keeps its decisions, and loses them again by its old CSV', async () => {
    const project = new Project({ [file]: before(marked), ...others });
    const csv = (await project.cli()).stdout;
    const pinned = (await project.rows()).map(
      (row) => `  - { file: ${file}, testHash: '${row.test_hash}', accept: skipped }\n`,
    );
    const overrides = EVERY_TEST[OVERRIDES] + pinned.join('');
    project.write({ [OVERRIDES]: overrides, 'old.csv': csv });

    const { stdout, stderr } = await apply(project);
    expect(project.read(file), stderr).toBe(after(marked));
    expect(stdout).toMatch(new RegExp(`^Patched: ${file} \\(\\+\\d change\\(s\\)\\)\nDone`));
    expect((await apply(project)).output).toBe('Done: 0 changes in 0 files.\n');
    expect([project.read(OVERRIDES), (await project.findings()).join()]).toEqual([
      overrides,
      expect.not.stringContaining('stale'),
    ]);

    await project.cli('-apply-tags-from-csv', 'old.csv');
    expect(project.read(file)).toBe(before(marked));
  });
});

it.each([
  ['A.java', 'import org.junit.Test;\nclass A { @Test public void a() {} }', 'public interface AccessControl {}', {}],
  [
    'A.java',
    'import junit.framework.*;\nclass A extends TestCase { public void testA() {} }',
    'no annotation of Jupiter',
    {},
  ],
  ['a_test.go', 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n', 'have no tags', {}],
  [
    'test_a.py',
    'def test_a(): pass\n',
    'Register the mark "security"',
    { 'pytest.ini': '[pytest]\naddopts = --strict-markers\n' },
  ],
  ['test_a.py', 'import unittest\nclass A(unittest.TestCase):\n  def test_a(self): pass\n', 'unittest has no tags', {}],
  [
    'test_a.py',
    'def test_a(): pass\n',
    'already gives the mark "security" a meaning',
    { 'conftest.py': 'def pytest_runtest_setup(item):\n  if item.get_closest_marker("security"): skip()\n' },
  ],
  ['a_test.go', `${GINKGO}var _ = Describe("a", func() { It("b", args...) })\n`, 'spread from a list', {}],
  ['a_test.go', `${GINKGO}var _ = Describe("a", func() { Label := 1; It("b", func() {}) })\n`, '"Label" is taken', {}],
  ['A.java', `${JUPITER}class A { @Test void a() {} void b( {} }`, 'does not parse', {}],
])('leaves %s where a tag would break it, and says why (%#)', async (file, text, cause, others) => {
  const project = new Project({ [file]: text, ...EVERY_TEST, ...others });
  expect((await apply(project)).stderr).toContain(cause);
  expect(project.read(file)).toBe(text);
});

it.each([
  ['CRLF', (text: string) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['a byte order mark', (text: string) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['Latin-1', (text: string) => Buffer.from(text, 'latin1')],
])('keeps %s', async (_, save) => {
  const marked = `// Zoë\n${CASES[0][2]}`;
  const project = new Project({ 'A.java': save(before(marked)), ...EVERY_TEST });
  await apply(project);
  expect(readFileSync(project.path('A.java'))).toEqual(save(after(marked)));
});

it('prints a diff in a dry run, which git can apply', async () => {
  const project = new Project({ 'login.test.js': LOGIN });
  project.write({ patch: (await apply(project, '-dry-run')).stdout });
  expect(project.read('login.test.js')).toBe(LOGIN);
  expect((await project.run('git', ['apply', 'patch'])).code).toBe(0);
  expect((await project.rows()).map(({ tags }) => tags.split(';')[0])).toEqual([
    'security',
    'security',
    'security',
    '',
  ]);
});

it("trips no baseline, and renews a class's hash in the override file", async () => {
  const project = new Project({
    'login.test.js': LOGIN,
    'A.java':
      'import org.junit.Test;\nclass A { @Test public void deniesAccessToGuests() { assertEquals(403, get()); } }',
  });
  const { content_hash: hash } = (await project.rows('-content-hash')).at(-1)!;
  await project
    .write({ [OVERRIDES]: `overrides:\n  - { fqcn: login, accept: skipped, testHash: ${hash} }\n` })
    .cli('baseline');
  expect((await apply(project)).stdout).toContain(`Patched: ${OVERRIDES}`);
  expect(await project.cli('report', '-baseline', 'methodatlas-baseline.json', '-fail-on', 'low')).toMatchObject({
    code: 0,
  });
});

describe('from a CSV', () => {
  const members = '@Test @Tag("fast") @DisplayName("Old") void a() {}\n@Test void b() {}';
  const fromCsv = async (csv: string, ...args: string[]) => {
    const project = new Project({
      'A.java': javaClass('A', members),
      'B.cs': 'class B { [Fact, Trait("Tag", "x"), Trait("Owner", "y")] void C() {} }',
      't.csv': csv,
    });
    return {
      ...(await project.cli('-apply-tags-from-csv', 't.csv', ...args)),
      java: project.read('A.java'),
      csharp: project.read('B.cs'),
    };
  };

  it('writes names with their quotes escaped, and removes only tags', async () => {
    const { java, csharp } = await fromCsv(
      'fqcn,method,tags,display_name\napp.A,a,,\napp.A,b,,"Say ""no"""\nB,C,,a\\b\n',
    );
    expect(java).toContain('@Test @DisplayName("Old") void a() {}\n@Test @DisplayName("Say \\"no\\"") void b()');
    expect(csharp).toContain('[Fact(DisplayName = "a\\\\b"), Trait("Owner", "y")] void');
  });

  it('leaves tags alone without their column, and promotes only sure verdicts', async () => {
    expect((await fromCsv('fqcn,method,display_name\napp.A,a,New\n')).java).toContain(
      '@Test @Tag("fast") @DisplayName("New") void a',
    );
    const promoting = (confidence: string) =>
      fromCsv(`fqcn,method,tags,ai_tags,ai_confidence\napp.A,b,,security,${confidence}\n`, '-promote-ai');
    expect((await promoting('0.5')).java).toContain('@Tag("security") void b');
    expect((await promoting('0.4')).java).toContain(members);
  });

  it('writes nothing from the limit of mismatches on', async () => {
    const csv = 'fqcn,method,tags\napp.A,a,\napp.A,b,\nB,C,x\n';
    expect(await fromCsv(`${csv}B,Gone,\n`, '-mismatch-limit', '1')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('B::Gone'),
      java: expect.stringContaining(members),
    });
    expect(await fromCsv(csv, '-mismatch-limit', '0')).toMatchObject({
      code: 0,
      java: expect.not.stringContaining('fast'),
    });
  });
});

it("removes no mark that is a plugin's setting", async () => {
  const marks = '@pytest.mark.django_db\n@pytest.mark.timeout(5)\n';
  const project = new Project({ 'test_a.py': `import pytest\n${marks}@pytest.mark.old\ndef test_a(): pass\n` });
  project.write({ 'tags.csv': (await project.cli()).stdout.replace('django_db;timeout;old', '') });
  expect((await project.cli('-apply-tags-from-csv', 'tags.csv')).stderr).toContain("a plugin's setting");
  expect(project.read('test_a.py')).toBe(`import pytest\n${marks}def test_a(): pass\n`);
});
