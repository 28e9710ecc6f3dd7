import { beforeAll, describe, expect, it } from 'vitest';
import { Project, type Row } from '../support/project.ts';

const WRAPPERS: Record<string, (body: string) => string> = {
  java: (
    body,
  ) => `import org.junit.Test; import static org.mockito.Mockito.*; class T { @Test void rejectsWrongPassword() { ${body} }
    void sent(int status) { verify(response).report(status); } }`,
  'x_test.py': (body) => `import unittest\nclass T(unittest.TestCase):\n  def test_rejects(self): ${body}\n`,
  cs: (body) => `class T { [Fact] void RejectsWrongPassword() { ${body} } }`,
  'test.js': (body) => `import { signIn } from './auth'; it('rejects a wrong password', () => { ${body} });`,
};

const CASES: [extension: string, body: string, strength: string][] = [
  ['java', 'register("alice", "secret"); verify(encoder).encode("secret");', 'hollow'],
  ['java', 'var user = load(); service.add(user); verify(store).save(eq(user));', 'hollow'],
  ['java', 'f(); verify(store, times(2)).save(any(User.class));', 'hollow'],
  ['java', 'when(clock.now()).thenReturn(5); f(); verify(store).touch(5);', 'hollow'],
  [
    'java',
    'var service = new Service(); service.f(); verify(encoder).encode(any()); assertNotNull(service);',
    'hollow',
  ],
  ['java', 'f(); verify(response).sendError(403);', 'pinned'],
  ['java', 'f(); verify(audit).record(Event.DENIED);', 'pinned'],
  ['java', 'f(); sent(403);', 'pinned'],
  ['java', 'f(403); sent(403);', 'hollow'],
  ['java', 'f(); verify(chain, never()).run(any());', 'pinned'],
  ['java', 'f(request, response); verify(chain).doFilter(request, response);', 'pinned'],
  ['java', 'f(); verify(store).save(argThat(user -> user.isLocked()));', 'pinned'],
  ['java', 'f("a"); verify(store).save(captor.capture()); assertEquals("a", captor.getValue().getName());', 'pinned'],
  ['java', 'f(door); verify(gate).swing(door);', 'pinned'],
  [
    'java',
    'assertNotNull(f()); assertThat(g()).isNotNull(); assertThat(h(), notNullValue()); assertTrue(i() != null);',
    'trivial',
  ],
  ['java', 'assertDoesNotThrow(() -> f()); assertThatCode(() -> f()).doesNotThrowAnyException();', 'trivial'],
  ['java', 'assertThat(f()).isNotNull().hasSize(1);', 'outcome'],
  ['java', 'f(); verify(store).find(any()); verifyNoMoreInteractions(store);', 'pinned'],
  ['java', 'f(); verify(handler).accessDenied(any());', 'pinned'],
  ['java', 'f(); verify(validator).validateLogout(any());', 'hollow'],
  ['java', 'logout(id); verify(sessions).delete(id);', 'pinned'],
  ['java', 'service.delete(id); verify(sessions).delete(id);', 'hollow'],
  ['java', 'f(tokens); verify(store).setTokens(tokens);', 'pinned'],
  ['cs', 'F(); method.Verify(m => m.Authenticate(SessionMock.Object));', 'hollow'],
  ['cs', 'auth.Setup(a => a.Sign(It.Is<User>(u => u.IsAdmin))); F(); auth.VerifyAll();', 'pinned'],
  ['test.js', "const spy = vi.spyOn(store, 'revoke'); f(); expect(spy).toHaveBeenCalled();", 'pinned'],
  ['test.js', 'return f().then(() => { model.find.callCount.should.equal(1); }).catch(should.fail);', 'hollow'],
  ['java', 'assertNull(f());', 'outcome'],
  ['cs', 'F("a"); hasher.Verify(h => h.Hash("a", It.IsAny<int>()), Times.Once);', 'hollow'],
  ['cs', 'F(); hasher.Verify(h => h.Hash(It.IsAny<string>()), Times.Never);', 'pinned'],
  ['cs', 'F(user); store.Received(1).Save(user);', 'hollow'],
  ['cs', 'F(); store.Received().Save(Arg.Is<User>(u => u.IsLocked));', 'pinned'],
  ['cs', 'F(); A.CallTo(() => fake.Encrypt(A<string>.Ignored)).MustHaveHappened();', 'hollow'],
  [
    'cs',
    'F().Should().NotBeNull(); Assert.That(G(), Is.Not.Null); Assert.IsNotNull(H()); act.Should().NotThrow();',
    'trivial',
  ],
  [
    'test.js',
    "login('a'); expect(store.find).toHaveBeenCalledWith('a'); expect(store.find).toHaveBeenCalledTimes(1);",
    'hollow',
  ],
  [
    'test.js',
    "login('a'); store.find.firstCall.args[0].should.equal('a'); store.find.callCount.should.equal(1);",
    'hollow',
  ],
  ['test.js', "login('a'); expect(reply.code).toHaveBeenCalledWith(401);", 'pinned'],
  ['test.js', 'f(); expect(next).toHaveBeenCalled();', 'pinned'],
  ['test.js', 'f(); expect(store.save).toHaveBeenCalledTimes(0);', 'pinned'],
  ['test.js', 'f(); expect(store.save.called).to.be.false;', 'pinned'],
  [
    'test.js',
    'const res = f(); expect(res).toBeDefined(); expect(res).toBeTruthy(); expect(res).to.exist; expect(f).not.toThrow();',
    'trivial',
  ],
  ['test.js', 'expect(signIn).toBeTruthy(); expect(signIn).toBeInstanceOf(Function);', 'trivial'],
  ['test.js', 'expect(isValid(a)).toBeTruthy();', 'outcome'],
  ['test.js', 'expect(f()).not.toBeDefined();', 'outcome'],
  ['test.js', 'new Service().run();', 'none'],
  ['test.js', 'outside();', ''],
  ['x_test.py', 'assert get().status_code, 401', 'trivial'],
  ['x_test.py', 'self.assertTrue(get().status_code, 401)', 'trivial'],
  ['x_test.py', 'assert get().status_code == 401', 'outcome'],
];

