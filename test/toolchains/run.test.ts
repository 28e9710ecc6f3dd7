import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { FRAMEWORK, testProject } from '../support/dotnet-adapter.ts';
import { Project, ROOT } from '../support/project.ts';
import { ownGradleDaemons, program } from '../support/toolchains.ts';
import { committed, packed, statusesOf, watch } from '../support/watched.ts';

ownGradleDaemons();
const withoutTimes = (text: string) => text.replace(/\d+\.\d+s/g, '');

describe.skipIf(!program('pytest'))('pytest', () => {
  const APP = {
    'app.py': 'def login(password):\n    return 200 if password == "right" else 401\n',
    'test_app.py': `import pytest\nfrom app import login\n
@pytest.mark.parametrize("password", sorted({"wrong", "a::b", ""}))
def test_rejects_wrong_password(password):
    assert login(password) == 401
`,
  };
  const NAME = 'test_rejects_wrong_password';

  it.each([
    [['pytest']],
    [['python3', '-m', 'pytest', '-n', '2']],
    [['make', 'test']],
    [['uv', 'run', '--no-project', '--offline', 'pytest']],
  ])('is seen through %s', async (command) => {
    const project = await committed({ ...APP, Makefile: 'test:\n\tPYTHONPATH=. pytest\n' });
    const { code, output } = await watch(project, command);
    expect(code, output).toBe(0);
    expect(project.json().entries[0].outcome.executions).toHaveLength(3);
    expect(await packed(project)).toContain('PASSED');
  });

  it("is seen through tox, which sets a path of its own, and leaves the project's sitecustomize in force", async () => {
    const ini = `[testenv]\nskip_install = true\nallowlist_externals = *\nsetenv = PYTHONPATH = site\ncommands = ${program('pytest')}\n`;
    const project = await committed({ ...APP, 'tox.ini': ini, 'site/sitecustomize.py': 'print("their own")' });
    const { code, output } = await watch(project, ['tox']);
    expect(code, output).toBe(0);
    expect(output).toContain('their own');
    expect(statusesOf(project)).toEqual({ [NAME]: 'passed' });
  });

  it('leaves the output as it is', async () => {
    const project = await committed(APP);
    expect(withoutTimes((await watch(project, ['pytest'])).stdout)).toBe(
      withoutTimes((await project.run('pytest', [])).stdout),
    );
  });

  it.each([
    [['--setup-only', '--junitxml=reports/r.xml']],
    [['--setup-plan']],
    [['--collect-only']],
    [['-k', 'not b']],
    [['-n', '2', '-k', 'not b']],
    [[`test_app.py::${NAME}[wrong]`]],
  ])('calls nothing passed under %s', async (args) => {
    const project = await committed(APP);
    await watch(project, ['pytest', ...args], ['-results', 'reports/r.xml']);
    expect(statusesOf(project)).toEqual({ [NAME]: 'not-run' });
  });

  it.each([[[]], [['-n', '2']]])('records retries, expected failures and failures outside tests %s', async (args) => {
    const project = await committed({
      'test_all.py': `import pytest, subprocess, unittest
tries = []
@pytest.mark.flaky(reruns=1)
def test_retried():
    tries.append(1)
    assert len(tries) == 2
@pytest.mark.xfail
def test_unexpected_pass(): pass
@pytest.fixture
def breaks():
    yield
    raise OSError()
def test_torn_down(breaks): pass
def test_starts_pytest(): subprocess.run(["pytest", "test_all.py::test_torn_down", "test_all.py::TestOuter"])
class TestOuter:
    class TestInner:
        def test_nested(self): pass
class Sub(unittest.TestCase):
    def test_subtests(self):
        for n in (0, 1):
            with self.subTest(n): self.assertTrue(n)
`,
      'with space/test_broken.py': 'import gone\ndef test_lost(): pass\n',
    });
    await watch(project, ['pytest', '--continue-on-collection-errors', ...args]);
    expect(statusesOf(project)).toEqual({
      test_retried: 'flaky',
      test_unexpected_pass: 'skipped',
      test_torn_down: 'failed',
      test_starts_pytest: 'passed',
      test_nested: 'passed',
      test_subtests: 'failed',
      test_lost: 'failed',
    });
    expect(project.json().unmatched).toEqual([]);
    expect(project.json().entries.every(({ outcome }) => outcome.executions.length === 1)).toBe(true);
  });

  it('knows a run that a test ends', async () => {
    const project = await committed({ ...APP, 'test_z.py': 'import os\ndef test_exits(): os._exit(0)\n' });
    expect((await watch(project, ['pytest'])).code).toBe(0);
    expect(await packed(project)).toContain('FAILED');
  });
});

