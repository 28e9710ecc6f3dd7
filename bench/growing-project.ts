/** A project that grows in every way at once: tests, guards, controls, overrides, results and mutants. */
import { folderOf } from './measure.ts';

type File = [file: string, content: string];

const times = <T>(count: number, make: (at: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));
const nameOf = (at: number): string => `rejectsWrongPassword${at}`;

/** A test file in each language, from its number and the names of its tests. */
const TEST_FILES: ((id: number, tests: (write: (name: string) => string) => string) => File)[] = [
  (id, tests) => [
    `src/test/java/Java${id}Test.java`,
    `import org.junit.jupiter.api.Test;\nclass Java${id}Test {\n${tests((name) => `  @Test\n  void ${name}() {\n    assertEquals(401, auth.login("${name}"));\n  }`)}\n}\n`,
  ],
  (id, tests) => [
    `src/test/kotlin/Kotlin${id}Test.kt`,
    `import org.junit.jupiter.api.Test\nclass Kotlin${id}Test {\n${tests((name) => `  @Test\n  fun ${name}() {\n    assertEquals(401, auth.login("${name}"))\n  }`)}\n}\n`,
  ],
  (id, tests) => [
    `Tests/Sharp${id}Tests.cs`,
    `using Xunit;\nclass Sharp${id}Tests {\n${tests((name) => `  [Fact]\n  public void ${name}() {\n    Assert.Equal(401, auth.Login("${name}"));\n  }`)}\n}\n`,
  ],
  (id, tests) => [
    `test/script${id}.test.js`,
    tests((name) => `it('${name}', () => {\n  expect(login('${name}')).toBe(401);\n});`),
  ],
  (id, tests) => [
    `tests/test_python${id}.py`,
    `import pytest\n\n${tests((name) => `def test_${name}():\n    assert login("${name}") == 401\n`)}`,
  ],
  (id, tests) => [
    `go${id}/login_test.go`,
    `package login\n\nimport "testing"\n\n${tests((name) => `func Test_${name}(t *testing.T) {\n\tif login("${name}") != 401 {\n\t\tt.Fatal("let in")\n\t}\n}`)}\n`,
  ],
];

const guardedFile = (count: number): string =>
  `const router = require('express').Router();\n${times(count, (at) => `router.get('/${at}', (req, res) => {\n  if (!req.user.isAdmin) return res.sendStatus(403);\n});\n`).join('')}module.exports = router;\n`;

function mutationsOf(sources: File[], count: number): string {
  const mutants = times(count, (at) =>
    ['true', 'false'].map((replacement) => ({
      location: { start: { line: at * 3 + 3, column: 7 }, end: { line: at * 3 + 3, column: 24 } },
      replacement,
      status: 'Survived',
    })),
  ).flat();
  const files = Object.fromEntries(sources.map(([file, source]) => [file, { source, mutants }]));
  return JSON.stringify({ schemaVersion: '1.0', files });
}

/** Each language gets `files` files of `size` tests. There are as many files of `size` guards. */
export function growingProject(files: number, size: number): string {
  const tests = (write: (name: string) => string): string => times(size, (at) => write(nameOf(at))).join('\n');
  const sources = times(files, (id): File => [`routes${id}.js`, guardedFile(size)]);
  const mounts = times(files, (id) => `app.use('/${id}', require('./routes${id}'));\n`).join('');
  const javaTests = times(files * size, (at) => ({
    fqcn: `Java${at % files}Test`,
    method: nameOf(Math.floor(at / files)),
  }));
  const controls = javaTests.map((test, at) => ({
    id: `C-${at}`,
    title: `Control ${at}`,
    tests: [test, { ...test, method: `${test.method}Again*` }],
    code: [`routes${at % files}.js`],
  }));
  const overrides = javaTests.map((test) => ({ ...test, securityRelevant: true, tags: ['auth'] }));
  const results = javaTests.map(({ fqcn, method }) => `<testcase classname="${fqcn}" name="${method}"/>`);
  return folderOf([
    ...TEST_FILES.flatMap((write) => times(files, (id) => write(id, tests))),
    ...sources,
    ['app.js', `const app = require('express')();\n${mounts}`],
    ['.gitignore', 'out/\n'],
    ['methodatlas-controls.yaml', JSON.stringify({ controls: controls.filter((_, at) => at % 4 === 0) }, null, 1)],
    ['.methodatlas-overrides.yaml', `overrides:\n${overrides.map((each) => `  - ${JSON.stringify(each)}\n`).join('')}`],
    ['out/decisions.yaml', JSON.stringify({ overrides: overrides.map((each) => ({ ...each, checks: 'sound' })) })],
    ['out/results.xml', `<testsuite>${results.join('\n')}</testsuite>`],
    ['out/mutations.json', mutationsOf(sources, size)],
  ]);
}
