import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { JUPITER, jupiterStatuses, statuses } from '../support/java-cases.ts';
import { Project, ROOT } from '../support/project.ts';
import { ownGradleDaemons, program } from '../support/toolchains.ts';

ownGradleDaemons();

const GRADLE = program('gradle');
const SCRIPT = 'node_modules/methodatlas/gradle/methodatlas.gradle';
const JUNIT6 = `dependencies { testImplementation("org.junit.jupiter:junit-jupiter:6.0.3"); testRuntimeOnly("org.junit.platform:junit-platform-launcher") }`;
const REPORTS = 'build/reports/methodatlas';
const gradle = (project: Project, args: string[], env = {}) =>
  project.run(GRADLE!, ['--console=plain', ...args], { LC_ALL: 'C.UTF-8', ...env });
const kotlinBuild = (extra = '') =>
  new Project({
    'settings.gradle.kts': 'rootProject.name = "one"',
    'build.gradle.kts': `plugins { java }\nrepositories { mavenCentral() }\n${JUNIT6}\ntasks.test { useJUnitPlatform() }\n${extra}`,
    ...JUPITER,
  }).link();

describe.skipIf(!GRADLE)('Gradle', () => {
  afterAll(() => gradle(new Project(), ['--stop']));

  it('reports every Test task of every module, with the configuration cache', async () => {
    const project = new Project({
      'settings.gradle': "rootProject.name = 'all'\ninclude 'six', 'old'",
      'build.gradle': `apply from: '${SCRIPT}'\nsubprojects { apply plugin: 'java'; repositories { mavenCentral() } }`,
      'six/build.gradle': `${JUNIT6}\ntest { useJUnitPlatform(); inputs.property('fail', providers.environmentVariable('FAIL').orElse('')) }`,
      ...Object.fromEntries(Object.entries(JUPITER).map(([file, text]) => [`six/${file}`, text])),
      'old/build.gradle': `sourceSets { ng }
        dependencies { testImplementation 'junit:junit:4.13.2'; ngImplementation 'org.testng:testng:7.11.0' }
        tasks.register('ngTest', Test) { useTestNG(); testClassesDirs = sourceSets.ng.output.classesDirs; classpath = sourceSets.ng.runtimeClasspath }`,
      'old/src/test/java/FourTest.java': `import org.junit.*; import org.junit.runners.*;
        @org.junit.runner.RunWith(Parameterized.class) public class FourTest {
          @Parameterized.Parameters(name = "{index}: v={0}") public static Object[] data() { return new Object[] {1, 2}; }
          @Parameterized.Parameter public int v;
          @Test public void rows() {} @Ignore @Test public void off() {} }`,
      'old/src/ng/java/NgTest.java': `import org.testng.annotations.*; @Test public class NgTest {
          @DataProvider public Object[][] data() { return new Object[][] {{1}, {2}}; }
          @Test(dataProvider = "data") public void rows(int n) {} public void implied() {} }`,
    }).link();
    const build = (env = {}) => gradle(project, ['test', 'ngTest', '--continue', '--configuration-cache'], env);

    const failing = await build({ FAIL: 'true' });
    expect(failing.code, failing.output).toBe(1);
    expect(statuses(project.csv(`six/${REPORTS}/test`))).toEqual(jupiterStatuses('failed'));
    expect(statuses(project.csv(`old/${REPORTS}/test`))).toEqual(['rows: passed', 'off: skipped']);
    expect(statuses(project.csv(`old/${REPORTS}/ngTest`))).toEqual(['rows: passed', 'implied: passed']);
    const report = project.json(`six/${REPORTS}/test`);
    expect(report.unmatched).toEqual([]);
    expect(report.entries[0].outcome.executions[0].name).toBe('app.ShapesTest.inherited()');

    const passing = await build();
    expect(passing.code, passing.output).toBe(0);
    expect(passing.stdout).toContain('Reusing configuration cache');
    expect(statuses(project.csv(`six/${REPORTS}/test`))).toEqual(jupiterStatuses('passed'));
    expect((await build()).stdout).toContain(':six:testMethodAtlas UP-TO-DATE');

    project.write({ '.methodatlas-overrides.yaml': 'overrides:\n  - fqcn: app.BaseTest\n    securityRelevant: true' });
    expect((await build()).stdout).toContain(':six:test UP-TO-DATE');
    expect(project.csv(`six/${REPORTS}/test`)[0].classified_by).toBe('override');

    project.write({ 'methodatlas.yaml': 'failOn: skipped' });
    expect(await build()).toMatchObject({ code: 1, output: expect.stringContaining('gate failed') });
    project.edit('build.gradle', /$/, "\nmethodatlas { failOn = ['placebo'] }");
    expect((await build()).code).toBe(0);
  });

  it('applies from a Kotlin build, and says in one line that Node.js is missing', async () => {
    const project = kotlinBuild(`apply(from = "${SCRIPT}")`);
    expect((await gradle(project, ['test'])).code).toBe(0);
    expect(statuses(project.csv(`${REPORTS}/test`))).toEqual(jupiterStatuses('passed'));

    const withoutNode = ['test', '-Pmethodatlas.node=no-such-node'];
    expect(await gradle(project, withoutNode)).toMatchObject({
      code: 0,
      output: expect.stringContaining("'no-such-node' is not on the path"),
    });
    expect(project.exists(`${REPORTS}/test/methodatlas.csv`)).toBe(false);
    expect((await gradle(project, [...withoutNode, '-Pmethodatlas.failOn=placebo'])).code).toBe(1);
  });

  it('works as an init script', async () => {
    const project = kotlinBuild();
    const { code, output } = await gradle(project, ['test', '--tests', '*displayed', '-I', SCRIPT]);
    expect(code, output).toBe(0);
    expect(statuses(project.csv(`${REPORTS}/test`)).slice(0, 3)).toEqual([
      'inherited: not-run',
      'fails: not-run',
      'displayed: passed',
    ]);
    expect(project.json(`${REPORTS}/test`).scope.filters).toContain('gradle: --tests *displayed');
  });

  it('runs a globally installed MethodAtlas from the copy that init writes', async () => {
    const project = kotlinBuild('apply(from = "gradle/methodatlas.gradle")').write({ 'bin/.keep': '' });
    symlinkSync(join(ROOT, 'dist/methodatlas-bridge.js'), project.path('bin/methodatlas-bridge'));
    expect((await project.cli('init')).stdout).toContain('apply(from = "gradle/methodatlas.gradle")');
    const { code, output } = await gradle(project, ['test'], {
      PATH: project.path('bin') + delimiter + process.env.PATH,
    });
    expect(code, output).toBe(0);
    expect(statuses(project.csv(`${REPORTS}/test`))).toEqual(jupiterStatuses('passed'));
  });

  it('covers isolated projects from the settings, with their fixtures, and knows a skipped or crashed task', async () => {
    const project = new Project({
      'settings.gradle': `rootProject.name = 'all'\ninclude 'api'\napply from: '${SCRIPT}'`,
      'gradle.properties': 'org.gradle.unsafe.isolated-projects=true',
      'api/build.gradle': `plugins { id 'java'; id 'java-test-fixtures' }\nrepositories { mavenCentral() }\n${JUNIT6}
        dependencies { testFixturesApi 'org.junit.jupiter:junit-jupiter:6.0.3' }
        def off = providers.environmentVariable('OFF')
        test { useJUnitPlatform(); onlyIf { !off.present } }`,
      'api/src/testFixtures/java/kit/Guarded.java': `package kit; import java.lang.annotation.*;
        @Retention(RetentionPolicy.RUNTIME) @org.junit.jupiter.api.Test public @interface Guarded {}`,
      'api/src/testFixtures/java/kit/Contract.java':
        'package kit; public abstract class Contract { @Guarded public void inherited() {} }',
      'api/src/test/java/ApiTest.java': 'import kit.*; class ApiTest extends Contract { @Guarded void composed() { } }',
    }).link();
    const build = async (env = {}) => {
      const { output } = await gradle(project, ['test'], env);
      expect(project.exists(`api/${REPORTS}/test/methodatlas.csv`), output).toBe(true);
      return [
        ...statuses(project.csv(`api/${REPORTS}/test`)),
        ...project.json(`api/${REPORTS}/test`).findings.map(({ rule }) => rule),
      ];
    };
    const passed = ['composed: passed', 'inherited: passed'];
    expect(await build()).toEqual(passed);
    expect(await build({ OFF: '1' })).toEqual(['composed: unknown', 'inherited: unknown', 'results/stale']);
    expect(await build()).toEqual(passed);
    project.edit('api/src/test/java/ApiTest.java', '{ }', '{ System.exit(3); }');
    expect(await build()).toContain('results/failed');
  });

  it.each([
    ['an init script', '', ['-I', SCRIPT]],
    ["a project's own script", `apply(from = "${SCRIPT}")`, []],
  ])('works with isolated projects as %s', async (_, line, args) => {
    const project = kotlinBuild(line);
    const { code, output } = await gradle(project, ['test', '-Dorg.gradle.unsafe.isolated-projects=true', ...args]);
    expect(code, output).toBe(0);
    expect(statuses(project.csv(`${REPORTS}/test`))).toEqual(jupiterStatuses('passed'));
  });

  it('builds the example', async () => {
    const { code, output } = await gradle(new Project(), ['-p', join(ROOT, 'examples/gradle'), 'clean', 'test']);
    expect(code, output).toBe(0);
    expect(output).toMatch(/3 tests, 2 security tests[^]*security-test\/placebo/);
  });
});
