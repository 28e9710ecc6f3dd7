import { beforeAll, describe, expect, it } from 'vitest';
import { byMethod, Project, runRecipe, shapes } from './support/project.ts';
import { program } from './support/toolchains.ts';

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
    TestPinned: '0/1 pinned',
  });
});

describe.skipIf(!program('go'))('go test', () => {
  const project = new Project({
    'go.mod': `module example.com/app\ngo 1.24\nrequire (\n${TESTIFY} v1.11.1\ngithub.com/onsi/ginkgo/v2 v2.32.0\ngithub.com/onsi/gomega v1.42.1\n)\n`,
    'one/auth/a_test.go': file('auth', ['testing'], 'func TestTwin(t *testing.T) {}'),
    'two/auth/a_test.go': file('auth', ['testing'], 'func TestTwin(t *testing.T) { t.Fail() }'),
    'broken/a_test.go': file('broken', ['testing'], 'func TestUnbuilt(t *testing.T) { missing() }'),
    'crash/a_test.go': file(
      'crash',
      ['os', 'testing'],
      'func TestBefore(t *testing.T) {}\nfunc TestExits(t *testing.T) { os.Exit(3) }\nfunc TestAfter(t *testing.T) {}',
    ),
    'rows/a_test.go': file(
      'rows',
      ['testing', `${TESTIFY}/suite`],
      `func TestRows(t *testing.T) { t.Run("a b", func(*testing.T) {}); t.Run("c/d", func(*testing.T) {}) }
      func TestRowFails(t *testing.T) { t.Run("a", func(*testing.T) {}); t.Run("b", func(t *testing.T) { t.Fail() }) }
      func TestRowSkips(t *testing.T) { t.Run("a", func(t *testing.T) { t.Skip() }) }
      func FuzzSeed(f *testing.F) { f.Add(1); f.Fuzz(func(*testing.T, int) {}) }
      type Users struct { suite.Suite }
      func TestUsers(t *testing.T) { suite.Run(t, new(Users)) }
      func (s *Users) TestGood() { s.True(true) }
      func (s *Users) TestBad() { s.True(false) }
      type Store struct { suite.Suite; isDown bool }
      func (s *Store) SetupSuite() { s.Require().False(s.isDown) }
      func (s *Store) TestInBoth() {}
      func TestMemory(t *testing.T) { suite.Run(t, &Store{}) }
      func TestDisk(t *testing.T) { suite.Run(t, &Store{isDown: true}) }
      type Later struct { suite.Suite }
      func (s *Later) TestUnstarted() {}
      func TestLater(t *testing.T) { t.Skip(); suite.Run(t, &Later{}) }`,
    ),
    'rows/tagged_test.go': `//go:build slow\n\n${file('rows', ['testing'], 'func TestTagged(t *testing.T) {}')}`,
    'specs/a_test.go': file(
      'specs',
      GINKGO,
      `func TestSpecs(t *testing.T) { RegisterFailHandler(Fail); RunSpecs(t, "Specs") }
      var _ = Describe("Login", Label("auth"), func() {
        It("works", func() {}); It("breaks", func() { Expect(1).To(Equal(2)) }); PIt("waits", func() {})
        When("locked", func() { It("refuses", func() {}) })
        tries := 0
        It("retries", FlakeAttempts(2), func() { tries++; Expect(tries).To(Equal(2)) })
        DescribeTable("roles", func(int) {}, Entry("admin", 1), Entry("guest", 2))
      })`,
    ),
  });
  const EXPECTED = {
    TestUnbuilt: 'failed',
    TestBefore: 'passed',
    TestExits: 'failed',
    TestRows: 'passed',
    TestRowFails: 'failed',
    TestRowSkips: 'skipped',
    FuzzSeed: 'passed',
    TestGood: 'passed',
    TestBad: 'failed',
    TestInBoth: 'failed',
    TestUnstarted: 'skipped',
  };
  const twins = (rows: Record<string, string>[]) =>
    rows.filter(({ method }) => method === 'TestTwin').map(({ fqcn, status }) => `${fqcn} ${status}`);

  beforeAll(async () => {
    const tidy = await project.run('go', ['mod', 'tidy']);
    expect(tidy.code, tidy.output).toBe(0);
  }, 300_000);

  it('joins its results through the recipe that init prints', async () => {
    const { code, output } = await runRecipe(project, []);
    expect(code, output).toBe(1);
    const rows = project.csv();
    expect(twins(rows)).toEqual(['one.auth passed', 'two.auth failed']);
    // The log shows a package's specs as one test, so it says nothing of each.
    expect(byMethod(rows, 'status')).toMatchObject({
      ...EXPECTED,
      TestAfter: 'unknown',
      TestTagged: 'not-run',
      'Login > works': 'unknown',
    });
    expect(project.json().unmatched).toEqual([]);
  });

  it.each([
    ['gotestsum', 'go run gotest.tools/gotestsum@v1.13.0 --junitfile junit.xml ./...'],
    ['go-junit-report', 'go test -v ./... 2>&1 | go run github.com/jstemmer/go-junit-report/v2@v2.1.0 > junit.xml'],
  ])('joins the JUnit XML of %s', async (_, command) => {
    await project.run('sh', ['-c', command]);
    const rows = await project.rows('-results', 'junit.xml');
    expect(twins(rows)).toEqual(['one.auth passed', 'two.auth failed']);
    expect(byMethod(rows, 'status')).toMatchObject(EXPECTED);
  });

  it("joins each spec from Ginkgo's own report", async () => {
    await project.run('go', ['test', './specs', '-ginkgo.junit-report=junit.xml']);
    const rows = await project.rows('specs', '-results', 'specs/junit.xml');
    expect(byMethod(rows, 'status')).toMatchObject({
      'Login > works': 'passed',
      'Login > breaks': 'failed',
      'Login > waits': 'skipped',
      'Login > roles': 'passed',
      'Login > locked > refuses': 'passed',
      'Login > retries': 'flaky',
    });
  });

  it.each([
    ['specs', 'go test ./specs -ginkgo.dry-run -ginkgo.junit-report=../idle.out'],
    ['rows', 'go test -json -run TestRows/none ./rows > idle.out'],
  ])('calls nothing passed when %s ran nothing', async (folder, command) => {
    await project.run('sh', ['-c', command]);
    expect((await project.rows(folder, '-results', 'idle.out')).map(({ status }) => status)).not.toContain('passed');
  });
});