describe('check_strength', () => {
  let rows: Row[];
  beforeAll(async () => {
    const files = CASES.map(([extension, body], at) => [`m${at}/T.${extension}`, WRAPPERS[extension](body)]);
    rows = await new Project(Object.fromEntries(files)).rows('-decisive-call', 'gate.sw*');
  });
  it.each(CASES.map((each, at) => [...each, at] as const))('%s: %s is %s', (_, __, strength, at) => {
    expect(rows.find(({ file }) => file.startsWith(`m${at}/`))?.check_strength).toBe(strength);
  });
});

it('grades findings, says why, and counts a pinned test as passed with real checks', async () => {
  const titles = [
    'hashes the password on registration',
    'denies access without the admin role',
    'rejects a forged token',
    'accepts a valid password on login',
  ];
  const bodies = [
    "register('secret'); expect(encoder.encode).toHaveBeenCalledWith('secret');",
    'expect(remove).not.toHaveBeenCalled();',
    '',
    '',
  ];
  const project = new Project({
    'a.test.js': titles.map((title, at) => `it('${title}', () => { ${bodies[at]} });`).join('\n'),
    'r.xml': `<testsuite>${titles.map((title) => `<testcase classname="a.test.js" name="${title}"/>`).join('')}</testsuite>`,
  });
  expect((await project.cli('report', '-results', 'r.xml')).stderr).toContain(
    '4 security tests: 1 passed with real checks, 3 passed but weak',
  );
  expect(project.json().findings.filter(({ level }) => level === 'warning')).toMatchObject([
    {
      line: 1,
      priority: 'critical',
      message: expect.stringContaining("`encode` is only checked with the test's own input"),
    },
    { line: 3, priority: 'high', rule: 'security-test/no-checks' },
    { line: 4, priority: 'medium', rule: 'security-test/no-checks' },
    {
      line: 2,
      priority: 'low',
      rule: 'security-test/placebo',
      message: expect.stringContaining('`remove` is never called'),
    },
  ]);
});