describe.skipIf(!program('go'))('go test', () => {
  const APP = {
    'go.mod': 'module example.com/x\ngo 1.21\n',
    'cmd/login/main.go': 'package main\nfunc main() { print(401) }\n',
    'e2e/a_test.go': `package e2e
import ("os/exec"; "testing")
func TestRejectsWrongPassword(t *testing.T) {
	out, _ := exec.Command("go", "run", "../cmd/login", "wrong-password").CombinedOutput()
	if string(out) != "401" { t.Fatal("let in") }
}`,
  };

  it("takes no result from Go's cache", async () => {
    const project = await committed({ ...APP, Makefile: 'test:\n\tGOFLAGS=-mod=mod go test ./...\n' });
    await project.run('go', ['test', './...']);
    expect((await watch(project, ['make', 'test'])).code).toBe(0);
    expect(await packed(project)).toContain('PASSED');
    await project.edit('cmd/login/main.go', '401', '200').commit();
    expect((await watch(project, ['go', 'test', './...'])).code).toBe(1);
    expect(statusesOf(project)).toEqual({ TestRejectsWrongPassword: 'failed' });
  });

  it.each([[[]], [['-v']]])('leaves the output as it is %s', async (flags) => {
    const project = await committed({
      'go.mod': APP['go.mod'],
      'a_test.go': `package x
import ("fmt"; "testing")
func TestQuiet(t *testing.T) { t.Log("hidden"); fmt.Println("printed") }
func TestLoud(t *testing.T) {
	t.Log("two\\nlines")
	t.Run("good", func(t *testing.T) { t.Log("hidden") })
	t.Run("a/b", func(t *testing.T) { t.Run("deep", func(t *testing.T) { t.Error("wrong") }) })
	t.Log("after")
}
func TestSkips(t *testing.T) { t.Skip() }`,
    });
    const args = ['test', ...flags, './...'];
    expect(withoutTimes((await watch(project, ['go', ...args])).stdout)).toBe(
      withoutTimes((await project.run('go', args)).stdout),
    );
    expect(statusesOf(project)).toEqual({ TestQuiet: 'passed', TestLoud: 'failed', TestSkips: 'skipped' });
  });

  it('records a filter, and a package that does not build', async () => {
    const project = await committed(APP);
    await watch(project, ['go', 'test', '-json', '-run', 'Nothing', './e2e']);
    expect(statusesOf(project)).toEqual({ TestRejectsWrongPassword: 'not-run' });
    expect(project.json().scope.filters).toEqual(['go test: -run=Nothing', 'go test: packages ./e2e']);
    await project.write({ 'bad/b_test.go': 'package bad\nvar x int = ""\n' }).commit();
    await watch(project, ['go', 'test', './...']);
    expect(await packed(project)).toContain('FAILED');
  });
});

const JAVA = {
  'policy.txt': '401',
  'src/test/java/app/LoginTest.java': `package app;
    import static org.junit.jupiter.api.Assertions.assertEquals;
    class LoginTest { @org.junit.jupiter.api.Test void rejectsWrongPassword() throws Exception {
      assertEquals("401", java.nio.file.Files.readString(java.nio.file.Path.of("policy.txt"))); } }`,
};

