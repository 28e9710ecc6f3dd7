import { utimesSync } from 'node:fs';
import { expect, it } from 'vitest';
import { REQUIREMENTS } from '../../packages/core/src/vocabulary/asvs.ts';
import { byMethod, type Files, parseCsv, Project } from '../support/project.ts';
import { LOGIN, PLACEBO, PLAIN, SKIPPED, SOUND } from '../support/suites.ts';

const FILE = 'methodatlas-controls.yaml';
const results = (cases: Record<string, string>) =>
  `<testsuite>${Object.entries(cases)
    .map(([name, body]) => `<testcase classname="login.test.js" name="${name}">${body}</testcase>`)
    .join('')}</testsuite>`;
const login = (controls: string | undefined, files: Files = {}) =>
  new Project({
    'login.test.js': LOGIN,
    ...(controls && { [FILE]: controls }),
    ...files,
    'r.xml': files['r.xml'] ?? results({ [SOUND]: '', [PLACEBO]: '', [PLAIN]: '<failure/>' }),
  });
const rowsIn = (project: Project, folder = 'reports/methodatlas') =>
  parseCsv(project.read(`${folder}/methodatlas-controls.csv`));
const statesIn = (project: Project, folder?: string) =>
  Object.fromEntries(rowsIn(project, folder).map(({ control, state }) => [control, state]));
const states = async (project: Project, args = ['-results', 'r.xml']) => {
  await project.findings(...args);
  return statesIn(project);
};

const CONTROLS = `frameworks: ['asvs-5.0:L2']
controls:
  - { id: SOUND, satisfies: ['asvs-5.0:6.3.1', 'soc2:CC6.1', OUTER], tests: [{ fqcn: login, method: '* > rejects a *' }] }
  - { id: OUTER, satisfies: [v5.0.0-6.3.4, 'asvs-5.0:17.3'] }
  - { id: HOLLOW, tests: [{ method: '${PLACEBO}' }] }
  - { id: SKIPPED, tests: [{ method: '${SKIPPED}' }] }
  - { id: BROKEN, satisfies: 'asvs-5.0:8.4.1', tests: [{ file: '*.test.js' }] }
  - { id: 'asvs-5.0:17.1.1', notApplicable: There is no WebRTC. }
`;

it('has the requirements of ASVS 5.0 at their levels', () => {
  const levels = [...REQUIREMENTS.values()].map(({ level }) => level);
  expect([1, 2, 3].map((level) => levels.filter((each) => each === level).length)).toEqual([70, 183, 92]);
});

it('verifies a control only by a confirmed test that passed with real checks', async () => {
  const project = login(CONTROLS);
  const found = await states(project);
  expect(Object.keys(found)).toHaveLength(5 + 253 + 1);
  expect(found).toMatchObject({
    SOUND: 'verified',
    OUTER: 'verified',
    HOLLOW: 'weak',
    SKIPPED: 'weak',
    BROKEN: 'failing',
    'soc2:CC6.1': 'verified',
    'asvs-5.0:6.3.1': 'verified',
    'asvs-5.0:6.3.4': 'verified',
    'asvs-5.0:8.4.1': 'failing',
    'asvs-5.0:8.2.1': 'suggested',
    'asvs-5.0:17.3.1': 'suggested',
    'asvs-5.0:17.2.1': 'no-evidence',
    'asvs-5.0:17.1.1': 'not-applicable',
  });
  expect(project.csv().at(-1)).toMatchObject({ method: PLAIN, ai_security_relevant: 'true', controls: 'BROKEN' });
  expect(project.read('reports/methodatlas/methodatlas.md')).toContain('| HOLLOW | weak |');
  expect(await project.findings('-results', 'r.xml')).toContain(`control/unverified ${FILE}:5`);
  expect(Object.values(await states(project, []))).not.toContain('verified');
  // An edit counts as later than the results only by more than two seconds.
  const before = new Date(Date.now() - 10_000);
  utimesSync(project.path('r.xml'), before, before);
  expect(Object.values(await states(project.edit('login.test.js', '401', '403')))).not.toContain('verified');
});

