/** Sets up a copy of a Maven or Gradle project, so that its switched code builds, is heard, and stays in the copy. */
import { appendFileSync, cpSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../../support/collections.ts';
import { writeWhole } from '../../support/files.ts';
import type { Session } from '../hook.ts';
import { hookClasses } from './classes.ts';

/** These would publish switched code, or refuse it for its looks. */
const SKIPPED = [
  'maven.install',
  'maven.deploy',
  'jib',
  'docker',
  'jacoco',
  'checkstyle',
  'pmd',
  'cpd',
  'spotbugs',
  'rat',
  'license',
  'spotless.check',
  'spotless.apply',
  'spring-javaformat',
  'fmt',
  'formatter',
  'impsort',
  'prettier',
  'ktlint',
  'detekt',
  'modernizer',
  'forbiddenapis',
  'maven.javadoc',
];

export async function prepareJvmCopy(session: Session, files: readonly string[]): Promise<void> {
  const { root, folder, has } = session;
  const compiledClasses = has(/(?:pom\.xml|\.gradle(?:\.kts)?)$/)
    ? await hookClasses(session, 'Guards', 'Journal', 'Trials')
    : undefined;
  if (!compiledClasses) return;
  const classes = join(folder, 'classes');
  cpSync(compiledClasses, classes, { recursive: true });
  writeWhole(join(classes, 'META-INF/services/org.junit.platform.launcher.TestExecutionListener'), [
    'methodatlas.Journal\n',
  ]);

  const options = [
    `-Dmaven.test.additionalClasspath=${classes}`,
    '-Dmaven.build.cache.enabled=false',
    '-Dmaven.compiler.failOnWarning=false',
    '-Ddevelocity.cache.local.enabled=false',
    '-Ddevelocity.cache.remote.enabled=false',
    ...SKIPPED.map((name) => `-D${name}.skip=true`),
  ];
  // Maven reads the nearest such folder.
  const settings = files
    .filter((file) => basename(file) === 'pom.xml')
    .map((file) => join(root, dirname(file), '.mvn'))
    .filter((path) => existsSync(path));
  for (const each of has(/pom\.xml$/) ? unique([join(root, '.mvn'), ...settings]) : []) {
    mkdirSync(each, { recursive: true });
    appendFileSync(join(each, 'maven.config'), `\n${options.join('\n')}\n`);
  }
}
