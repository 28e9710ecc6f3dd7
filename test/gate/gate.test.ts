import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';
import { LOGIN, SOUND } from '../support/suites.ts';

const FILE = 'test/login.test.js';
const SOUND_TEST = /it\('rejects a wrong password[^]*?\}\);/;

async function adopted() {
  const project = new Project({ [FILE]: LOGIN, 'test/other.test.js': "it('adds', () => {});" });
  await project.cli('report', '-out', 'baseline');
  return project;
}
const gate = (project: Project, ...args: string[]) =>
  project.cli('report', '-fail-on', 'high', '-baseline', 'baseline/methodatlas.json', ...args);

it('shows the annotated source, and how to fix or accept it', async () => {
  const project = new Project({ [FILE]: LOGIN });
  const { code, stderr } = await project.cli('-fail-on', 'placebo');
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /--> test\/login.test.js:6[^]*8 \| +expect\(permissions.*\n +\| +\^+ checks a call[^]*To fix: /,
  );
  const snippet = / +- fqcn[^]*justification.*/.exec(stderr)![0];
  project.write({ 'o.yaml': `overrides:\n${snippet}` });
  expect((await project.cli('-fail-on', 'placebo', '-override-file', 'o.yaml')).code).toBe(0);
});

it.each<[string, (project: Project) => unknown]>([
  ['nothing', () => {}],
  ['shifted lines', (project) => project.edit(FILE, /^/, '\n\n// moved\n')],
  ['renamed tests', (project) => project.edit(FILE, /rejects a|denies/g, 'turns away')],
  ['a moved file', (project) => project.write({ 'test/auth/sign-in.test.js': LOGIN }).remove(FILE)],
  ['an edited test', (project) => project.edit(FILE, "'wrong'", "'other'")],
])('with a baseline, passes %s', async (_, change) => {
  const project = await adopted();
  change(project);
  const { code, stderr } = await gate(project);
  expect(code, stderr).toBe(0);
});

it.each<[string, (project: Project) => unknown]>([
  ['removed', (project) => project.edit(FILE, SOUND_TEST, '')],
  ['removed', (project) => project.remove(FILE)],
  ['skipped', (project) => project.edit(FILE, "it('rejects a wrong", "it.skip('rejects a wrong")],
  ['weakened', (project) => project.edit(FILE, /expect\(login.*/, "login('user', 'wrong');")],
  [
    'placebo',
    (project) => project.edit(FILE, /$/, "it('rejects a revoked token', () => { expect(find).toHaveBeenCalled(); });"),
  ],
])('with a baseline, fails on a test that is newly %s', async (rule, change) => {
  const project = await adopted();
  change(project);
  expect(await gate(project)).toMatchObject({ code: 1, stderr: expect.stringContaining(`\nsecurity-test/${rule} (`) });
});

it('does not count as removed what lies outside the scanned paths, or what an override accepts', async () => {
  const project = await adopted();
  expect((await gate(project, 'test/other.test.js')).code).toBe(0);
  project.edit(FILE, SOUND_TEST, '').write({
    '.methodatlas-overrides.yaml': `overrides:\n- { fqcn: test.login, method: "${SOUND}", accept: removed }`,
  });
  expect((await gate(project)).code).toBe(0);
});

it.each([
  [undefined, 'it does not exist'],
  ['{"formatVersion":1,', 'is damaged'],
  ['{"formatVersion":1}', 'is damaged: it lacks parts'],
  ['{"formatVersion":3}', 'is damaged at provenance'],
  ['{"formatVersion":99}', 'newer format 99'],
])('refuses the baseline %s', async (content, cause) => {
  const { code, stderr } = await gate(new Project(content ? { 'baseline/methodatlas.json': content } : {}));
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`baseline/methodatlas.json.*${cause}`));
});

it('puts the worst annotation first, escaped', async () => {
  const { stdout } = await new Project({ 'a,b.test.js': LOGIN.replace('admin role', 'admin role 100%\\n') }).cli(
    'report',
    '-github-annotations',
  );
  expect(stdout.split('\n')[0]).toMatch(/^::warning file=a%2Cb.test.js,line=6,title=Placebo.*::.*100%25/);
});
