import { cpSync, utimesSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';
import { javaClass } from '../support/suites.ts';

const CODE = 'src/main/java/app/Auth.java';
const TEST = 'src/test/java/app/A.java';
const RESULTS = 'target/TEST-app.A.xml';
const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3600_000);
const results = (time?: Date) =>
  `<testsuite ${time ? `timestamp="${time.toISOString()}"` : ''}><testcase classname="app.A" name="a"/></testsuite>`;
const date = (project: Project, time: Date, ...files: string[]) => {
  for (const file of files) utimesSync(project.path(file), time, time);
};
const commit = (project: Project, time: Date) => {
  project.env.GIT_COMMITTER_DATE = time.toISOString();
  return project.commit();
};

/** Written and committed five hours ago, and tested three hours ago. */
async function tested(hasGit = true) {
  const files = {
    '.gitignore': 'target\nreports',
    [CODE]: 'class Auth {}',
    [TEST]: javaClass('A', '@Test void a() {}'),
    'app.yml': 'a: 1',
  };
  const project = new Project({ ...files, [RESULTS]: results(hoursAgo(3)) });
  date(project, hoursAgo(5), ...Object.keys(files));
  date(project, hoursAgo(3), RESULTS);
  if (hasGit) await commit(project, hoursAgo(5));
  return project;
}
async function verdict(project: Project) {
  const findings = await project.findings('-results', 'target');
  return [project.csv()[0].status, ...findings].join(' ');
}
const STALE = `unknown results/stale ${RESULTS}:1`;

it.each<[string, (project: Project) => unknown]>([
  ['an edit to production code', (project) => project.edit(CODE, '{}', '{ int a; }')],
  ['new source under docs', (project) => project.write({ 'docs/access.py': 'allowed = True' })],
  ['a commit to production code', (project) => commit(project.edit(CODE, '{}', '{ int a; }'), hoursAgo(1))],
  ['an edit to its settings', (project) => project.edit('app.yml', '1', '2')],
  ['a new source file', (project) => project.write({ 'src/main/java/app/Filter.java': 'class Filter {}' })],
  ['a deletion', (project) => project.remove(CODE)],
  ['an edit that was undone', (project) => date(project, hoursAgo(-1), CODE)],
  [
    'a later commit, though they were downloaded just now',
    async (project) => {
      await commit(project.edit(CODE, '{}', '{ int a; }'), hoursAgo(1));
      date(project, new Date(), RESULTS);
    },
  ],
])('calls results stale after %s', async (_, change) => {
  const project = await tested();
  await change(project);
  expect(await verdict(project)).toBe(STALE);
});

it.each<[string, (project: Project) => unknown]>([
  ['nothing', () => {}],
  [
    'an edit to the docs or the overrides',
    (project) => commit(project.write({ 'README.md': 'a', '.methodatlas-overrides.yaml': '' }), hoursAgo(1)),
  ],
  [
    'a commit of what was tested',
    (project) => {
      date(project.edit(CODE, '{}', '{ int a; }'), hoursAgo(4), CODE);
      return commit(project, hoursAgo(1));
    },
  ],
  [
    'an older run beside the new one',
    (project) =>
      date(
        project.write({ 'target/old.xml': results().replace('/>', '><failure/></testcase>') }),
        hoursAgo(9),
        'target/old.xml',
      ),
  ],
])('takes results for fresh after %s', async (_, change) => {
  const project = await tested();
  await change(project);
  expect(await verdict(project)).toBe('passed');
});

it.each([true, false])(
  'takes results for fresh in a later job, with their times kept: %s',
  async (preserveTimestamps) => {
    const first = await tested();
    const later = new Project();
    await later.run('git', ['clone', '-q', '--depth=1', `file://${first.dir}`, '.']);
    cpSync(first.path('target'), later.path('target'), { recursive: true, preserveTimestamps });
    expect(await verdict(later)).toBe('passed');
  },
);

it("compares the files' own times without git", async () => {
  const project = await tested(false);
  expect(await verdict(project)).toBe('passed');
  expect(await verdict(project.edit(CODE, '{}', '{ int a; }'))).toBe(STALE);
});

it.each([true, false])('refuses shards of different work trees, with git: %s', async (hasGit) => {
  const project = await tested(hasGit);
  const shard = (index: number) => project.cli('report', '-shard', `${index}/2`, '-results', 'target');
  await shard(1);
  project.edit(CODE, '{}', '{ int a; }').write({ [RESULTS]: '<testsuite/>' });
  await shard(2);
  const merge = (...args: string[]) => project.cli('merge', 'reports', '-out', 'reports/all', ...args);
  expect(await merge()).toMatchObject({ code: 2, stderr: expect.stringContaining('different work trees') });
  expect((await merge('-allow-incomplete', '-fail-on', 'results/stale')).code).toBe(1);
  expect(project.csv('reports/all')[0].status).toBe('unknown');
});

it('says when merged reports are of another commit than the checkout', async () => {
  const project = await tested();
  await project.cli('report', '-results', 'target');
  await project.edit(CODE, '{}', '{ int a; }').commit();
  expect((await project.cli('merge', 'reports', '-out', 'reports/all', '-fail-on', 'results/stale')).code).toBe(1);
});