it('links by tags in each spelling, and by overrides', async () => {
  const project = login("controls: [{ id: TENANT-1 }, { id: T2, tests: [{ tag: 'ten*' }] }]", {
    'a.test.js': "it('a @asvs-8.4.1', () => {}); it('b @tenant-1', () => {}); it('c @tenancy', () => {});",
    'test_a.py': 'import pytest\n@pytest.mark.asvs_6_2_1\n@pytest.mark.TENANT_1\ndef test_d(): pass\n',
    '.methodatlas-overrides.yaml':
      "overrides: [{ fqcn: login, method: formats*, controls: TENANT-1 }, { fqcn: a, method: 'c *', securityRelevant: false }]",
  });
  expect(
    byMethod(await project.rows('-emit-controls', '-override-file', '.methodatlas-overrides.yaml'), 'controls'),
  ).toMatchObject({
    'a @asvs-8.4.1': 'asvs-5.0:8.4.1',
    'b @tenant-1': 'T2;TENANT-1',
    'c @tenancy': '',
    test_d: 'T2;TENANT-1;asvs-5.0:6.2.1',
    [PLAIN]: 'TENANT-1',
  });
});

it('lists sections with suggestions, and raises nothing, without a controls file', async () => {
  const project = login(undefined);
  expect((await project.findings()).join()).not.toContain('control/');
  expect(rowsIn(project)).toHaveLength(80);
  expect(statesIn(project)).toMatchObject({ 'asvs-5.0:8.2': 'suggested', 'asvs-5.0:17.1': 'no-evidence' });
  expect(byMethod(project.csv(), 'suggested_controls')).toMatchObject({
    [PLACEBO]: expect.stringMatching(/^asvs-5.0:8.2/),
    [PLAIN]: '',
  });
});

it.each([
  [
    'soc2.yaml',
    'framework: soc2\ncontrols:\n  - { id: CC6.1, title: Access, level: 1 }\n  - { id: CC7.2, title: Watch, level: 2 }\n',
  ],
  ['soc2.json', '[{"id": "CC6.1", "title": "Access", "level": 1}, {"id": "CC7.2", "title": "Watch", "level": 2}]'],
  ['soc2.csv', '\ufeffID;Title;Level\r\nCC6.1;Access;1\r\nCC7.2;Watch;2\r\n'],
])('takes the catalogue %s', async (name, catalogue) => {
  const project = login(
    `frameworks: ${name}:L1\ncontrols: [{ id: A, satisfies: 'soc2:CC6.1', tests: { method: '${SOUND}' } }]`,
    { [name]: catalogue },
  );
  expect(await states(project)).toEqual({ A: 'verified', 'CC6.1': 'verified' });
});

it('shows the official text where it is pointed to', async () => {
  const requirements = [...REQUIREMENTS.keys()].map((number) => ({
    req_id: `V${number}`,
    req_description: `Text of ${number}`,
  }));
  const project = login('frameworks: [asvs.json, asvs-5.0:L1]', { 'asvs.json': JSON.stringify({ requirements }) });
  await project.findings();
  expect([rowsIn(project).length, rowsIn(project)[0].title]).toEqual([70, 'Text of 1.2.1']);
});

it.each([
  ['controls:\n  - id: A\n    satisfies:\n      - asvs-5.0:8.4.9', ':4: unknown id "asvs-5.0:8.4.9"'],
  ['frameworks: [asvs-4]', ':1: unknown framework'],
  ['controls:\n  - id: A\n    test: []', ':3: unknown key "test"'],
  ['controls:\n  - id: A\n  - id: A', ':3: the id "A" is there twice'],
  ['controls:\n  - id: A\n    notApplicable: true', ':3: notApplicable must be the reason'],
])('refuses %j with its line', async (text, message) => {
  expect(await login(text).cli('report')).toMatchObject({ code: 2, stderr: expect.stringContaining(FILE + message) });
});

