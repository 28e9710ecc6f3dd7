import { expect, it } from 'vitest';
import { type Files, Project, ROOT } from '../support/project.ts';

const JUPITER = 'import org.junit.jupiter.api.*;';
const suite = (...cases: [string, string][]) =>
  `<testsuite>${cases.map(([type, name]) => `<testcase classname="${type}" name="${name}"/>`).join('')}</testsuite>`;

/** One column of every row, by file. */
async function column(name: string, files: Files) {
  const rows = await new Project(files).rows(...('r.xml' in files ? ['-results', 'r.xml'] : []));
  return Object.fromEntries(rows.map((row) => [row.file, row[name]]));
}

const contract = (name: string) =>
  `package ${name}; ${JUPITER} public abstract class Contract { @Test public void denies() {} }`;

it.each([
  ['an import', 'package a.web; import b.Contract; class WebTest extends Contract {}', 'not-run', 'passed'],
  ['a full name', 'package a.web; class WebTest extends b.Contract {}', 'not-run', 'passed'],
  ['an import of a package', 'package a.web; import a.*; class WebTest extends Contract {}', 'passed', 'not-run'],
  [
    'an import from a library',
    'package a.web; import lib.Contract; class WebTest extends Contract {}',
    'not-run',
    'not-run',
  ],
])('finds a base class by %s', async (_, subclass, a, b) => {
  const files = { 'a/Contract.java': contract('a'), 'b/Contract.java': contract('b'), 'a/web/WebTest.java': subclass };
  expect(await column('status', { ...files, 'r.xml': suite(['a.web.WebTest', 'denies']) })).toEqual({
    'a/Contract.java': a,
    'b/Contract.java': b,
  });
});

it("prefers a module's own base class, and leaves unknown what only the build could tell", async () => {
  const one = 'one/src/test/java/a/Contract.java';
  const two = 'two/src/test/java/a/Contract.java';
  const statuses = (module: string) =>
    column('status', {
      [one]: contract('a'),
      [two]: contract('a'),
      [`${module}/src/test/java/a/WebTest.java`]: 'package a; class WebTest extends Contract {}',
      'r.xml': suite(['a.WebTest', 'denies']),
    });
  expect(await statuses('two')).toEqual({ [one]: 'not-run', [two]: 'passed' });
  expect(await statuses('three')).toEqual({ [one]: 'unknown', [two]: 'unknown' });
});

it.each<[string, string, Files]>([
  ['a using', 'using B; namespace A2; class Web : Contract {}', {}],
  ['an alias', 'using C = B.Contract; namespace A2; class Web : C {}', {}],
  ['a global using', 'namespace A2; class Web : Contract {}', { 'Usings.cs': 'global using B;' }],
  [
    'a using in the project',
    'namespace A2; class Web : Contract {}',
    { 'P.csproj': '<Project><ItemGroup><Using Include="B" /></ItemGroup></Project>' },
  ],
  [
    'its arity',
    'using A; using B; namespace A2; class Web : Contract {}',
    { 'A.cs': 'namespace A; class Contract<T> { [Fact] void Denies() {} }' },
  ],
])('finds a C# base class by %s', async (_, subclass, more) => {
  const base = (name: string) => `namespace ${name}; class Contract { [Fact] void Denies() {} }`;
  const files = { 'A.cs': base('A'), 'B.cs': base('B'), 'Web.cs': subclass, 'r.xml': suite(['A2.Web', 'Denies']) };
  expect(await column('status', { ...files, ...more })).toEqual({ 'A.cs': 'not-run', 'B.cs': 'passed' });
});

it('keeps annotations in their own module', async () => {
  const java = (head: string) => `package app; ${JUPITER} ${head} class AuthTest { @Test void a() {} }`;
  const csharp = (head: string) => `namespace App; ${head} partial class Auth { [Test] void A() {} }`;
  expect(
    await column('status', {
      'a/src/test/java/app/AuthTest.java': java('@Disabled'),
      'b/src/test/java/app/AuthTest.java': java(''),
      'c/C.csproj': '',
      'c/Auth.cs': csharp('[Ignore("x")]'),
      'd/D.csproj': '',
      'd/Auth.cs': csharp(''),
    }).then(Object.values),
  ).toEqual(['skipped', 'unknown', 'skipped', 'unknown']);
});

it.each([
  [
    'JUnit 4',
    'B.java',
    'import org.junit.*; @Ignore class A {} class B extends A { @Test public void t() {} }',
    'unknown',
  ],
  ['Jupiter', 'B.java', `${JUPITER} @Disabled class A {} class B extends A { @Test void t() {} }`, 'unknown'],
  [
    'Jupiter, for a test of the base',
    'B.java',
    `${JUPITER} @Disabled abstract class A { @Test void t() {} } class B extends A {}`,
    'unknown',
  ],
  [
    'Jupiter, for its only heir',
    'B.java',
    `${JUPITER} abstract class A { @Test void t() {} } @Disabled class B extends A {}`,
    'skipped',
  ],
  [
    'Jupiter, for a static class',
    'B.java',
    `${JUPITER} @Disabled class A { static class B { @Test void t() {} } }`,
    'unknown',
  ],
  [
    'Jupiter, for a nested class',
    'B.java',
    `${JUPITER} @Disabled class A { @Nested class B { @Test void t() {} } }`,
    'skipped',
  ],
  [
    'TestNG',
    'B.java',
    'import org.testng.annotations.*; @Ignore class A {} class B extends A { @Test public void t() {} }',
    'skipped',
  ],
  ['NUnit', 'B.cs', '[Ignore("x")] class A {} class B : A { [Test] void T() {} }', 'unknown'],
  ['NUnit, for a nested class', 'B.cs', '[Ignore("x")] class A { class B { [Test] void T() {} } }', 'unknown'],
])('inherits a skip as %s does', async (_, file, source, status) => {
  expect(await column('status', { [file]: source })).toEqual({ [file]: status });
});

