/** Less runs than before: rows of a table, and subclasses that inherit a test. */
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { keepsRows, sumOf } from '../../packages/core/src/gate/rows.ts';
import { sha256 } from '../../packages/core/src/support/text.ts';
import { Project } from '../support/project.ts';

const ALL = { '.methodatlas-overrides.yaml': "overrides: [{ file: '**', securityRelevant: true }]" };
const BASELINE = ['-baseline', 'methodatlas-baseline.json'];
const losses = async (project: Project, ...args: string[]) =>
  (await project.findings(...BASELINE, ...args))
    .map((finding) => finding.split(' ')[0])
    .filter((rule) => /weakened|changed|not-run|removed/.test(rule));

/** Each has the rows of an owner and a stranger, on a line each. */
const TABLES: Record<string, [file: string, source: string]> = {
  pytest: [
    'test_a.py',
    'import pytest\nCASES = [\n("owner", 200),\npytest.param("stranger", 403, id="x"),\n]\n@pytest.mark.parametrize("u,s", CASES)\ndef test_a(u, s):\n  assert read(u) == s\n',
  ],
  'a pytest class': [
    'test_a.py',
    'import pytest\n@pytest.mark.parametrize("u,s", [\n("owner", 200),\n("stranger", 403),\n])\nclass TestA:\n  def test_a(self, u, s):\n    assert read(u) == s\n',
  ],
  'a Go table': [
    'a_test.go',
    'package a\nimport "testing"\nfunc TestA(t *testing.T) {\ncases := map[string]struct{ u string; s int }{\n"a": {u: "owner", s: 200},\n"b": {u: "stranger", s: 403},\n}\nfor n, c := range cases { t.Run(n, func(t *testing.T) { if Read(c.u) != c.s { t.Fail() } }) }\n}\n',
  ],
  Ginkgo: [
    'a_test.go',
    'package a\nimport . "github.com/onsi/ginkgo/v2"\nvar _ = DescribeTable("a", func(u string, s int) { Expect(Read(u)).To(Equal(s)) },\nEntry("a", "owner", 200),\nEntry("b", "stranger", 403),\n)\n',
  ],
  CsvSource: [
    'ATest.java',
    'class ATest { @ParameterizedTest @CsvSource({\n"owner, 200",\n"stranger, 403",\n}) void a(String u, int s) { assertEquals(s, read(u)); } }',
  ],
  MethodSource: [
    'ATest.java',
    'class ATest { @ParameterizedTest @MethodSource("all") void a(String u, int s) { assertEquals(s, read(u)); }\nstatic Stream<Arguments> all() { return Stream.of(\narguments("owner", 200),\narguments("stranger", 403),\narguments("admin", 200)); } }',
  ],
  DataProvider: [
    'ATest.java',
    'class ATest { @Test(dataProvider = "all") void a(String u, int s) { assertEquals(s, read(u)); }\n@DataProvider Object[][] all() { return new Object[][] {\n{"owner", 200},\n{"stranger", 403},\n}; } }',
  ],
  Kotest: [
    'src/test/ATest.kt',
    'import io.kotest.core.spec.style.FunSpec\nclass ATest : FunSpec({ withData(\nrow("owner", 200),\nrow("stranger", 403),\nrow("admin", 200),\n) { (u, s) -> read(u) shouldBe s } })',
  ],
  InlineData: [
    'A.cs',
    'using Xunit; class A { [Theory]\n[InlineData("owner", 200)]\n[InlineData("stranger", 403)]\nvoid B(string u, int s) { Assert.Equal(s, Read(u)); } }',
  ],
  MemberData: [
    'A.cs',
    'using Xunit; class A { [Theory] [MemberData(nameof(All))] void B(string u, int s) { Assert.Equal(s, Read(u)); }\npublic static TheoryData<string, int> All => new() {\n{ "owner", 200 },\n{ "stranger", 403 },\n}; }',
  ],
  each: [
    'a.test.js',
    "it.each([\n['owner', 200],\n['stranger', 403],\n])('a %s', (u, s) => { expect(read(u)).toBe(s); });",
  ],
  'a template': [
    'a.test.js',
    "it.each`\nu | s\n${'owner'} | ${200}\n${'stranger'} | ${403}\n`('a $u', ({ u, s }) => { expect(read(u)).toBe(s); });",
  ],
  'a loop around it': [
    'a.test.js',
    "for (const [u, s] of [\n['owner', 200],\n['stranger', 403],\n]) it(`a ${u}`, () => { expect(read(u)).toBe(s); });",
  ],
};

it.each(Object.entries(TABLES))(
  'notices a lost or changed row of %s, and lets one be added',
  async (_, [file, source]) => {
    const project = new Project({ ...ALL, [file]: source });
    await project.cli('baseline');
    const after = (from: RegExp, to: string) => losses(project.write({ [file]: source }).edit(file, from, to));
    expect(await after(/.*stranger.*\n/, '')).toEqual(['security-test/weakened']);
    expect(await after(/403/, '200')).toEqual(['security-test/changed']);
    expect(await after(/(.*)owner(.*\n)/, '$1guest$2$&')).toEqual([]);
  },
);

it('knows the earlier rows among any others, from their count and sum', () => {
  const digests = (values: number[]) => values.map((value) => sha256(String(value)).slice(0, 10));
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(), { minLength: 2, maxLength: 16 }), fc.nat(), (values, seed) => {
      const earlier = values.filter((_, at) => at === 0 || (seed >> at) % 2);
      expect(keepsRows(sumOf(digests(earlier)), digests(values.toReversed()))).toBe(true);
      expect(keepsRows(sumOf(digests(earlier)), digests([-1, ...values.slice(1)]))).toBe(false);
    }),
    { seed: 1 },
  );
});

