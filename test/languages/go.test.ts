import { expect, it } from 'vitest';
import { Project, shapes } from '../support/project.ts';

const file = (name: string, imports: string[], code: string) =>
  `package ${name}\nimport (\n${imports.map((path) => (path.includes('"') ? path : `"${path}"`)).join('\n')}\n)\n${code}\n`;
const TESTIFY = 'github.com/stretchr/testify';
const GINKGO = ['testing', '. "github.com/onsi/ginkgo/v2"', '. "github.com/onsi/gomega"'];

it('finds test and fuzz functions, suites and specs', async () => {
  const rows = await new Project({
    'auth/a_test.go': file(
      'auth',
      ['testing', `${TESTIFY}/suite`],
      `func TestMain(m *testing.M) {}
      func TestLogin(t *testing.T) { t.Run("guest", func(t *testing.T) {}) }
      func Testify(t *testing.T) {}
      func FuzzToken(f *testing.F) {}
      func BenchmarkHash(b *testing.B) {}
      func TestLater(t *testing.T) { t.Skip("later") }
      func TestShort(t *testing.T) { if testing.Short() { t.Skip() } }
      type Users struct { suite.Suite }
      func (s *Users) SetupTest() {}
      func (s *Users) TestDelete() {}`,
    ),
    'auth/b_test.go': file(
      'auth_test',
      GINKGO,
      `var _ = Describe("Login", Label("security"), func() {
        When("the user is a guest", func() { It("denies", func() {}); XIt("logs", func() {}) })
        DescribeTable("roles", func(role string) {}, Entry("admin", "admin"))
      })`,
    ),
    'auth/code.go': file('auth', ['testing'], 'func TestNot(t *testing.T) {}'),
    'auth/testdata/x_test.go': file('x', ['testing'], 'func TestData(t *testing.T) {}'),
  }).rows();
  expect(rows.map(({ fqcn, method, tags, status }) => [fqcn, method, tags, status].join('|'))).toEqual([
    'auth|TestLogin||unknown',
    'auth|FuzzToken||unknown',
    'auth|TestLater||skipped',
    'auth|TestShort||unknown',
    'auth.Users|TestDelete||unknown',
    'auth_test|Login > the user is a guest > denies|security|unknown',
    'auth_test|Login > the user is a guest > logs|security|skipped',
    'auth_test|Login > roles|security|unknown',
  ]);
});

it('counts the checks of Go tests', async () => {
  const rows = await new Project({
    'helpers_test.go': file('a', ['testing'], 'func denied(t *testing.T, c int) { if c != 403 { t.Fatalf("%d", c) } }'),
    'a_test.go': file(
      'a',
      ['testing', `${TESTIFY}/assert`, `${TESTIFY}/require`, '. "github.com/onsi/gomega"', 'go.uber.org/mock/gomock'],
      `func TestIf(t *testing.T) { if got := login("x"); got != 401 { t.Errorf("got %d", got) } }
      func TestNoError(t *testing.T) { if err := login("x"); err != nil { t.Fatal(err) } }
      func TestWantsError(t *testing.T) { if err := login("x"); err == nil { t.Fatal("let in") } }
      func TestOnlyLogs(t *testing.T) { if login("x") != 401 { t.Log("odd") } }
      func TestTestify(t *testing.T) { require.NoError(t, setUp()); assert.Equal(t, 401, login("x")) }
      func TestGomega(t *testing.T) { NewWithT(t).Expect(login("x")).To(Equal(401)) }
      func TestUnfinished(t *testing.T) { Expect(login("x")) }
      func TestHelper(t *testing.T) { denied(t, login("x")) }
      func TestClosure(t *testing.T) {
        for _, c := range []struct{ check func(*testing.T, int) }{
          {check: func(t *testing.T, code int) { assert.Equal(t, 403, code) }},
        } { c.check(t, login("x")) }
      }
      type harness struct{ t *testing.T }
      func (h *harness) denies(u string) { if allowed(u) { h.t.Fatal() } }
      func TestHarness(t *testing.T) { h := &harness{t: t}; h.denies("x") }
      func TestPanics(t *testing.T) { if allowed("x") { panic("let in") } }
      func TestHollow(t *testing.T) { m := NewMockEncoder(gomock.NewController(t)); m.EXPECT().Encode("secret").Times(1); register(m, "secret") }
      func TestExpectsInput(t *testing.T) { m := new(Encoder); m.On("Encode", "secret").Return("x"); register(m, "secret"); m.AssertExpectations(t) }
      func TestExpectsAny(t *testing.T) { m := new(Encoder); m.On("Encode", mock.Anything); register(m); m.AssertExpectations(t) }
      func TestExpectsAnswer(t *testing.T) { m := new(Writer); m.On("Load", mock.Anything); m.On("Send", 403); guard(m); m.AssertExpectations(t) }
      func TestPinned(t *testing.T) { m := new(Store); guard(m); m.AssertNotCalled(t, "Delete") }`,
    ),
  }).rows();
  expect(shapes(rows)).toEqual({
    TestIf: '1/0 outcome',
    TestNoError: '1/0 trivial',
    TestWantsError: '1/0 outcome',
    TestOnlyLogs: '0/0 none',
    TestTestify: '2/0 outcome',
    TestGomega: '1/0 outcome',
    TestUnfinished: '0/0 none',
    TestHelper: '1/0 outcome',
    TestClosure: '1/0 outcome',
    TestHarness: '1/0 outcome',
    TestPanics: '1/0 outcome',
    TestHollow: '0/1 hollow',
    TestExpectsInput: '0/1 hollow',
    TestExpectsAny: '0/1 hollow',
    TestExpectsAnswer: '0/1 pinned',
    TestPinned: '0/1 pinned',
  });
});
