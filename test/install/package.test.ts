/** Installs the package as a user would, outside the checkout. Needs the npm registry. */
import { statSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, it } from 'vitest';
import { byMethod, parseCsv, Project, ROOT } from '../support/project.ts';
import { CASES, STATUSES } from '../support/runner-cases.ts';
import { newestNode } from '../support/toolchains.ts';

const NODE_26 = newestNode();
const VITEST_CONFIG =
  "import methodatlas from 'methodatlas/vitest';\nexport default { plugins: [methodatlas()], test: { globals: true, retry: 1 } };";
const origin = new Project({}, 'origin');
const sources = { tarball: '', git: `git+${pathToFileURL(origin.dir).href}` };

beforeAll(async () => {
  // A copy, so that uncommitted work is tested too and packing does not rebuild the checkout.
  const copy =
    'git -C "$0" ls-files -zco --exclude-standard | tar -C "$0" --null --ignore-failed-read -T - -c | tar -x';
  await origin.run('sh', ['-c', copy, ROOT]);
  await origin.commit();
  const { code, stdout, output } = await origin.run('sh', ['-c', 'npm ci && npm pack']);
  expect(code, output).toBe(0);
  sources.tarball = origin.path(stdout.trim().split('\n').at(-1)!);
});

async function install(source: keyof typeof sources, packages: string[], node = process.execPath) {
  const project = new Project({ 'package.json': '{ "private": true }' });
  project.env.PATH = dirname(node) + delimiter + project.env.PATH;
  const { code, output } = await project.run('npm', ['install', '--save-dev', sources[source], ...packages]);
  expect(code, output).toBe(0);
  return project;
}

function expectStatuses(project: Project) {
  expect(project.csv().map(({ method, status }) => `${method}: ${status}`)).toEqual(STATUSES);
  expect(project.json().unmatched).toEqual([]);
  project.remove('reports');
}

async function expectVitest(project: Project) {
  project.write({ 'a.test.js': CASES, 'vitest.config.mjs': VITEST_CONFIG });
  expect(await project.run('npx', ['vitest', 'run'])).toMatchObject({
    code: 1,
    output: expect.stringContaining('FAIL'),
  });
  expectStatuses(project);
}

describe.each([
  ['tarball', 29, 3],
  ['git', 30, 4],
] as const)('from the %s, with Jest %i and Vitest %i', (source, jest, vitest) => {
  let project: Project;
  beforeAll(async () => {
    project = await install(source, [`jest@${jest}`, `vitest@${vitest}`, 'typescript@6.0']);
  });

  it('is a Jest reporter that still prints failures', async () => {
    project.write({ 'a.test.js': `jest.retryTimes(1);\n${CASES}` });
    expect(await project.run('npx', ['jest', '--reporters', 'methodatlas'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('● fails'),
    });
    expectStatuses(project);
  });

  it('is a Vitest plugin', () => expectVitest(project));

  it('is a command that reads Java and C#', async () => {
    project.write({
      'src/A.java': 'class A { @Test void java() {} }',
      'src/B.cs': 'class B { [Fact] void Sharp() {} }',
    });
    const { stdout } = await project.run('npx', ['methodatlas', '-workers', '2', 'src']);
    expect(byMethod(parseCsv(stdout), 'fqcn')).toEqual({ java: 'A', Sharp: 'B' });
  });

  it('has types', async () => {
    project.write({
      'use.mts': `import { scan } from 'methodatlas/core';
        const line: number = (await scan(['src'], { noCache: true })).entries[0].test.line;
        // @ts-expect-error There is no such option.
        await scan([], { noCash: true });`,
    });
    const flags = ['--noEmit', '--skipLibCheck', '--module', 'nodenext'];
    expect(await project.run('npx', ['tsc', ...flags, 'use.mts'])).toMatchObject({ code: 0, stdout: '' });
  });
});

it('takes at most 30 MB with its dependencies', async () => {
  const project = await install('tarball', []);
  const files = globSync('**', { cwd: project.path('node_modules'), absolute: true, dot: true });
  expect(files.length).toBeGreaterThan(100);
  expect(files.reduce((bytes, file) => bytes + statSync(file).size, 0)).toBeLessThanOrEqual(30e6);
});

it.skipIf(!NODE_26)('is a plugin of Vitest 5 on Node 26', async () => {
  await expectVitest(await install('tarball', ['vitest@5'], NODE_26));
});
