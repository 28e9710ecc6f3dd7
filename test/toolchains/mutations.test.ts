import { utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { byMethod, Project } from '../support/project.ts';
import { program } from '../support/toolchains.ts';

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
    const audit = { record: jest.fn() };
    const note = jest.fn();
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
const prepared = () =>
  new Project(
    {
      'package.json': '{ "jest": { "transform": {} } }',
      'src/access.js': `${ACCESS.replaceAll('export ', '')}module.exports = { open };\n`,
      'access.test.js': `const { open } = require('./src/access');\n${TESTS}`,
      'methodatlas-controls.yaml': CONTROLS,
      // These tests need one that is no security test, whatever its neighbours make the classifier think.
      '.methodatlas-overrides.yaml':
        'overrides:\n  - { file: access.test.js, method: adds numbers, securityRelevant: false }\n',
    },
    'app',
  ).link('jest', '@stryker-mutator', 'jest-environment-node');
const unproven = (project: Project) =>
  project
    .json()
    .findings.flatMap(({ rule, file, line, message }) =>
      rule === 'guard/unproven' ? `${file}:${line} ${message}` : [],
    );
const counts = (project: Project) =>
  Object.fromEntries(project.csv().map((row) => [row.method, `${row.mutants_reached}/${row.mutants_killed}`]));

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
  const strength = (project: Project) => byMethod(project.csv(), 'check_strength')['checks the permission to delete'];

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
  const project = prepared().edit('src/access.js', '!user || user.isLocked', '!user || user.isLocked === true');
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
