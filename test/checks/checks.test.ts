import { beforeAll, describe, expect, it } from 'vitest';
import { type Files, Project, type Row } from '../support/project.ts';

/** A test's body, and its counts as `outcome/interaction`; `?` is unknown. */
type Case = [body: string, counts: string];

function table(language: string, wrap: (body: string, index: number) => Files, support: Files, cases: Case[]) {
  describe(language, () => {
    let rows: Row[];
    beforeAll(async () => {
      rows = await new Project(Object.assign({}, support, ...cases.map(([body], index) => wrap(body, index)))).rows(
        '-assertion',
        'Contract.*',
      );
    });
    it.each(cases.map((each, index) => [...each, index] as const))('%s gives %s', (_, counts, index) => {
      const row = rows.find(({ file }) => file.startsWith(`Case${index}.`));
      expect(row?.outcome_checks === '' ? '?' : `${row?.outcome_checks}/${row?.interaction_checks}`).toBe(counts);
    });
  });
}

table(
  'Java',
  (body, index) => ({
    [`Case${index}.java`]: `import org.junit.Test; import static org.${/replay/.test(body) ? 'easymock.EasyMock' : /RequestedFor/.test(body) ? 'wiremock.WireMock' : 'mockito.Mockito'}.*;
      class Case${index} extends ${/outside/i.test(body) ? 'Outside' : 'Base'} {
        @Captor ArgumentCaptor<User> saved;
        ${body.startsWith('@') ? body : `@Test void test() { ${body} }`}
        private void twoChecks() { assertTrue(a); assertTrue(b); }
        private void assertSaved() { verify(store).save(any()); }
        private void nameIs(User user) { assertEquals("a", user.name); }
      }`,
  }),
  {
    'Base.java':
      'import org.junit.Assert; class Base { protected void isDenied() { Assert.assertEquals(403, status); } protected void logIn() {} }',
    'LoginPage.java': 'import org.junit.Assert; class LoginPage { void seesError() { Assert.assertTrue(shown); } }',
  },
  [
    ['assertEquals(1, f()); for (int n : all) assertTrue(n > 0);', '2/0'],
    ['assertThat(f()).isNotNull().hasSize(1);', '1/0'],
    ['assertThat(f(), is(1));', '1/0'],
    ['assertWithMessage("x").that(f()).isTrue();', '1/0'],
    ['assertThatThrownBy(() -> f()).isInstanceOf(X.class);', '1/0'],
    ['assertAll(() -> assertTrue(a), () -> assertTrue(b));', '2/0'],
    ['@Test(expected = X.class) public void test() { f(); }', '1/0'],
    ['try { f(); fail(); } catch (X e) {}', '1/0'],
    ['mvc.perform(get("/")).andExpect(status().isOk()).andExpect(view());', '1/0'],
    ['client.get().exchange().expectStatus().isForbidden();', '1/0'],
    ['given().when().get("/").then().statusCode(401);', '1/0'],
    ['StepVerifier.create(f()).expectNext(1).verifyComplete();', '1/0'],
    ['await().atMost(5, SECONDS).until(() -> done);', '1/0'],
    ['await().untilAsserted(() -> verify(store).save(any()));', '0/1'],
    ['verify(store, never()).save(any()); verifyNoInteractions(log); then(store).should().load();', '0/3'],
    ['InOrder order = inOrder(store); order.verify(store).load();', '0/1'],
    ['expect(store.load()).andReturn(1); replay(store); verify(store);', '0/1'],
    ['verify(getRequestedFor(urlEqualTo("/")));', '0/1'],
    ['org.mockito.Mockito.verify(log).write();', '0/1'],
    ['verify(store).on(saved.capture()); assertEquals(403, saved.getValue().handle(request).status());', '1/1'],
    ['assertThat(a).usingRecursiveComparison().ignoringFields("id");', '0/0'],
    ['assertWithMessage("a").that(x);', '0/0'],
    ['try { assertEquals(1, f()); } catch (Throwable e) {}', '0/0'],
    ['try { f(); fail(); } catch (IllegalStateException e) {}', '1/0'],
    ['ValidatableResponse r = get("/").then(); r.statusCode(200);', '1/0'],
    ['mono.as(StepVerifier::create).expectNext(1).verifyComplete();', '1/0'],
    ['Store store = open(); store.create(user); verify(log).write();', '0/1'],
    ['verify(store).save(argThat(user -> { assertEquals("a", user.name); return true; }));', '0/2'],
    ['verify(store).save(saved.capture()); var m = Wire.Message.parseFrom(saved.getValue()); assertNull(m.id);', '0/2'],
    ['verify(store).save(saved.capture()); User user = saved.getValue(); nameIs(user);', '0/2'],
    ['twoChecks(); twoChecks(); assertSaved();', '4/1'],
    ['logIn(); isDenied();', '1/0'],
    ['Contract.holds(f());', '1/0'],
    ['when(store.load()).thenReturn(1); given(a.b()).willThrow(x); doNothing().when(store).save(any());', '0/0'],
    ['signer.verify(token); guard.checkAccess(user);', '0/0'],
    ['assertThat(f()); assertTrue(true); assertEquals(1, 1); verify(store);', '0/0'],
    ['StepVerifier.create(f()).expectNext(1);', '0/0'],
    ['try (MockedStatic<X> x = mockStatic(X.class)) { x.verify(X::f, never()); }', '0/1'],
    ['if (a instanceof B.C(final D.E e)) assertTrue(e.ok());', '1/0'],
    ['try { f(); } catch (X e) { throw new AssertionError(e); }', '0/0'],
    ['runOutside();', '?'],
    ['if (false) { assertTrue(a); } while (false) assertTrue(a); if (true) assertTrue(a); else assertTrue(b);', '1/0'],
    ['if (true) return; assertTrue(a);', '0/0'],
    ['if (a) return; assertTrue(b);', '1/0'],
    ['assertTrue(status == 401 || true); assertFalse(a && false); assertTrue(!false); assert 1 < 2;', '0/0'],
    ['assertTrue(a == 1 || b == 2 && true);', '1/0'],
    ['try (var in = open()) { assertTrue(a); } catch (AssertionError e) { log.warn("failed", e); }', '0/0'],
    [
      'try { assertTrue(a); } catch (AssertionError e) { throw e; } catch (Throwable e) { e.printStackTrace(); }',
      '1/0',
    ],
    ['try { assertTrue(a); } catch (Throwable e) { errors.add(e); }', '1/0'],
    [
      'var service = new Service(); assertNotNull(service); assertThat(service).isNotNull(); assertNotNull(new Service());',
      '0/0',
    ],
    ['var service = new Service(); service = service.next(); assertNotNull(service);', '1/0'],
    ['SoftAssertions softly = new SoftAssertions(); softly.assertThat(a).isTrue();', '0/0'],
    ['InOrder order = inOrder(store); order.verify(store);', '0/0'],
    [
      '/* mockit. */ new Expectations() {{ a.b(); result = 1; }}; f(); new Verifications() {{ audit.failed("ann"); }};',
      '0/1',
    ],
    ['/* mockit. */ new Expectations() {{ audit.failed("ann"); times = 1; }}; f();', '0/1'],
    ['/* jmock */ context.assertIsSatisfied();', '0/1'],
    ['/* selenide */ $(".error").shouldHave(text("Denied")); page.link.shouldNotBe(visible);', '2/0'],
    ['/* vertx */ f().onComplete(context.failingThenComplete());', '1/0'],
    [
      '/* vertx */ f().onComplete(context.failing(e -> context.verify(() -> assertEquals("bad", e.getMessage()))));',
      '1/0',
    ],
    ['/* archunit */ classes().should().beFinal().check(imported);', '1/0'],
    ['@ArchTest static final ArchRule rule = methods().should().bePublic(); /* archunit */', '1/0'],
    [
      '@ArchTest static void rule(JavaClasses all) { noClasses().should().beFinal().check(all); } /* archunit */',
      '1/0',
    ],
    ['assertEquals(1, server.getRequestCount());', '0/1'],
    ['MockRestServiceServer api = bind(); api.verify(); probe.assertWasSubscribed();', '0/2'],
    ['EqualsVerifier.forClass(A.class).verify(); Approvals.verify(a); JSONAssert.assertEquals(a, b, true);', '3/0'],
    ['LoginPage page = new LoginPage(); page.seesError(); page.close();', '1/0'],
    [
      'var calls = new AtomicInteger(); var ran = new AtomicBoolean(); f(() -> { ran.set(true); }); assertTrue(ran.get());',
      '0/1',
    ],
  ],
);

