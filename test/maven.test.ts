import { symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { describe, expect, it } from 'vitest';
import { JUPITER, jupiterStatuses, statuses } from './support/java-cases.ts';
import { CLI, Project } from './support/project.ts';
import { program } from './support/toolchains.ts';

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
      'bin/.keep': '',
      ...JUPITER,
      'src/test/java/app/WholeIT.java': 'package app; class WholeIT { @org.junit.jupiter.api.Test void whole() {} }',
    });
    symlinkSync(CLI, project.path('bin/methodatlas'));
    const recipe = (await project.cli('init')).stdout.match(/^ {2}.*/gm)!.join('\n');
    const { code, output } = await project.run('sh', ['-c', recipe], {
      FAIL,
      LC_ALL: 'C.UTF-8',
      PATH: project.path('bin') + delimiter + process.env.PATH,
    });
    expect(code, output).toBe(exitCode);
    expect(statuses(project.csv('target/methodatlas'))).toEqual([...jupiterStatuses(unit), `whole: ${integration}`]);
    expect(project.json('target/methodatlas').unmatched).toEqual([]);
  });
});
