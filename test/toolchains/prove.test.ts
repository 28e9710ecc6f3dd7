import { readdirSync, utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { byMethod, CLI, type Files, parseCsv, Project } from '../support/project.ts';
import { ownGradleDaemons, program } from '../support/toolchains.ts';

ownGradleDaemons();

const ACCESS = `export function open(user, options, audit) {
  if (!options) throw new TypeError('options are required');
  if (!user || user.isLocked) return { status: 401 };
  if (user.role !== 'admin') throw new Error('Forbidden');
  if (options.verbose) audit.note('opened');
  if (user.tenant === options.tenant) {
    audit.record();
    return { status: 200 };
  }
  return { status: 403 };
}
export function unreached(user) {
  if (user.isBanned) throw new Error('Forbidden');
}
`;
const TESTS = `const admin = { role: 'admin' };
describe('access', () => {
  it.each([1, 2])('authorizes an admin to open page %i', () => { expect(open(admin, {}, { record() {} }).status).toBe(200); });
  it('rejects an anonymous user as unauthorized', () => { expect(open(undefined, {}).status).toBe(401); });
  it('denies access without the admin role', () => { expect(() => open({}, {}, { record() {} })).toThrow('Forbidden'); });
  it('denies access to another tenant', () => {
    const audit = { record: MOCKS.fn() };
    const note = MOCKS.fn();
    if (open(admin, { tenant: 2 }, audit).status === 403) note();
    expect(note).toHaveBeenCalled();
  });
});
const sample = () => open({ ...admin, isLocked: true }, {}).status;
it('adds numbers', () => { expect(sum([sample, () => 1])).toBe(402); });
function sum(parts) { return parts[0]() + parts[1](); }
`;
const CONTROLS =
  "controls:\n  - { id: A, tests: { method: 'access *' }, code: src }\n  - { id: B, tests: { method: '* anonymous *' } }\n";
const RUNNERS: Record<string, Files> = {
  jest: {
    'package.json': '{ "jest": { "transform": {} } }',
    'src/access.js': `${ACCESS.replaceAll('export ', '')}module.exports = { open };\n`,
    'access.test.js': `const { open } = require('./src/access');\n${TESTS.replaceAll('MOCKS', 'jest')}`,
  },
  vitest: {
    'package.json': '{ "type": "module" }',
    'src/access.js': ACCESS,
    'access.test.js': `import { describe, expect, it, vi } from 'vitest'; import { open } from './src/access';\n${TESTS.replaceAll('MOCKS', 'vi')}`,
  },
};
const prepared = (runner: string) =>
  new Project({ ...RUNNERS[runner], 'methodatlas-controls.yaml': CONTROLS }, 'app').link(
    runner,
    '@stryker-mutator',
    'jest-environment-node',
  );
const unproven = (project: Project) =>
  project
    .json()
    .findings.flatMap(({ rule, file, line, message }) =>
      rule === 'guard/unproven' ? `${file}:${line} ${message}` : [],
    );
const counts = (project: Project) =>
  Object.fromEntries(project.csv().map((row) => [row.method, `${row.mutants_reached}/${row.mutants_killed}`]));

describe.each(Object.keys(RUNNERS))('prove with Stryker and %s', (runner) => {
  it('finds the guard that no security test defends, and reuses its results', async () => {
    const project = prepared(runner);
    const source = project.read('src/access.js');
    const { code, stderr } = await project.cli('prove', '-fail-on', 'unproven');
    expect(code, stderr).toBe(1);
    expect(stderr).toContain('defend 2 of 3 guards; 1 that none is known to reach');
    expect(unproven(project)).toEqual([
      expect.stringMatching(
        /^src\/access.js:3 .* can have `user.isLocked` made false, and the 3 security tests that reach it all still pass/,
      ),
    ]);
    expect(byMethod(project.csv(), 'check_strength')['access > denies access to another tenant']).toBe('pinned');
    expect(parseCsv(project.read('reports/methodatlas/methodatlas-controls.csv'))[0].guards).toBe(
      'defends 2 of 3 guards',
    );
    expect([project.read('src/access.js'), project.exists('.stryker-tmp')]).toEqual([source, false]);

    expect((await project.cli('prove')).stderr).toContain('0 guards to try');
    expect(unproven(project)).toHaveLength(1);
    project.edit('access.test.js', 'adds numbers', 'denies a locked account as unauthorized');
    expect((await project.cli('prove')).stderr).toContain('defend 3 of 3 guards');
  });
});

describe('prove', () => {
  it('names what installs a missing tester, and refuses tests that already fail', async () => {
    expect(await new Project(RUNNERS.jest).cli('prove')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('npm install --save-dev @stryker-mutator/core'),
    });
    const failing = prepared('jest').edit('access.test.js', '200', '201');
    expect(await failing.cli('prove')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Tests fail before.*authorizes an admin/s),
    });
  });

  it('calls unknown what its budget left untried, and keeps to what changed', async () => {
    const project = prepared('jest').write({ '.gitignore': 'node_modules\nreports' });
    expect((await project.cli('prove', '-budget-sec', '0.01')).stderr).toMatch(/4 not tried.*budget/s);
    expect(new Set(Object.values(counts(project)))).toEqual(new Set(['/']));
    await project.commit();
    expect((await project.cli('prove', '-since', 'HEAD')).stderr).toContain('0 guards to try');
    expect((await project.cli('prove', '-control', 'B')).stderr).toMatch(/4 guards to try.*kept to the control B/s);
    expect((await project.cli('prove', '-since', 'nothing')).code).toBe(2);
  });

  it('leaves the source as it was when it is killed', async () => {
    const project = prepared('jest');
    const { child, done } = project.start(process.execPath, [CLI, 'prove']);
    await expect.poll(() => project.exists('.stryker-tmp'), { timeout: 120_000 }).toBe(true);
    child.kill('SIGKILL');
    await done;
    expect(project.read('src/access.js')).toBe(RUNNERS.jest['src/access.js']);
    expect(await project.rows()).toHaveLength(5);
  });
});