table(
  'C#',
  (body, index) => ({
    [`Case${index}.cs`]: `class Case${index} {
      Mock<IStore> store;
      ${body.startsWith('[') ? body : `[Fact] public async Task Test() { ${body} }`}
      void AssertSaved() => sub.Received(1).Save(Arg.Any<User>());
    }`,
  }),
  {
    'Checks.cs':
      'static class ResultExtensions { public static void ShouldFail(this Result r) => Assert.False(r.Ok); public static void IsForbidden(this Result r) => Assert.Equal(403, r.Code); }',
  },
  [
    ['Assert.Equal(1, F()); await Assert.ThrowsAsync<X>(() => F());', '2/0'],
    ['Assert.That(F(), Is.EqualTo(1)); CollectionAssert.IsEmpty(all);', '2/0'],
    ['Assert.Multiple(() => { Assert.IsTrue(a); Assert.IsTrue(b); });', '2/0'],
    ['F().Should().NotBeNull().And.HaveCount(1);', '1/0'],
    ['F().ShouldBe(1); Should.Throw<X>(() => F());', '2/0'],
    ['await Verify(F());', '1/0'],
    ['F().IsForbidden();', '1/0'],
    ['await Assert.That(() => F()).Throws<X>();', '1/0'],
    ['[Fact] public Task Test() => Verify(F());', '1/0'],
    ['Assert.Ignore("later");', '0/0'],
    ['using (Assert.EnterMultipleScope()) { Assert.True(a); Assert.True(b); }', '2/0'],
    ['sub.Received().Name = "a";', '0/1'],
    ['logger.VerifyLog(l => l.LogWarning("a"));', '0/1'],
    ['var all = new List<User>(); store.Setup(s => s.Save(Capture.In(all))); all.Should().HaveCount(1);', '0/1'],
    ['try { Assert.True(F()); } catch {}', '0/0'],
    ['F().ShouldFail();', '1/0'],
    ['[TestMethod, ExpectedException(typeof(X))] public void Test() { F(); }', '1/0'],
    ['[TestCase(1, ExpectedResult = 2)] public int Test(int n) => F(n);', '1/0'],
    ['store.Verify(s => s.Save(It.IsAny<User>()), Times.Never); store.VerifyAll();', '0/2'],
    ['await provider.Get<IStore>().DidNotReceiveWithAnyArgs().Save(default);', '0/1'],
    ['A.CallTo(() => fake.Save()).MustHaveHappened();', '0/1'],
    ['AssertSaved();', '0/1'],
    [
      'var nextCalled = false; F(() => nextCalled = true); Assert.True(nextCalled); fake.LoadWasCalled.ShouldBeFalse();',
      '0/2',
    ],
    [
      'Map saved = null; store.Save(Arg.Do<Map>(m => saved = m)); saved.TryGetValue("k", out var v); Assert.Equal(1, v);',
      '0/1',
    ],
    [
      'User saved = null; store.Setup(s => s.Save(It.IsAny<User>())).Callback<User>(u => saved = u); F(); Assert.Equal("a", saved.Name);',
      '0/1',
    ],
    [
      'sub.Load().Throws(new X()); store.Setup(s => s.Load()).Returns(1); A.CallTo(() => fake.Load()).Returns(1);',
      '0/0',
    ],
    ['hasher.Verify(hash, password);', '0/0'],
    ['F().Should(); Assert.True(true);', '0/0'],
    ['Check.That(F()).IsEqualTo(1); Check.That(F());', '1/0'],
    ['Assert.ThrowsAsync<X>(() => F()); act.Should().ThrowAsync<X>();', '0/0'],
    ['try { Assert.True(F()); } catch (Exception e) { Console.WriteLine(e); } if (false) Assert.True(F());', '0/0'],
    ['var service = new Service(); service.Should().NotBeNull(); Assert.NotNull(service);', '0/0'],
    ['[TestCaseSource(nameof(Weak))] public bool Test(string s) => F(s);', '1/0'],
    ['[TestCaseSource(nameof(Weak))] public async Task Test(string s) => F(s);', '0/0'],
    ['/* Reqnroll */ await testRunner.ThenAsync("access is denied"); this.ScenarioCleanup();', '?'],
    ['store.AssertWasCalled(s => s.Save()); http.VerifyNoOutstandingExpectation();', '0/2'],
  ],
);

