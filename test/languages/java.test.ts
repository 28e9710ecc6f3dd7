import { expect, it } from 'vitest';
import { byMethod, Project } from '../support/project.ts';
import { javaClass } from '../support/suites.ts';

const names = (rows) => rows.map(({ fqcn, method }) => `${fqcn}#${method}`);

it('describes a test: name, lines, inherited tags, display name and skip', async () => {
  const rows = await new Project({
    'Anything.java': `package a.b;
import org.junit.jupiter.api.*;
@Tag("outer")
class Anything {
  static final String SLOW = "sl" + "ow";
  /** Not counted. */
  @Test
  @Tags({@Tag("x"), @Tag(SLOW)})
  @DisplayName("Says \\"hi\\"")
  void first() {
  }
  @Nested @Disabled class Inner { @ParameterizedTest @ValueSource(ints = {1, 2}) void second(int n) {} }
  @BeforeEach void setUp() {}
  void helper() {}
}`,
  }).rows();
  expect(rows).toMatchObject([
    {
      fqcn: 'a.b.Anything',
      method: 'first',
      loc: '5',
      line: '10',
      tags: 'x;slow;outer',
      display_name: 'Says "hi"',
      status: 'unknown',
    },
    { fqcn: 'a.b.Anything.Inner', method: 'second', tags: 'outer', status: 'skipped' },
  ]);
});

it('knows JUnit 3, JUnit 4 and TestNG', async () => {
  const rows = await new Project({
    'Base.java': 'import junit.framework.TestCase; public abstract class Base extends TestCase {}',
    'Three.java':
      'public class Three extends Base { public void testOld() {} public void other() {} void testHidden() {} }',
    'Four.java':
      'import org.junit.*; public class Four { @Test @Category(Slow.class) public void four() {} @Ignore @Test public void off() {} }',
    'Ng.java': `import org.testng.annotations.*; @Test(groups = "ng") public class Ng {
      public void implied() {} @BeforeMethod public void before() {} @DataProvider public Object[][] data() { return null; }
      private void hidden() {} @Test(enabled = false) public void disabled() {} }`,
  }).rows();
  expect(rows.map(({ method, tags, status }) => `${method} ${tags} ${status}`)).toEqual([
    'four Slow unknown',
    'off  skipped',
    'implied ng unknown',
    'disabled ng skipped',
    'testOld  unknown',
  ]);
});

it('follows composed annotations and base classes across files', async () => {
  const rows = await new Project({
    'Guarded.java': 'package app; import org.junit.jupiter.api.*; @Test @Tag("security") public @interface Guarded {}',
    'Twice.java': 'package app; @Guarded public @interface Twice {}',
    'Base.java': javaClass('Base', '', '@Tag("base") abstract '),
    'Uses.java': 'package app; class Uses extends Base { @Twice void composed() {} @Deprecated void plain() {} }',
  }).rows();
  expect(byMethod(rows, 'tags')).toEqual({ composed: 'security;base' });
});

it('gives overloads their own ids, and tells an empty display name from none', async () => {
  const project = new Project({
    'A.java': javaClass('A', '@Test void m() {}\n@Test @DisplayName("") void m(TestInfo info) {}'),
  });
  expect(new Set((await project.rows()).map(({ test_id }) => test_id)).size).toBe(2);
  expect(await project.findings()).toEqual(['annotation/empty-display-name A.java:5']);
});

it('finds nothing in comments, strings, ignored folders and node_modules', async () => {
  const test = javaClass('A', '@Test void hidden() {}');
  const rows = await new Project({
    'B.java': javaClass('B', '// @Test void comment() {}\nString s = "@Test void text() {}";\n@Test void real() {}'),
    '.gitignore': 'build/\n',
    'build/A.java': test,
    'node_modules/x/A.java': test,
  }).rows();
  expect(names(rows)).toEqual(['app.B#real']);
});

it('takes the discovery options', async () => {
  const project = new Project({
    'ATest.java': javaClass('ATest', '@Test void a() {} @Scenario void custom() {}'),
    'it/BIT.java': javaClass('BIT', '@Test void b() {}'),
  });
  expect(names(await project.rows('-file-suffix', 'IT.java'))).toEqual(['app.BIT#b']);
  expect(names(await project.rows('-exclude', 'it'))).toEqual(['app.ATest#a']);
  expect(names(await project.rows('-test-marker', 'Scenario'))).toEqual(['app.ATest#custom']);
});
