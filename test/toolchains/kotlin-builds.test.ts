import { afterAll, describe, expect, it } from 'vitest';
import { byMethod, Project, runRecipe } from '../support/project.ts';
import { ownGradleDaemons, program } from '../support/toolchains.ts';

ownGradleDaemons();

const HOME = 'src/test/kotlin/app';
const source = (imports: string[], code: string) =>
  `package app\n${imports.map((name) => `import ${name}\n`).join('')}${code}\n`;
const JUNIT = 'org.junit.jupiter.api.*';

const KOTLIN = '2.2.21';
const LIBRARIES = ['org.junit.jupiter:junit-jupiter:5.13.4', 'io.kotest:kotest-runner-junit5-jvm:6.2.4'];
const SUITE = {
  'src/test/java/app/Contract.java': `package app; public abstract class Contract { @org.junit.jupiter.api.Test public void inherited() {} }`,
  [`${HOME}/LoginTest.kt`]: source(
    [JUNIT, 'org.junit.jupiter.params.*', 'org.junit.jupiter.params.provider.*'],
    `class LoginTest : Contract() {
      @Test fun \`denies a guest (at once)\`() {}
      @Test fun \`denies a guest\`() { Assertions.assertTrue(false) }
      @Test internal fun hidden() {}
      @Test fun givesValue() = 1
      @ParameterizedTest @ValueSource(ints = [1, 2]) fun \`takes rows\`(n: Int) {}
      @Nested inner class Inner { @Test fun deep() {} }
    }`,
  ),
  [`${HOME}/SpecTest.kt`]: source(
    ['io.kotest.core.spec.style.*', 'io.kotest.matchers.shouldBe'],
    `class SpecTest : DescribeSpec({
      describe("login") {
        it("works") {}
        it("breaks") { 1 shouldBe 2 }
        xit("waits") {}
        listOf(1, 2).forEach { n -> it("takes $n") {} }
      }
      describe("logout") { it("breaks") {} }
    })
    class StoreTest : FunSpec({ for (db in listOf("mem", "disk")) context(db) { check(db == "mem"); test("stores") {} } })
    class StoryTest : BehaviorSpec({ Given("a guest") { When("he knocks") { Then("it stays shut") {} } } })`,
  ),
};
const STATUSES = {
  inherited: 'passed',
  'denies a guest (at once)': 'passed',
  'denies a guest': 'failed',
  hidden: 'passed',
  givesValue: 'not-run',
  'takes rows': 'passed',
  deep: 'passed',
  'login > works': 'passed',
  'login > breaks': 'failed',
  'login > waits': 'skipped',
  'login > "takes $n"': 'passed',
  'logout > breaks': 'passed',
  'db > stores': 'unknown',
  'a guest > he knocks > it stays shut': 'passed',
};

describe.skipIf(!program('gradle'))('a Kotlin build with Gradle', () => {
  afterAll(() => new Project().run('gradle', ['--stop']));

  it('is picked up by the script, with the Groovy tests beside it', { timeout: 600_000 }, async () => {
    const project = new Project({
      'settings.gradle': `pluginManagement { repositories { mavenCentral() }
        resolutionStrategy.eachPlugin { if (requested.version) useModule("org.jetbrains.kotlin:kotlin-gradle-plugin:$requested.version") } }
        rootProject.name = 'app'`,
      'gradle.properties': 'kotlin.compiler.execution.strategy=in-process\norg.gradle.jvmargs=-Xmx1g',
      'build.gradle': `plugins { id 'org.jetbrains.kotlin.jvm' version '${KOTLIN}'; id 'groovy' }
        apply from: 'node_modules/methodatlas/gradle/methodatlas.gradle'
        repositories { mavenCentral() }
        dependencies { testImplementation '${LIBRARIES.join("', '")}', localGroovy(); testRuntimeOnly 'org.junit.platform:junit-platform-launcher' }
        test { useJUnitPlatform() }`,
      'src/test/groovy/app/HashTest.groovy': `package app\nclass HashTest { @org.junit.jupiter.api.Test void testBcrypt() {} }`,
      ...SUITE,
    }).link();
    const { code, output } = await project.run('gradle', ['test', '--console=plain'], { LC_ALL: 'C.UTF-8' });
    expect(code, output).toBe(1);
    expect(output).toContain('MethodAtlas:');
    expect(byMethod(project.csv('build/reports/methodatlas/test'), 'status')).toEqual({
      ...STATUSES,
      testBcrypt: 'passed',
    });
    expect(project.json('build/reports/methodatlas/test').unmatched).toMatchObject([{ status: 'failed' }]);
  });
});

describe.skipIf(!program('mvn'))('a Kotlin build with Maven', () => {
  it('is picked up by the recipe', { timeout: 600_000 }, async () => {
    const artifact = (coordinates: string) =>
      coordinates.replace(/(.*):(.*):(.*)/, '<groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version>');
    const project = new Project({
      '.mvn/maven.config': '-B',
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion>${artifact('app:app:1')}
        <properties><maven.compiler.release>17</maven.compiler.release></properties>
        <dependencies>${[...LIBRARIES, `org.jetbrains.kotlin:kotlin-stdlib:${KOTLIN}`].map((each) => `<dependency>${artifact(each)}</dependency>`).join('')}</dependencies>
        <build><plugins><plugin>${artifact(`org.jetbrains.kotlin:kotlin-maven-plugin:${KOTLIN}`)}
          <executions><execution><phase>process-test-sources</phase><goals><goal>test-compile</goal></goals>
          <configuration><jvmTarget>17</jvmTarget><sourceDirs><dir>src/test/kotlin</dir><dir>src/test/java</dir></sourceDirs></configuration></execution></executions></plugin>
        <plugin>${artifact('org.apache.maven.plugins:maven-compiler-plugin:3.13.0')}</plugin>
        <plugin>${artifact('org.apache.maven.plugins:maven-surefire-plugin:3.5.4')}</plugin></plugins></build></project>`,
      ...SUITE,
    });
    const { code, output } = await runRecipe(project, ['kotlin']);
    expect(code, output).toBe(1);
    expect(byMethod(project.csv('target/methodatlas'), 'status'), output).toEqual(STATUSES);
    expect(project.json('target/methodatlas').unmatched).toMatchObject([{ status: 'failed' }]);
  });
});