describe('a guard that a test only seems to defend', () => {
  const files = {
    'package.json': '{ "jest": { "transform": {} } }',
    '.gitignore': 'node_modules\nreports',
    'stryker.config.json': '{ "testRunner": "jest", "reporters": ["json"], "disableBail": true }',
    'src/door.js': `exports.remove = (policy, user) => {
  if (!policy.can(user)) throw new Error('Forbidden');
};
exports.enter = (user) => {
  if (user.isLocked || user.isBanned) return 403;
};
exports.edit = (user) => {
  if (user.role !== 'editor') return 403;
};
exports.read = (policy) => {
  policy.checkPermission('read');
};`,
    'test/guest.json': '{ "role": "guest" }',
    'test/door.test.js': `const door = require('../src/door');
it('checks the permission to delete', () => {
  const policy = { can: jest.fn(() => true) };
  door.remove(policy, 'u');
  expect(policy.can).toHaveBeenCalled();
});
it('denies access to a locked account', () => { expect(door.enter({ isLocked: true })).toBe(403); });
it('authorizes access for an editor role', () => { expect(door.edit({ role: 'editor' })).toBe(undefined); });
it('denies access without permission', () => {
  expect(() => door.read({ checkPermission() { throw new Error('no'); } })).toThrow('no');
});
describe('a guest', () => {
  let status;
  beforeAll(() => { status = door.edit(require('./guest.json')); });
  it('is denied access as unauthorized', () => { expect(status).toBe(403); });
});`,
  };
  const door = () => new Project(files, 'app').link('jest', '@stryker-mutator', 'jest-environment-node');
  const lines = (project: Project) => unproven(project).map((finding: string) => finding.split(' ')[0]);
  const strength = (project: Project) => byMethod(project.csv(), 'check_strength')['checks the permission to delete'];

  it("is unproven, and is tried again when a test's data changes", async () => {
    const project = door();
    await project.commit();
    expect((await project.cli('prove')).stderr).toContain('defend 2 of 4 guards');
    expect([lines(project), strength(project)]).toEqual([['src/door.js:2', 'src/door.js:5'], 'hollow']);
    project.edit('test/guest.json', 'guest', 'editor');
    expect(await project.cli('prove', '-since', 'HEAD')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Tests fail before'),
    });
  });

  it("is not defended by Stryker's own report, which is stale for other data or other parts", async () => {
    const project = door();
    const report = 'reports/mutation/mutation.json';
    await project.commit();
    await project.edit('src/door.js', 'isBanned', 'isGone').cli('report', '-out', 'reports/part');
    project.write({ 'src/door.js': files['src/door.js'] });
    await project.node('node_modules/@stryker-mutator/core/bin/stryker.js', 'run');
    await project.findings('-mutations', report);
    expect([project.json().guards[0].trials[0].killedBy, strength(project)]).toEqual([[], 'hollow']);

    const merged = await project.cli('merge', 'reports/part', '-mutations', report, '-out', 'reports/all');
    expect(merged.stderr).toContain('not the code of the merged reports');
    project.edit('test/guest.json', 'guest', 'editor');
    utimesSync(project.path('test/guest.json'), new Date(), new Date(Date.now() + 10_000));
    expect(await project.findings('-mutations', report)).toContain(`results/stale ${report}:1`);
  });
});

