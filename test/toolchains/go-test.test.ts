import { beforeAll, describe, expect, it } from 'vitest';
import { byMethod, Project, runRecipe } from '../support/project.ts';
import { program } from '../support/toolchains.ts';

const file = (name: string, imports: string[], code: string) =>
  `package ${name}\nimport (\n${imports.map((path) => (path.includes('"') ? path : `"${path}"`)).join('\n')}\n)\n${code}\n`;
const TESTIFY = 'github.com/stretchr/testify';
const GINKGO = ['testing', '. "github.com/onsi/ginkgo/v2"', '. "github.com/onsi/gomega"'];

describe.skipIf(!program('go'))('a log of go test', () => {
  const statuses = async (tests: string, command: string) => {
    const project = new Project({
      'go.mod': 'module example.com/app\ngo 1.24\n',
      'auth/a_test.go': file('auth', ['os', 'testing', 'time'], `var _, _ = os.Args, time.Second\n${tests}`),
    });
    await project.run('sh', ['-c', `(${command}) > go.json`]);
    return byMethod(await project.rows('-results', 'go.json'), 'status');
  };

  it('may name no package', async () => {
    const tests = 'func TestGood(t *testing.T) {}\nfunc TestBad(t *testing.T) { t.Fail() }';
    expect(
      await statuses(tests, 'go test -c -o a.test ./auth && go tool test2json ./a.test -test.v=test2json'),
    ).toEqual({ TestGood: 'passed', TestBad: 'failed' });
  });

  it('blames only the running test for a timeout', async () => {
    const tests =
      'func TestPaused(t *testing.T) { t.Parallel() }\nfunc TestHangs(t *testing.T) { time.Sleep(time.Minute) }\nfunc TestLater(t *testing.T) {}';
    expect(await statuses(tests, 'go test -json -timeout 1s ./...')).toEqual({
      TestPaused: 'unknown',
      TestHangs: 'failed',
      TestLater: 'unknown',
    });
  });

  const FLAKY =
    'func TestSteady(t *testing.T) {}\nfunc TestFlaky(t *testing.T) { if os.Mkdir("seen", 0o700) == nil { t.Fail() } }';
  it.each([
    ["go test -json ./...; go test -json -run '^TestFlaky$' ./...", 'flaky'],
    ['go test -json -count=2 ./...', 'failed'],
  ])('tells a retry from a repetition in %s', async (command, status) => {
    expect(await statuses(FLAKY, command)).toEqual({ TestSteady: 'passed', TestFlaky: status });
  });

  it('passes no table of which a filter ran one row', async () => {
    const tests =
      'func TestRows(t *testing.T) { for _, name := range []string{"owner", "stranger"} { t.Run(name, func(*testing.T) {}) } }';
    expect(await statuses(tests, 'go test -json -run TestRows/owner ./...')).toEqual({ TestRows: 'not-run' });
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
      func FuzzNoSeed(f *testing.F) { f.Fuzz(func(t *testing.T, _ int) { t.Fail() }) }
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
    expect(byMethod(rows, 'status')).toMatchObject({
      ...EXPECTED,
      FuzzNoSeed: 'skipped',
      TestAfter: 'unknown',
      TestTagged: 'not-run',
      TestUnbuilt: 'not-run',
      'Login > works': 'passed',
      'Login > breaks': 'failed',
    });
    expect(project.json().unmatched).toEqual([]);
  });

  it('joins a log that is handed over', async () => {
    await project.run('sh', ['-c', 'go test -json ./... > log.json']);
    const rows = await project.rows('-results', 'log.json');
    // The log shows a package's specs as one test, so it says nothing of each.
    expect(byMethod(rows, 'status')).toMatchObject({ ...EXPECTED, 'Login > works': 'unknown' });
  });

  it.each([
    ['gotestsum', 'go run gotest.tools/gotestsum@v1.13.0 --junitfile junit.xml ./...'],
    ['go-junit-report', 'go test -v ./... 2>&1 | go run github.com/jstemmer/go-junit-report/v2@v2.1.0 > junit.xml'],
  ])('joins the JUnit XML of %s', async (_, command) => {
    await project.run('sh', ['-c', command]);
    const rows = await project.rows('-results', 'junit.xml');
    expect(twins(rows)).toEqual(['one.auth passed', 'two.auth failed']);
    expect(byMethod(rows, 'status')).toMatchObject({ ...EXPECTED, FuzzNoSeed: 'unknown' });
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
