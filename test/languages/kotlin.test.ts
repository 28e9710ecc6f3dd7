import { describe, expect, it } from 'vitest';
import { Project, shapes } from '../support/project.ts';

const HOME = 'src/test/kotlin/app';
const source = (imports: string[], code: string) =>
  `package app\n${imports.map((name) => `import ${name}\n`).join('')}${code}\n`;
const JUNIT = 'org.junit.jupiter.api.*';

describe('Kotlin discovery', () => {
  it('reads names, tags and skips, and inherits from Java', async () => {
    const rows = await new Project({
      'src/test/java/app/Secure.java': `package app; @org.junit.jupiter.api.Tag("security") @org.junit.jupiter.api.Test public @interface Secure {}`,
      [`${HOME}/LoginTest.kt`]: source(
        [JUNIT],
        `@Tag("auth") class LoginTest {
          @Test fun \`denies a guest\`() = runTest { }
          @Secure fun derived() {}
          @Disabled @Test fun off() {}
          fun helper() {}
          @Nested inner class Inner { @kotlin.test.Test fun deep() {} }
        }`,
      ),
      [`${HOME}/LoginSpec.kt`]: source(
        ['io.kotest.core.spec.style.*'],
        `class LoginSpec : DescribeSpec({ describe("login") { it("denies") {}; xit("waits") {} } })
        class WordsSpec : StringSpec() { init { "plain".config(tags = setOf(NamedTag("security"))) {} } }`,
      ),
    }).rows();
    expect(rows.map(({ fqcn, method, tags, status }) => [fqcn, method, tags, status].join('|'))).toEqual([
      'app.LoginSpec|login > denies||unknown',
      'app.LoginSpec|login > waits||skipped',
      'app.WordsSpec|plain|security|unknown',
      'app.LoginTest|denies a guest|auth|unknown',
      'app.LoginTest|derived|security;auth|unknown',
      'app.LoginTest|off|auth|skipped',
      'app.LoginTest.Inner|deep|auth|unknown',
    ]);
  });

  it.each([
    ['a soft keyword as a name', '', '@Test fun a() { open = true; override.set(1); check(open) }'],
    ['a body on one line', '', 'object O { val a = 1 }\n@Test fun a() { val o = object : I { fun f() = 1 } }'],
    ['a string with its own prefix', '', '@Test fun a() { val s = $$"""${x}""" }'],
    ['an infix call of get', '', '@Test fun a() { val id = Users.insert { it[name] = 1 } get Users.id }'],
    ['a guard in when', '', '@Test fun a() { when (x) { is A if x.ok -> 1\n else -> 2 } }'],
    ['type parameters on their own lines', '<\n  A : B,\n  C : D<A, *>,\n>', '@Test fun a() {}'],
  ])('loses no test to %s', async (_, head, members) => {
    const project = new Project({
      [`${HOME}/ATest.kt`]: source([JUNIT], `abstract class ATest${head} {\n${members}\n@Test fun b() {}\n}`),
    });
    expect((await project.rows()).map(({ method }) => method)).toEqual(['a', 'b']);
    expect(await project.findings()).toEqual([]);
  });
});

it('counts the checks of Kotlin tests', async () => {
  const tests = {
    plain: ['assertEquals(401, login())', '1/0 outcome'],
    throws: ['assertFailsWith<Denied> { login() }', '1/0 outcome'],
    infix: ['login() shouldBe 401', '1/0 outcome'],
    exists: ['login() shouldNotBe null', '1/0 trivial'],
    assertj: ['assertThat(login()).isEqualTo(401)', '1/0 outcome'],
    hamkrest: ['assertThat(login(), equalTo(401))', '1/0 outcome'],
    strikt: ['expectThat(login()).isEqualTo(401)', '1/0 outcome'],
    unfinished: ['expectThat(login())', '0/0 none'],
    errors: ['if (login() != 401) error("let in")', '1/0 outcome'],
    caught: ['runCatching { assertEquals(401, login()) }.onFailure { println(it) }', '0/0 none'],
    rethrown: ['runCatching { assertEquals(401, login()) }.getOrThrow()', '1/0 outcome'],
    mockMvc: ['mvc.get("/").andExpect { status { isForbidden() } }', '1/0 outcome'],
    stubbed: ['every { store.load() } returns 1; login()', '0/0 none'],
    hollow: ['register("secret"); verify { encoder.encode("secret") }', '0/1 hollow'],
    never: ['login(); verify(exactly = 0) { store.delete(any()) }', '0/1 pinned'],
    mockito: ['login(); verify(response).sendError(403)', '0/1 pinned'],
    fixture: ['get("/").andIsForbidden', '1/0 outcome'],
    property: ['login().assert.isEqualTo(401)', '1/0 outcome'],
    extension: ['"<script>".assertRefused()', '1/0 outcome'],
  };
  const libraries = ['kotlin.test.*', 'io.mockk.*', 'org.mockito.kotlin.verify', 'strikt.api.expectThat'];
  const rows = await new Project({
    'src/testFixtures/kotlin/app/web/Checks.kt': `package app.web
      val ResultActions.andIsForbidden: ResultActions
        get() = this.andExpect(status().isForbidden)`,
    [`${HOME}/ATest.kt`]: source(
      [...libraries, 'com.natpryce.hamkrest.assertion.assertThat', 'app.web.andIsForbidden'],
      `class ATest {\n${Object.entries(tests)
        .map(([name, [body]]) => `@Test fun ${name}() {\n${body}\n}`)
        .join('\n')}\nprivate fun String.assertRefused() {\nassertFalse(accepts(this))\n}\n}`,
    ),
  }).rows();
  expect(shapes(rows)).toEqual(Object.fromEntries(Object.entries(tests).map(([name, [, shape]]) => [name, shape])));
});