it("joins Stryker's own report, as far as it can show", async () => {
  const project = prepared('jest').edit('src/access.js', '!user || user.isLocked', '!user || user.isLocked === true');
  project.write({
    'stryker.config.json': JSON.stringify({ testRunner: 'jest', reporters: ['json'], mutate: ['src/access.js:3-4'] }),
  });
  const stryker = (...args: string[]) =>
    project.node('node_modules/@stryker-mutator/core/bin/stryker.js', 'run', ...args);
  const join = () => project.findings('-mutations', 'reports/mutation/mutation.json');
  const ANOTHER = 'access > denies access to another tenant';

  // Only a test that is not about security notices, and with bail the others may not have been asked.
  await stryker();
  await join();
  expect(unproven(project)).toEqual([]);
  await stryker('--disableBail');
  await join();
  expect(unproven(project)).toEqual([
    expect.stringContaining('Only tests that are not counted as security tests notice'),
  ]);
  expect(counts(project)[ANOTHER]).toMatch(/^[1-9]\d*\/\d+$/);

  await project.cli('report', '-out', 'part');
  await project.cli('merge', 'part', '-mutations', 'reports/mutation/mutation.json', '-out', 'reports/methodatlas');
  expect(unproven(project)).toHaveLength(1);
  project.edit('src/access.js', 'opened', 'open');
  expect(await join()).toContain('results/stale reports/mutation/mutation.json:1');
  expect([unproven(project), counts(project)[ANOTHER]]).toEqual([[], '/']);
  expect((await project.cli('report', '-mutations', 'package.json')).code).toBe(2);
});

it('reads a report in the shape of Stryker.NET, where a timeout is no kill and bail is unknown', async () => {
  const source =
    'class Door {\n  void Open(User u) {\n    if (!u.IsAdmin) throw new UnauthorizedAccessException();\n    if (u.IsLocked) throw new UnauthorizedAccessException();\n  }\n}';
  const tests =
    'class T {\n  [Fact] void DeniesAccessWithoutPermission() { Assert.Throws<UnauthorizedAccessException>(Open); }\n}';
  const removal = (line: number, status: string) => ({
    status,
    replacement: ';',
    coveredBy: ['t'],
    killedBy: [],
    location: { start: { line, column: 21 }, end: { line, column: 61 } },
  });
  const report = {
    schemaVersion: '2',
    files: {
      'C:\\ci\\src\\Door.cs': {
        source: source.replaceAll('\n', '\r\n'),
        mutants: [removal(3, 'Timeout'), removal(4, 'Survived')],
      },
    },
    testFiles: {
      'C:\\ci\\test\\T.cs': {
        source: tests,
        tests: [{ id: 't', name: 'A name', location: { start: { line: 2, column: 3 } } }],
      },
    },
  };
  const project = new Project({ 'src/Door.cs': source, 'test/T.cs': tests, 'm.json': JSON.stringify(report) });
  expect(await project.findings('-mutations', 'm.json')).toEqual(['guard/unproven src/Door.cs:4']);
  expect(Object.values(counts(project))).toEqual(['2/']);
});