table(
  'JavaScript',
  (body, index) => ({
    [`Case${index}.test.ts`]: `import { strictEqual } from 'node:assert';
      import { isDenied } from './test-utils'; import { verifyToken } from './token'; import { scenario } from 'other-test-kit';
      import { introspect } from './introspection'; import { LoginPage } from './login-page';
      const twice = () => { expect(a).toBe(1); expect(b).toBe(2); };
      ${body.startsWith('/* failing */') ? 'it.failing' : 'it'}('test', async () => { ${body} });`,
  }),
  {
    'test-utils.ts': 'export function isDenied(response) { expect(response.status).toBe(403); }',
    'introspection.ts': 'export const introspect = (token) => fetch(token);',
    'login-page.ts': 'export class LoginPage { async seesError() { await expect(this.alert).toBeVisible(); } }',
    'token.ts': 'export function verifyToken() { throw new Error(); }',
  },
  [
    ['expect(f()).toEqual({ id: expect.any(Number) }); await expect(g()).rejects.toThrow();', '2/0'],
    ['expect(f()).to.be.true; f().should.equal(1);', '2/0'],
    ['strictEqual(f(), 1); assert.ok(f());', '2/0'],
    ["await request(app).get('/').expect(401).expect('x', 'y');", '1/0'],
    ["await expect(page.getByRole('alert')).toBeVisible();", '1/0'],
    ["await screen.findByText('Denied');", '1/0'],
    ['expect.assertions(1); expect(next).not.toHaveBeenCalled();', '0/1'],
    ['const handler = use.mock.calls[0][0]; const r = await handler(req); expect(r.status).toBe(403);', '1/0'],
    ['expect(axiosMock.history.post).toHaveLength(1);', '0/1'],
    ["const m = sinon.mock(o); m.expects('a').once(); m.verify();", '0/1'],
    ['console.assert(a);', '0/0'],
    ['try { expect(f()).toBe(1); } catch {}', '0/0'],
    ['try { f(); } catch (error) { expect(error.status).toBe(403); }', '1/0'],
    ['return; expect(f()).toBe(1);', '0/0'],
    ['/* failing */ expect(f()).toBe(403);', '0/0'],
    ['twice(); isDenied(f());', '3/0'],
    ['expect(spy).not.toHaveBeenCalled(); expect(spy.mock.calls[0][0]).toBe(1);', '0/2'],
    ['const [[{ name }]] = spy.mock.calls; expect(name).toBe(1);', '0/1'],
    ['sinon.assert.calledOnce(spy); assert(spy.calledWith(1)); expect(spy).to.have.been.calledOnce;', '0/3'],
    ['await waitFor(() => expect(spy).toHaveBeenCalled());', '0/1'],
    ['spy.mockReturnValue(1); verifyToken(token);', '0/0'],
    ['expect(value); expect(value).toBeDefined; expect(true).toBe(true);', '0/0'],
    ['equal(f(), 1); await save().then(done.fail); const result = ok(1);', '2/0'],
    ['await scenario();', '?'],
    [
      'expect(f()).to.equal; expect(g).to.throw; f().should.equal; expect(spy).to.have.been.calledWith; f().should;',
      '0/0',
    ],
    ['try { expect(f()).toBe(1); } catch (error) { console.warn(error); }', '0/0'],
    ['await f().then((status) => expect(status).toBe(1)).catch(() => {});', '0/0'],
    ['await f().then((status) => expect(status).toBe(1)).catch(done);', '1/0'],
    ['false && expect(f()).toBe(1); expect(f() || true).toBeTruthy(); const a = o.f(); expect(a).toBe(a);', '0/0'],
    ["request(app).get('/').expect(401);", '0/0'],
    ["request(app).get('/').expect(401, done);", '1/0'],
    ['const r = run(guest); expect(r.toolCalls).toEqual([]);', '1/0'],
    ["introspect('revoked');", '0/0'],
    ['let ran = false; guard(req, () => { ran = true; }); expect(ran).toBe(false);', '0/1'],
    ['const sent = []; const res = { send(body) { sent.push(body); } }; guard(res); expect(sent).toEqual([1]);', '0/1'],
    ['let status; await f().then((r) => { status = r.status; }); expect(status).toBe(401);', '1/0'],
    ['const page = new LoginPage(); await page.seesError(); await page.close();', '1/0'],
    ["const scope = nock('/').get('/').reply(200); await f(); scope.done();", '0/1'],
  ],
);

it('follows a page object that a fixture provides', async () => {
  const rows = await new Project({
    'a.spec.ts':
      "import { test } from './fixtures'; test('t', async ({ loginPage, page }) => { await loginPage.seesError(); await page.close(); });",
    'fixtures.ts': `import { test as base } from '@playwright/test'; import { LoginPage } from './pages/login-page';
      export const test = base.extend({ loginPage: ({ page }, use) => use(new LoginPage(page)) });`,
    'pages/login-page.ts': 'export class LoginPage { async seesError() { await expect(this.alert).toBeVisible(); } }',
  }).rows();
  expect(rows).toMatchObject([{ outcome_checks: '1' }]);
});
