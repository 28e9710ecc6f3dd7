import { beforeAll, describe, expect, it } from 'vitest';
import { JUPITER, jupiterStatuses, statuses } from '../support/java-cases.ts';
import { Project, runRecipe } from '../support/project.ts';
import { program } from '../support/toolchains.ts';

const plugin = (name: string, rest = '') => `<plugin><artifactId>maven-${name}-plugin</artifactId>${rest}</plugin>`;
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>app</artifactId><version>1</version>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>6.0.3</version></dependency></dependencies>
  <build><plugins>
    ${plugin('compiler', '<version>3.13.0</version>')}
    ${plugin('surefire', '<version>3.5.4</version>')}
    ${plugin('failsafe', '<version>3.5.4</version><executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions>')}
  </plugins></build></project>`;

describe.skipIf(!program('mvn'))('the Maven recipe that init prints', () => {
  it.each([
    ['false', 0, 'passed', 'passed'],
    ['true', 1, 'failed', 'not-run'],
  ])('with FAIL=%s exits %i', async (FAIL, exitCode, unit, integration) => {
    const project = new Project({
      'pom.xml': POM,
      '.mvn/maven.config': '-B',
      ...JUPITER,
      'src/test/java/app/WholeIT.java': 'package app; class WholeIT { @org.junit.jupiter.api.Test void whole() {} }',
    });
    const { code, output } = await runRecipe(project, [], { FAIL });
    expect(code, output).toBe(exitCode);
    expect(statuses(project.csv('target/methodatlas'))).toEqual([...jupiterStatuses(unit), `whole: ${integration}`]);
    expect(project.json('target/methodatlas').unmatched).toEqual([]);
  });
});

describe.skipIf(!program('mvn'))("Surefire's results", () => {
  const JUNIT = 'org.junit.jupiter:junit-jupiter:6.0.3';
  const TESTNG = 'org.testng:testng:7.11.0';
  const pom = (name: string, rest: string) =>
    `<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>${name}</artifactId><version>1</version>${rest}</project>`;
  const module = (name: string, library: string, settings = '') => {
    const [group, artifact, version] = library.split(':');
    return pom(
      name,
      `<properties><maven.compiler.release>17</maven.compiler.release></properties>
      <dependencies><dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency></dependencies>
      <build><plugins>${plugin('compiler', '<version>3.13.0</version>')}${plugin('surefire', `<version>3.5.4</version><configuration>${settings}</configuration>`)}</plugins></build>`,
    );
  };
  const sources = (name: string, head: string, classes: Record<string, string>) =>
    Object.fromEntries(
      Object.entries(classes).map(([type, text]) => [
        `${name}/src/test/java/app/${type}.java`,
        `package app; ${head} ${text}`,
      ]),
    );
  const BOOM = '{ throw new IllegalStateException(); }';
  const OPEN_REPORT =
    '<properties><configurationParameters>junit.platform.reporting.open.xml.enabled=true\njunit.platform.reporting.output.dir=target/open</configurationParameters></properties>';

  const project = new Project({
    'pom.xml': pom(
      'all',
      '<packaging>pom</packaging><modules><module>six</module><module>four</module><module>ng</module></modules>',
    ),
    'six/pom.xml': module('six', JUNIT, OPEN_REPORT).replace(
      '</dependencies>',
      '<dependency><groupId>org.junit.platform</groupId><artifactId>junit-platform-reporting</artifactId><version>6.0.3</version></dependency></dependencies>',
    ),
    'four/pom.xml': module('four', 'junit:junit:4.13.2'),
    'ng/pom.xml': module('ng', TESTNG),
    ...sources(
      'six',
      'import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;',
      {
        AfterTest: `class AfterTest { @AfterAll static void down() ${BOOM} @Test void beforeTheEnd() {} }`,
        BeforeTest: `class BeforeTest { @BeforeAll static void up() ${BOOM} @Test void blocked() {} }`,
        Contract:
          'abstract class Contract { @Test void partly() {} } class OnTest extends Contract {} @Disabled class OffTest extends Contract {}',
        SameTest: `@DisplayName("Login form") class SameTest { @Test void same() {} @Test void warning() {}
        @ParameterizedTest(name = "{0}") @ValueSource(strings = {"same", "x"}) void rows(String s) { Assumptions.assumeTrue(s.equals("same")); }
        @Nested @DisplayName("when locked") class Locked { @Test void same() ${BOOM} } }`,
      },
    ),
    ...sources('four', 'import org.junit.*;', {
      Base: 'public abstract class Base { @Test public void replaced() { Assert.fail(); } }',
      SameTest: `public class SameTest extends Base { @Test public void same() ${BOOM} @Override public void replaced() {} }`,
    }),
    ...sources('ng', 'import org.testng.*; import org.testng.annotations.*;', {
      HookTest: `public class HookTest { @BeforeClass public void up() ${BOOM} @Test public void blocked() {} }`,
      NgTest: `public class NgTest { static int tries;
        public static class Once implements IRetryAnalyzer { int n; public boolean retry(ITestResult r) { return n++ < 1; } }
        @Test(retryAnalyzer = Once.class) public void retried() { Assert.assertTrue(++tries > 1); }
        @Test(enabled = false) public void off() {} @Test public void sound() {} }`,
    }),
  });
  const joined = async (path: string, results: string) => statuses(await project.rows(path, '-results', results));
  const SIX = [
    'beforeTheEnd: passed',
    'blocked: failed',
    'partly: skipped',
    'same: passed',
    'warning: passed',
    'rows: skipped',
    'same: failed',
  ];
  const FOUR = ['replaced: not-run', 'same: failed', 'replaced: passed'];
  const NG = ['blocked: failed', 'retried: flaky', 'off: skipped', 'sound: passed'];

  beforeAll(async () => {
    const { code, output } = await project.run('mvn', ['-B', '-q', 'test', '-Dmaven.test.failure.ignore'], {
      LC_ALL: 'C.UTF-8',
    });
    expect(code, output).toBe(0);
  });

  it('joins display names, namesakes in modules, overrides, hooks and retries', async () => {
    const results = '*/target/surefire-reports/TEST-*.xml';
    expect(await joined('.', results)).toEqual([...FOUR, ...NG, ...SIX]);
    expect(
      (await project.findings('-results', results, '-out', 'reports/methodatlas')).map((finding) =>
        finding.replace(/ .*TEST-/, ' '),
      ),
    ).toEqual([
      'results/failed TestSuite.xml:1',
      'results/failed app.AfterTest.xml:1',
      'results/failed app.BeforeTest.xml:1',
    ]);
    expect(await joined('four', results)).toEqual(FOUR);
  });

  it.each(['junitreports', 'testng-results.xml', ''])("joins TestNG's own %s", async (results) => {
    expect(await joined('ng', `ng/target/surefire-reports/${results}`)).toEqual(NG);
  });

  it("joins JUnit's open test report", async () => {
    expect(await joined('six', 'six/target/open')).toEqual(SIX);
  });
});