const JAVA = {
  'src/main/java/app/Door.java': `package app;
public class Door {
  public int open(String role, boolean isLocked, int attempts) {
    if (role == null) throw new IllegalArgumentException("role must be given");
    if (isLocked || attempts > 3) throw new SecurityException("locked");
    checkPermission(role);
    if (role.isEmpty()) System.out.println("odd");
    return 200;
  }
  private void checkPermission(String role) {
    if (!role.equals("admin")) {
      throw new SecurityException("denied");
    }
  }
}`,
  'src/test/java/app/DoorTest.java': `package app;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class DoorTest {
  @Test void authorizesAdminRole() { assertEquals(200, new Door().open("admin", false, 0)); }
  @Test void deniesLockedAccount() { assertThrows(SecurityException.class, () -> new Door().open("admin", true, 0)); }
  @Nested class Guests {
    @Test void deniesAccessWithoutAdminRole() { assertThrows(SecurityException.class, () -> new Door().open("guest", false, 0)); }
  }
}`,
};
const ATTEMPTS = [
  expect.stringMatching(
    /^src\/main\/java\/app\/Door.java:5 .* can have `attempts > 3` made false, and the 2 security tests/,
  ),
];
const artifact = (coordinates: string) =>
  coordinates.replace(/(.*):(.*):(.*)/, '<groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version>');
const pom = (plugins = '') => `<project><modelVersion>4.0.0</modelVersion>${artifact('app:app:1')}
  <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
  <dependencies><dependency>${artifact('org.junit.jupiter:junit-jupiter:5.13.4')}</dependency></dependencies>
  <build><plugins>${plugins}</plugins></build></project>`;

describe.skipIf(!program('mvn'))('PIT under Maven', () => {
  it('is driven with nothing in the build', async () => {
    const project = new Project({ ...JAVA, 'pom.xml': pom() }, 'app');
    expect((await project.cli('prove')).stderr).toContain('defend 2 of 3 guards');
    expect(unproven(project)).toEqual(ATTEMPTS);
    expect(readdirSync(project.dir).sort()).toEqual(['pom.xml', 'reports', 'src', 'target']);
    project.edit('src/test/java/app/DoorTest.java', '200', '201');
    expect(await project.cli('prove')).toMatchObject({ code: 2, stderr: expect.stringContaining('Tests fail before') });
  });

  it('has its own report joined, with and without the full matrix', async () => {
    const plugin = `<plugin>${artifact('org.pitest:pitest-maven:1.30.2')}<dependencies><dependency>${artifact('org.pitest:pitest-junit5-plugin:1.2.3')}</dependency></dependencies></plugin>`;
    const project = new Project({ ...JAVA, 'pom.xml': pom(plugin) }, 'app');
    const joined = async (...args: string[]) => {
      const { code, output } = await project.run('mvn', [
        '-B',
        '-q',
        'test-compile',
        'pitest:mutationCoverage',
        '-DoutputFormats=XML',
        ...args,
      ]);
      expect(code, output).toBe(0);
      return project.findings('-mutations', 'target/pit-reports/mutations.xml');
    };
    await joined();
    expect([unproven(project), counts(project).deniesLockedAccount]).toEqual([[], expect.stringMatching(/^\/\d*$/)]);
    await joined('-DfullMutationMatrix', '-Dmutators=REMOVE_CONDITIONALS');
    expect(unproven(project)).toEqual(ATTEMPTS);
    utimesSync(project.path('target/pit-reports/mutations.xml'), 1e9, 1e9);
    expect(await project.findings('-mutations', 'target/pit-reports/mutations.xml')).toEqual([
      'results/stale target/pit-reports/mutations.xml:1',
    ]);
  });
});

it.skipIf(!program('gradle'))('drives PIT under Gradle', async () => {
  const build =
    "plugins { id 'java' }\nrepositories { mavenCentral() }\ndependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.13.4' }\njava { targetCompatibility = sourceCompatibility = 17 }";
  const project = new Project({ ...JAVA, 'settings.gradle': '', 'build.gradle': build }, 'app');
  const { stderr } = await project.cli('prove');
  await project.run('gradle', ['--stop']);
  expect(stderr).toContain('defend 2 of 3 guards');
  expect(unproven(project)).toEqual(ATTEMPTS);
});