describe.skipIf(!program('mvn'))('Maven', () => {
  it('counts only the files of this run', async () => {
    const project = await committed({
      ...JAVA,
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>app</artifactId><version>1</version>
        <properties><maven.compiler.release>17</maven.compiler.release></properties>
        <dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>6.0.3</version></dependency></dependencies>
        <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin></plugins></build></project>`,
    });
    expect((await watch(project, ['sh', '-c', 'mvn -B -q test'])).code).toBe(0);
    expect(await packed(project)).toContain('PASSED');
    await watch(project, ['mvn', '-B', '-q', 'surefire:test']);
    expect(await packed(project)).toContain('taken on trust');
    await watch(project, ['mvn', '-B', '-q', 'test', '-DskipTests']);
    expect(statusesOf(project)).toEqual({ rejectsWrongPassword: 'unknown' });
  });
});

describe.skipIf(!program('gradle'))('Gradle', () => {
  afterAll(() => new Project().run('gradle', ['--stop']));
  const BUILD = {
    ...JAVA,
    'settings.gradle': "rootProject.name = 'one'",
    'build.gradle': `plugins { id 'java' }\nrepositories { mavenCentral() }\ntest { useJUnitPlatform() }
      dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:6.0.3'; testRuntimeOnly 'org.junit.platform:junit-platform-launcher' }`,
  };
  const GRADLE = 'gradle --console=plain --build-cache --configuration-cache test';

  it.each([
    ['under run', (project: Project) => watch(project, ['sh', '-c', GRADLE]), 'reports/methodatlas'],
    [
      'as an integration',
      (project: Project) => project.run('sh', ['-c', `${GRADLE} -I "$0"`, join(ROOT, 'gradle/methodatlas.gradle')]),
      'build/reports/methodatlas/test',
    ],
  ])('%s, reuses results only for the content that they were made from', async (_, build, folder) => {
    const project = await committed(BUILD);
    const first = await build(project);
    expect(first.code, first.output).toBe(0);
    expect((await build(project)).stdout).toContain(':test UP-TO-DATE');
    expect(await packed(project, folder)).toContain('PASSED');
    await project.write({ 'policy.txt': '200' }).commit();
    expect((await build(project)).code).toBe(1);
    expect(project.csv(folder)).toMatchObject([{ status: 'failed' }]);
  });
});

describe.skipIf(!program('dotnet'))('dotnet test', () => {
  const QUIET = {
    DOTNET_CLI_TELEMETRY_OPTOUT: '1',
    DOTNET_NOLOGO: '1',
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: '1',
    UseSharedCompilation: 'false',
  };
  const example = (file: string) => readFileSync(join(ROOT, 'examples/dotnet', file), 'utf8');

  it("is watched with or without a logger of the user's and the integration, but not from an earlier build", async () => {
    const project = await committed({
      ...FRAMEWORK,
      'One/One.csproj': testProject('<TargetFramework>net10.0</TargetFramework>'),
      'One/Documents.cs': example('Documents.cs'),
      'One/DocumentsTests.cs': example('DocumentsTests.cs'),
    });
    const test = async (...args: string[]) => {
      const { code, output } = await watch(project, ['dotnet', 'test', 'One', ...args], [], QUIET);
      expect(code, output).toBe(0);
      return packed(project);
    };
    expect(await test()).toContain('PASSED');
    expect(await test('--logger', 'trx')).toContain('PASSED');
    expect(await test('--no-build')).toContain('taken on trust');

    await project
      .write({
        'Directory.Build.targets': `<Project><Import Project="${join(ROOT, 'msbuild/MethodAtlas.targets')}" /></Project>`,
      })
      .commit();
    expect(await test()).toContain('PASSED');
    await project.run('dotnet', ['test', 'One'], QUIET);
    expect(await packed(project, 'One/TestResults/methodatlas/One/net10.0')).toContain('PASSED');
  });
});
