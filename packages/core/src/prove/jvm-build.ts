/** Asks Maven or Gradle to compile a module, and for the class paths of its tests and of PIT. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join, posix } from 'node:path';
import { failure, runProgram } from './process.ts';
import type { Job } from './tester.ts';

const PIT = '1.30.2';
const JUNIT_PLUGIN = '1.2.3';

export interface Build {
  /** The folders of the module's own classes. */
  classes: string[];
  classPath: string[];
  tools: string[];
}

const pathsIn = (file: string): string[] =>
  existsSync(file) ? readFileSync(file, 'utf8').trim().split(delimiter).filter(Boolean) : [];

/** The launcher must be of the platform's own version. */
function toolsFor(classPath: string[], build: string): string[] {
  const platform = classPath.map((jar) => /junit-platform-engine-([\w.-]+)\.jar$/.exec(jar)?.[1]).find(Boolean);
  const api = classPath.map((jar) => /junit-jupiter-api-([\w.-]+)\.jar$/.exec(jar)?.[1]).find(Boolean);
  const version = /<artifactId>pitest-maven<\/artifactId>\s*<version>([\d.]+)</.exec(build)?.[1] ?? PIT;
  const launcher = platform ?? api?.replace(/^5\./, '1.');
  return [
    `org.pitest:pitest-command-line:${version}`,
    ...(launcher
      ? [`org.pitest:pitest-junit5-plugin:${JUNIT_PLUGIN}`, `org.junit.platform:junit-platform-launcher:${launcher}`]
      : []),
    ...(api && !platform ? [`org.junit.jupiter:junit-jupiter-engine:${api}`] : []),
  ];
}

async function withMaven({ root, folder, project, scratch, signal }: Job): Promise<Build> {
  const poms = project.above(`${folder}/_`, /^pom\.xml$/);
  const top = posix.dirname(poms.findLast((pom) => project.read(pom).includes('<module>')) ?? `${folder}/_`);
  const mvn = async (cwd: string, args: string[], output: string): Promise<string[]> => {
    const goal = ['dependency:build-classpath', `-Dmdep.outputFile=${output}`];
    const ended = await runProgram(
      { program: 'mvn', args: ['-B', '-q', ...args, ...goal], cwd, install: 'apt-get install maven' },
      signal,
    );
    if (!ended.isOk && !signal.aborted) throw failure('Maven failed:', ended, /ERROR/);
    return pathsIn(output);
  };
  // The module is built last, so its class path is the one that stays.
  const modules = top === folder ? ['-N'] : ['-pl', posix.relative(top, folder), '-am'];
  const dependencies = await mvn(join(root, top), [...modules, 'test-compile'], join(scratch, 'tests.txt'));
  const artifacts = toolsFor(dependencies, poms.map((pom) => project.read(pom)).join()).map((each) =>
    each.replace(
      /(.*):(.*):(.*)/,
      '<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>',
    ),
  );
  const head =
    '<modelVersion>4.0.0</modelVersion><groupId>methodatlas</groupId><artifactId>pit</artifactId><version>1</version>';
  writeFileSync(
    join(scratch, 'pom.xml'),
    `<project>${head}<dependencies>${artifacts.join('')}</dependencies></project>`,
  );
  const [classes = '', testClasses = ''] = ['classes', 'test-classes'].map((name) =>
    join(root, folder, 'target', name),
  );
  const tools = await mvn(join(root, top), ['-f', join(scratch, 'pom.xml')], join(scratch, 'tools.txt'));
  return { classes: [classes], classPath: [testClasses, classes, ...dependencies], tools };
}

async function withGradle({ root, folder, project, scratch, signal }: Job): Promise<Build> {
  const [wrapper] = project.above(`${folder}/_`, /^gradlew$/);
  const script = createRequire(import.meta.url).resolve('#gradle-prove');
  const gradle = async (tools: string[]): Promise<void> => {
    const args = [
      '-q',
      '-I',
      script,
      '--no-configuration-cache',
      'methodAtlasClassPaths',
      `-PmethodatlasOut=${scratch}`,
      `-PmethodatlasTools=${tools.join()}`,
    ];
    const program = wrapper ? join(root, wrapper) : 'gradle';
    const ended = await runProgram({ program, args, cwd: join(root, folder), install: 'sdk install gradle' }, signal);
    if (!ended.isOk && !signal.aborted) throw failure('Gradle failed:', ended, /What went wrong/);
  };
  await gradle([]);
  const classPath = pathsIn(join(scratch, 'tests.txt'));
  await gradle(toolsFor(classPath, ''));
  return { classes: pathsIn(join(scratch, 'classes.txt')), classPath, tools: pathsIn(join(scratch, 'tools.txt')) };
}

export const buildFor = (job: Job): Promise<Build> =>
  job.project.exists(posix.join(job.folder, 'pom.xml')) ? withMaven(job) : withGradle(job);