it('calls the helper that the compiler would, and knows nothing of an ambiguous one', async () => {
  const helper = (body: string) => `package a; class Checks { static void denied(int s) { ${body} } }`;
  const test = `package a; ${JUPITER} class T { @Test void t() { Checks.denied(get()); } }`;
  const counts = await column('outcome_checks', {
    'full/src/test/java/a/Checks.java': helper('org.junit.Assert.assertEquals(403, s);'),
    'hollow/src/test/java/a/Checks.java': helper(''),
    ...Object.fromEntries(['full', 'hollow', 'other'].map((module) => [`${module}/src/test/java/a/T.java`, test])),
  });
  expect(Object.values(counts)).toEqual(['1', '0', '']);
});

it('gives no JVM result to a JS test', async () => {
  const files = { 'a.test.js': "it('rejects', () => {});", 'r.xml': suite(['com.acme.TokenKtTest', 'rejects']) };
  expect(await column('status', files)).toEqual({ 'a.test.js': 'not-run', 'r.xml': 'passed' });
});

it('follows chains of helpers that are longer than the stack is deep', async () => {
  const chain = (length: number, link: (n: number, isLast: boolean) => string) =>
    Array.from({ length }, (_, n) => link(n, n === length - 1));
  const classes = chain(
    3000,
    (n, isLast) => `class H${n} { static void go${n}() { ${isLast ? 'assertTrue(a);' : `H${n + 1}.go${n + 1}();`} } }`,
  );
  const modules = chain(50, (n, isLast) =>
    isLast ? 'export const go = () => expect(a).toBe(1);' : `export * from './h${n + 1}';`,
  );
  const counts = await column('outcome_checks', {
    'Across.java': `${JUPITER} class Across { @Test void t() { H0.go0(); } }`,
    // Neighbours in the chain lie in different files.
    ...Object.fromEntries(
      [0, 1].map((half) => [`test/Half${half}.java`, JUPITER + classes.filter((_, n) => n % 2 === half).join('\n')]),
    ),
    'within.test.js': `${chain(3000, (n, isLast) => `function h${n}() { ${isLast ? 'expect(a).toBe(1); h0();' : `h${n + 1}();`} }`).join('\n')} it('t', () => h0());`,
    'modules.test.js': "import { go } from './test/h0'; it('t', () => go());",
    ...Object.fromEntries(modules.map((text, n) => [`test/h${n}.js`, text])),
  });
  expect(counts).toEqual({ 'Across.java': '1', 'within.test.js': '1', 'modules.test.js': '1' });
});

it('keeps an override when only a tag is added', async () => {
  const project = new Project({ 'A.java': `${JUPITER}\nclass A {\n  @Test\n  void t() {}\n}` });
  const [{ test_hash }] = await project.rows();
  project.write({
    '.methodatlas-overrides.yaml': `overrides:\n- { fqcn: A, method: t, testHash: "${test_hash}", securityRelevant: false }`,
  });
  expect(await project.edit('A.java', '@Test', '@Test\n  @Tag("fast")').findings()).toEqual([]);
  expect(await project.edit('A.java', '{}', '{ f(); }').findings()).toEqual([
    'override/stale .methodatlas-overrides.yaml:2',
  ]);
});

it('keeps a flat heap over repeated scans', async () => {
  const project = new Project({
    'watch.mjs': `import { writeFileSync } from 'node:fs';
      const { scan } = await import(${JSON.stringify(`${ROOT}/dist/core.js`)});
      const word = (n) => [...n.toString(26)].map((digit) => String.fromCharCode(97 + parseInt(digit, 26))).join('');
      const used = [];
      for (let edit = 1; edit <= 30; edit++) {
        const test = (n) => \`it('rejects \${word(edit * 1e4 + n)} token', () => { expect(check\${word(edit * 1e5 + n)}('\${word(edit * 1e6 + n)}')).toBe(401); });\`;
        writeFileSync('a.test.js', Array.from({ length: 300 }, (_, n) => test(n)).join('\\n'));
        await scan(['.'], { noCache: true });
        gc();
        used.push(process.memoryUsage().heapUsed / 1e6);
      }
      console.log(used.at(-1) - used[9]);`,
  });
  expect(Number((await project.node('--expose-gc', 'watch.mjs')).stdout || NaN)).toBeLessThan(2);
});

it('computes no verdict for a scan that shows none', async () => {
  const project = new Project({ 'a.test.js': "it('rejects a forged token', () => {});" });
  const cached = async (...args: string[]) => {
    await project.cli('-cache-dir', 'cache', ...args);
    return (await project.run('sh', ['-c', 'cat cache/files/* && rm -r cache'])).stdout;
  };
  expect(await cached()).not.toContain('verdict');
  expect(await cached('-ai', '-ai-provider', 'builtin')).toContain('verdict');
});