const xml = (...cases: string[]) =>
  `<testsuite name="pytest">${cases
    .map((each) => each.split(' '))
    .map(([owner, name]) => `<testcase classname="${owner}" name="${name}"/>`)
    .join('')}</testsuite>`;
const statusOf = async (project: Project) => (await project.rows('-results', 'r.xml'))[0].status;

it('does not pass a test of which only some rows ran, also where only a run shows them', async () => {
  const project = new Project({ ...ALL, 'test_a.py': TABLES.pytest[1], 'r.xml': xml('test_a test_a[a]') });
  expect(await statusOf(project)).toBe('not-run');
  project
    .edit('test_a.py', '"u,s", CASES', '"u,s", load()')
    .write({ 'r.xml': xml('test_a test_a[a]', 'test_a test_a[b]') });
  await project.cli('baseline', '-results', 'r.xml');
  expect(await losses(project, '-results', 'r.xml')).toEqual([]);
  expect(await losses(project.write({ 'r.xml': xml('test_a test_a[a]') }), '-results', 'r.xml')).toEqual([
    'security-test/not-run',
  ]);
});

it('passes a test whose rows ran in different shards', async () => {
  const project = new Project({
    ...ALL,
    'test_a.py': TABLES.pytest[1],
    'a.xml': xml('test_a test_a[a]'),
    'b.xml': xml('test_a test_a[b]'),
  });
  for (const [at, name] of ['a', 'b'].entries())
    await project.cli('report', '-results', `${name}.xml`, '-shard', `${at + 1}/2`, '-out', 'parts');
  await project.cli('merge', 'parts', '-out', 'all');
  expect(project.csv('all')[0].status).toBe('passed');
});

it.each([
  [
    'test_a.py',
    'class Base:\n  def test_a(self):\n    assert read() == 403\nclass TestLocal(Base): pass\nclass TestLdap(Base): pass\n',
    'test_a.',
    'test_a',
  ],
  [
    'A.java',
    'abstract class Base { @Test void a() { assertEquals(403, read()); } }\nclass TestLocal extends Base {}\nclass TestLdap extends Base {}\n',
    '',
    'a',
  ],
  [
    'A.cs',
    'abstract class Base { [Fact] void a() { Assert.Equal(403, Read()); } }\nclass TestLocal : Base {}\nclass TestLdap : Base {}\n',
    '',
    'a',
  ],
])('notices a subclass in %s that stops running a test', async (file, source, prefix, name) => {
  const [local, ldap] = ['TestLocal', 'TestLdap'].map((owner) => `${prefix}${owner} ${name}`);
  const project = new Project({ ...ALL, [file]: source, 'r.xml': xml(local, ldap) });
  await project.cli('baseline', '-results', 'r.xml');
  expect(await statusOf(project)).toBe('passed');
  expect(await losses(project.write({ 'r.xml': xml(local) }), '-results', 'r.xml')).toEqual(['security-test/not-run']);
  expect(await losses(project.edit(file, /class TestLdap.*/, ''))).toEqual(['security-test/weakened']);
});

it.each([
  [
    'test_a.py',
    'import pytest\n@pytest.mark.parametrize("p", ["a", pytest.param("", marks=pytest.mark.xfail)])\ndef test_a(p):\n  assert read(p) == 403\n',
    ['test_a test_a[a]', 'test_a test_a[]'],
  ],
  [
    'test_a.py',
    'import pytest\n@pytest.mark.xfail(OLD, reason="hole")\ndef test_a():\n  assert read() == 403\n',
    ['test_a test_a'],
  ],
  [
    'src/test/A.kt',
    'import io.kotest.core.spec.style.FunSpec\nabstract class Base : FunSpec({ test("a") { read() shouldBe 403 } })\nclass Local : Base()\n@Ignored\nclass Ldap : Base()\n',
    ['Local a'],
  ],
])('calls a test skipped where %s switches a part of it off', async (file, source, cases) => {
  expect(await statusOf(new Project({ [file]: source, 'r.xml': xml(...cases) }))).toBe('skipped');
});

it('keeps one short line a test, whatever looks like it', async () => {
  const source = (
    n: number,
  ) => `describe('unauthorized access is forbidden', () => { it('works', () => { expect(get('/admin/${n}').status).toBe(403); }); });
    describe('dates', () => { it('works', () => { expect(format(${n})).toBe('${n}'); }); });`;
  const project = new Project(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`m${n}.test.js`, source(n)])));
  await project.cli('baseline');
  const lines = project
    .read('methodatlas-baseline.json')
    .split('\n')
    .filter((line) => line.startsWith('{"file"'));
  expect([lines.length, lines.every(({ length }) => length < 400)]).toEqual([50, true]);
  expect(await losses(project.edit('m7.test.js', /.*403.*/, ''))).toEqual(['security-test/removed']);
});

it.each([
  ['a row that gives way to a copy of another', '"guest"]', '"viewer"]', 'security-test/weakened'],
  ['one of two checks that expect the same', '  assert read(u, "b") == 403\n', '', 'security-test/changed'],
])('notices %s', async (_, from, to, rule) => {
  const project = new Project({
    ...ALL,
    'test_a.py':
      'import pytest\n@pytest.mark.parametrize("u", ["viewer", "guest"])\ndef test_a(u):\n  assert read(u, "a") == 403\n  assert read(u, "b") == 403\n',
  });
  await project.cli('baseline');
  expect(await losses(project.edit('test_a.py', from, to))).toEqual([rule]);
});