it("names a selector that matches nothing, unless it may be another module's; and merges", async () => {
  const project = login(
    "controls:\n  - id: A\n    tests:\n      - tag: typo\n      - file: 'other/**'\n      - method: '* wrong password'\n",
    { 'other/b.test.js': "it('b', () => {});" },
  );
  expect(await project.findings('login.test.js', '-results', 'r.xml', '-out', 'reports/methodatlas')).not.toContain(
    `control/unmatched ${FILE}:5`,
  );
  await project.cli('report', 'other', '-out', 'reports/other');
  expect(statesIn(project, 'reports/other')).toEqual({ A: 'weak' });
  expect((await project.cli('merge', 'reports', '-out', 'all')).stderr.match(/^.*yaml:\d: A selector.*/gm)).toEqual([
    expect.stringContaining(':4: A selector of A matches no test (tag: typo)'),
  ]);
  expect(rowsIn(project, 'all')[0].note).toContain('A selector means tests that are not in this report');

  project.edit(FILE, / +- tag: typo\n +- file.*\n/, '');
  await project.findings('login.test.js', '-results', 'r.xml');
  await project.cli('report', 'other', '-out', 'reports/other');
  await project.cli('merge', 'reports', '-out', 'all');
  project.remove(FILE);
  await project.cli('merge', 'reports', '-out', 'far');
  expect([statesIn(project, 'all'), statesIn(project, 'far')]).toEqual([{ A: 'verified' }, { A: 'verified' }]);
});

it('starts a file whose suggestions work once their # is gone', async () => {
  const project = login(undefined);
  await project.cli('init', 'controls');
  expect(Object.values(await states(project))).not.toContain('verified');
  project.edit(FILE, /^ {2}# (?=- id| {2})/gm, '  ');
  expect(Object.values(await states(project))).toContain('verified');
  expect((await project.cli('init', 'controls')).stdout).toContain('exists');
});

it("writes the Java tool's coverage, in which a skipped test covers nothing", async () => {
  const tagToControls = { auth: [{ id: '2.1.1', chapter: 'V2' }], crypto: [{ id: '6.2.1' }] };
  const project = login(undefined, {
    'm.json': JSON.stringify({ schemaVersion: '1', framework: 'asvs', frameworkVersion: '4.0', tagToControls }),
  });
  await project.cli('-ai', '-ai-provider', 'builtin', '-emit-coverage', '-coverage-mapping', 'm.json');
  expect(JSON.parse(project.read('controls-coverage.json'))).toMatchObject({
    coverage: { 'ASVS-2.1.1': { chapter: 'V2', tests: [{ method: SOUND, tags: ['auth'], tagSource: 'ai' }] } },
    gaps: ['ASVS-6.2.1'],
    statistics: { totalMappedControls: 2, coveragePercent: 50 },
  });
  expect((await project.cli('-emit-coverage', '-coverage-mapping', 'r.xml')).code).toBe(2);
});

it("lets no override hide a confirmed test's failure", async () => {
  const project = login(CONTROLS, {
    '.methodatlas-overrides.yaml': `overrides: [{ fqcn: login, method: ${PLAIN}, securityRelevant: false }]`,
  });
  expect((await states(project)).BROKEN).toBe('failing');
});

it('tells of code that matches no file, and looks only inside the project', async () => {
  const there = ['src', './src/', 'src\\a.js', 'src/[id]/**', '**/a.js', 'src/*.{js,ts}', '!src/made/**'];
  const lost = ['lib/**', 'src/b.js', '/**/a.js', '../**/a.js'];
  const project = new Project({
    'src/a.js': '',
    'src/[id]/c.js': '',
    'methodatlas-controls.yaml': JSON.stringify({ controls: [{ id: 'A', code: [...there, ...lost] }] }),
  });
  await project.findings();
  expect(project.json().matrix.loose.map(({ message }) => /\((.*)\)/.exec(message)?.[1])).toEqual(lost);
});