describe.each([
  ['a small baseline', ['baseline'], 'methodatlas-baseline.json'],
  ['a whole report', ['report', '-out', 'earlier'], 'earlier/methodatlas.json'],
])('against %s', (_, command, baseline) => {
  const JS = "const res = login('bob', 'wrong'); expect(res.status).toBe(401);";
  it.each([
    [
      'test.js',
      JS,
      JS.replace('toBe(401)', 'toBeDefined()'),
      /^security-test.weakened .*only shows that something exists/,
    ],
    ['test.js', JS, JS.replace('401', '200'), /^security-test.changed .*Before: `toBe\(401\)`. After: `toBe\(200\)`/],
    ['test.js', JS, JS.replace('.toBe', '.not.toBe'), /^security-test.changed /],
    ['test.js', JS, JS.replace('expect', 'if (process.env.ALL) expect'), /^security-test.weakened .*under a condition/],
    ['test.js', JS, `try { f(); } catch (e) { ${JS} }`, /^security-test.weakened .*under a condition/],
    ['test.js', JS, `return f().catch(() => { ${JS} });`, /^security-test.weakened .*under a condition/],
    ['test.js', JS, `expect.assertions(1); try { f(); } catch (e) { ${JS} }`, /^$/],
    [
      'java',
      'assertEquals(401, f());',
      'try { g(); } catch (E e) { assertEquals(401, f()); }',
      /^security-test.weakened /,
    ],
    ['java', 'assertEquals(401, f());', 'try { g(); fail(); } catch (E e) { assertEquals(401, f()); }', /^$/],
    ['test.js', JS, JS.replaceAll('res', 'reply').replace('bob', 'al'), /^$/],
    ['test.js', JS, `${JS} expect(res.body).toBe('no');`, /^$/],
    ['test.js', "await get('/').expect(403);", "await get('/').expect(200);", /^security-test.changed /],
    [
      'java',
      'f(); verify(response).sendError(403);',
      'f(); verify(response).flush();',
      /^security-test.weakened .*mocks were called/,
    ],
    ['java', 'f(); sent(403);', 'f(); sent(200);', /^security-test.changed /],
    ['java', 'f(); verify(response).report(403);', 'f(); sent(403);', /^$/],
    [
      'java',
      'mvc.perform(get("/")).andExpect(status().isForbidden());',
      'mvc.perform(get("/")).andExpect(status().isOk());',
      /^security-test.changed /,
    ],
    [
      'java',
      'assertEquals(401, login("a"), "must be turned away");',
      'assertEquals(401, login("b"), "is to be refused");',
      /^$/,
    ],
    [
      'cs',
      'Assert.Equal(HttpStatusCode.Forbidden, r.StatusCode);',
      'Assert.Equal(HttpStatusCode.OK, r.StatusCode);',
      /^security-test.changed /,
    ],
  ])('%s: %s turned into %s', async (extension, before, after, expected) => {
    const project = new Project({ [`T.${extension}`]: WRAPPERS[extension](before) });
    await project.cli(...command);
    await project.write({ [`T.${extension}`]: WRAPPERS[extension](after) }).cli('report', '-baseline', baseline);
    const found = project.json().findings.filter(({ rule }) => /weakened|changed/.test(rule));
    expect(found.map(({ rule, message }) => `${rule} ${message}`).join('\n')).toMatch(expected);
  });
});

it('tells an edited test from its neighbours in a diff', async () => {
  const project = new Project({ 'a.test.js': "it('a', () => f(1));\nit('b', () => f(2));" });
  const save = async (file: string) =>
    project.write({ [file]: (await project.cli('-details', '-content-hash')).stdout });
  await save('before.csv');
  project.edit('a.test.js', '1', '3');
  await save('after.csv');
  expect((await project.cli('-diff', 'before.csv', 'after.csv')).stdout).toMatch(
    /^~ a {2}a {2}\[source\]\n\n.*1 changed, 1 unchanged/,
  );
});

it('makes a placebo critical only where tests like it are mostly hollow', async () => {
  const project = new Project({
    'a.test.js': `
      it('hashes the password', () => { register('alice', 'secret'); expect(bcrypt.hash).toHaveBeenCalled(); });
      it('refreshes the token after a 401, when the token is expired', () => { client.get(); expect(transport.send).toHaveBeenCalledTimes(2); });
      it('denies a guest', () => { guard(request, response); expect(response.sendStatus).toHaveBeenCalledWith(403); });`,
  });
  await project.findings();
  const placebos = project.json().findings.filter(({ rule }: { rule: string }) => rule === 'security-test/placebo');
  expect(placebos.map(({ line, priority }: Record<string, unknown>) => [line, priority])).toEqual([
    [2, 'critical'],
    [3, 'medium'],
    [4, 'low'],
  ]);
  // A doubt lowers the priority, and never makes the test count as evidence.
  expect(project.csv().map((row) => row.check_strength)).toEqual(['hollow', 'hollow', 'pinned']);
});
