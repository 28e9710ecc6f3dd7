/** Each body is a whole test. Those on the left can fail for no fault of the code; those on the right can. */
import { beforeAll, describe, expect, it } from 'vitest';
import { byMethod, Project } from '../support/project.ts';

type Language = { file: string; source: (bodies: string[]) => string; idle: string[]; real: string[] };

const each = (bodies: string[], test: (name: string, body: string) => string) =>
  bodies.map((body, at) => test(`Test${at}`, body)).join('\n');

const LANGUAGES: Record<string, Language> = {
  Java: {
    file: 'ATest.java',
    source: (bodies) =>
      `import org.junit.jupiter.api.*; import static org.mockito.Mockito.*; class ATest {\n${each(bodies, (name, body) => `@Test void ${name}() { ${body} }`)} }`,
    idle: [
      'int status = login(); assertEquals(status, status);',
      'assertThat(this.user).isEqualTo(this.user);',
      'when(auth.login(any())).thenReturn(401); assertEquals(401, auth.login("x"));',
      'doReturn(false).when(auth).allows(); boolean ok = auth.allows(); assertFalse(ok);',
      'assertThrows(Throwable.class, () -> assertEquals(401, login()));',
      'assertThatThrownBy(() -> { assertEquals(401, login()); });',
      'for (String p : List.of()) assertEquals(401, login(p));',
      'for (String p : new String[] {}) assertEquals(401, login(p));',
      'List<String> all = new ArrayList<>(); all.forEach(p -> assertEquals(401, login(p)));',
      'for (int i = 0; i < 0; i++) assertEquals(401, login());',
      'new Thread(() -> assertEquals(401, login())).start();',
      'CompletableFuture.runAsync(() -> assertEquals(401, login()));',
    ],
    real: [
      'assertEquals(login(), login());',
      'when(store.allows()).thenReturn(false); assertFalse(auth.allows());',
      'when(response.getHeaders()).thenReturn(headers); run(); assertThat(response.getHeaders()).containsKey("X");',
      'assertThrows(Exception.class, () -> assertEquals(401, login()));',
      'List<String> all = new ArrayList<>(); fill(all); for (String p : all) assertEquals(401, login(p));',
      'for (int i = 0; i < 3; i++) assertEquals(401, login());',
      'CompletableFuture.runAsync(() -> assertEquals(401, login())).join();',
    ],
  },
  Kotlin: {
    file: 'src/test/ATest.kt',
    source: (bodies) =>
      `import org.junit.jupiter.api.Test\nimport io.mockk.*\nclass ATest {\n${each(bodies, (name, body) => `@Test fun ${name}() { ${body} }`)}\n}`,
    idle: [
      'val status = auth.login(); status shouldBe status',
      'every { auth.login(any()) } returns 401; auth.login("x") shouldBe 401',
      'shouldThrowAny { login() shouldBe 401 }',
      'emptyList<String>().forEach { login(it) shouldBe 401 }',
      'for (p in listOf<String>()) login(p) shouldBe 401',
      'repeat(0) { login() shouldBe 401 }',
      'GlobalScope.launch { login() shouldBe 401 }',
    ],
    real: [
      'every { store.find(any()) } returns null; auth.login("x") shouldBe 401',
      'shouldThrowAny { login() }',
      'assertFails { login() }.also { assertEquals("no", it.message) }',
      'repeat(3) { login() shouldBe 401 }',
    ],
  },
  'C#': {
    file: 'ATest.cs',
    source: (bodies) =>
      `using Xunit; using Moq; using NSubstitute; class ATest {\n${each(bodies, (name, body) => `[Fact] async Task ${name}() { ${body} }`)}\n async Task Denied() { Assert.Equal(401, await Login()); } }`,
    idle: [
      'var status = Login(); Assert.Equal(status, status);',
      'var status = Login(); status.Should().Be(status);',
      'auth.Setup(a => a.Login("x")).Returns(401); Assert.Equal(401, auth.Object.Login("x"));',
      'auth.Login("x").Returns(401); Assert.Equal(401, auth.Login("x"));',
      'Assert.ThrowsAny<Exception>(() => Assert.Equal(401, Login()));',
      'foreach (var p in Array.Empty<string>()) Assert.Equal(401, Login(p));',
      'foreach (var p in new string[] { }) Assert.Equal(401, Login(p));',
      'Task.Run(() => Assert.Equal(401, Login()));',
      'Denied();',
    ],
    real: [
      'store.Find("x").Returns(1); Assert.Equal(401, auth.Login("x"));',
      'foreach (var p in new[] { "a" }) Assert.Equal(401, Login(p));',
      'await Task.Run(() => Assert.Equal(401, Login()));',
      'await Denied();',
    ],
  },
  JavaScript: {
    file: 'a.test.js',
    source: (bodies) =>
      each(bodies, (name, body) => `it('${name}', async (${body.includes('done') ? 'done' : ''}) => { ${body} });`),
    idle: [
      'const { status } = auth.login(); expect(status).toEqual(status);',
      "jest.spyOn(auth, 'login').mockReturnValue(401); expect(auth.login()).toBe(401);",
      'const login = () => 401; expect(login()).toBe(401);',
      'expect(() => { expect(login()).toBe(401); }).toThrow();',
      '[].forEach((p) => expect(login(p)).toBe(401));',
      'setTimeout(() => expect(login()).toBe(401));',
      'login().then((status) => expect(status).toBe(401));',
      'users.forEach(async (user) => expect(await login(user)).toBe(401));',
    ],
    real: [
      "const spy = jest.spyOn(auth, 'login').mockReturnValue(200); spy.mockRestore(); expect(auth.login()).toBe(401);",
      'expect(() => login()).toThrow();',
      'const all = []; collect(all); for (const p of all) expect(login(p)).toBe(401);',
      'setTimeout(() => { expect(login()).toBe(401); done(); });',
      'setTimeout(() => expect(login()).toBe(401)); jest.runAllTimers();',
      'return login().then((status) => expect(status).toBe(401));',
    ],
  },
  Python: {
    file: 'test_a.py',
    source: (bodies) =>
      `import pytest\n${each(bodies, (name, body) => `def test_${name}():\n  ${body.replaceAll('\n', '\n  ')}`)}\n`,
    idle: [
      'status = login()\nassert status == status',
      'auth = Mock()\nauth.login.return_value = 401\nstatus = auth.login()\nassert status == 401',
      'with pytest.raises(Exception):\n  assert login() == 401',
      'assert allows() in (True, False)',
      'assert all(login(p) == 401 for p in [])',
      'for p in ():\n  assert login(p) == 401',
      'for _ in range(0):\n  assert login() == 401',
      'assert (login(p) == 401 for p in all)',
      'async def denied():\n  assert await login() == 401\ndenied()',
      'def denied():\n  assert login() == 401\nThread(target=denied).start()',
    ],
    real: [
      'store.find.return_value = None\nassert auth.login() == 401',
      '@protected\ndef view():\n  return 200\nassert view() == 200',
      'with pytest.raises(Exception):\n  login()',
      'assert login() in (401, 403)',
      'assert all(login(p) == 401 for p in ["a"])',
      'all = []\nall += load()\nfor p in all:\n  assert login(p) == 401',
    ],
  },
  Go: {
    file: 'a_test.go',
    source: (bodies) =>
      `package a\nimport ("testing"; "github.com/stretchr/testify/assert")\n${each(bodies, (name, body) => `func ${name}(t *testing.T) { ${body} }`)}\n`,
    idle: [
      'got := Login(); if got != got { t.Fail() }',
      'got := Login(); assert.Equal(t, got, got)',
      'auth.On("Login", "x").Return(401); assert.Equal(t, 401, auth.Login("x"))',
      'spare := &testing.T{}; assert.Equal(spare, 401, Login())',
      'cases := []string{}; for _, p := range cases { assert.Equal(t, 401, Login(p)) }',
      'for i := 0; i < 0; i++ { assert.Equal(t, 401, Login()) }',
      'go func() { assert.Equal(t, 401, Login()) }()',
    ],
    real: [
      'store.On("Find", "x").Return(nil); assert.Equal(t, 401, auth.Login("x"))',
      'cases := []string{}; cases = append(cases, "x"); for _, p := range cases { assert.Equal(t, 401, Login(p)) }',
      'go func() { defer wg.Done(); assert.Equal(t, 401, Login()) }(); wg.Wait()',
    ],
  },
};

describe.each(Object.entries(LANGUAGES))('%s', (_, { file, source, idle, real }) => {
  let strengths: Record<string, string>;
  const strengthOf = (body: string) => {
    const name = `Test${[...idle, ...real].indexOf(body)}`;
    return strengths[name] ?? strengths[`test_${name}`];
  };
  beforeAll(async () => {
    strengths = byMethod(await new Project({ [file]: source([...idle, ...real]) }).rows(), 'check_strength');
  });

  it.each(idle)('finds no check in %j', (body) => expect(strengthOf(body)).toBe('none'));
  it.each(real)('finds a real check in %j', (body) => expect(strengthOf(body)).toBe('outcome'));
});
