/** What evidence is worth: to a control, to the gate and to a pack. */
import { readdirSync, renameSync, symlinkSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openPack } from '../../packages/core/src/pack/container.ts';
import { type Files, parseCsv, Project } from '../support/project.ts';

const REPORTS = 'reports/methodatlas';
const CONTROLS = 'methodatlas-controls.yaml';
const OVERRIDES = '.methodatlas-overrides.yaml';
const RESULTS = ['-results', 'reports/r.xml'];

const STATES = ['sound', 'skipped', 'deleted', 'failed', 'gutted', 'unrun'] as const;
type State = (typeof STATES)[number];
/** Two tests in each of the folders `a` and `b`. */
const NAMES = ['a rejects_wrong_password', 'a forbids_strangers', 'b rejects_expired_token', 'b denies_guests'];

function suite(states: readonly State[], failure = ''): Files {
  const tests = NAMES.map((name, at) => ({
    folder: name[0],
    name: `test_${name.slice(2)}`,
    state: states[at] ?? 'sound',
  }));
  const present = tests.filter(({ state }) => state !== 'deleted');
  const source = (folder: string) =>
    present
      .filter((test) => test.folder === folder)
      .map(({ name, state }) => `def ${name}():\n    ${state === 'gutted' ? '' : 'assert '}login("${name}") == 401\n`)
      .join('');
  const verdicts = { skipped: '<skipped/>', failed: '<failure/>' };
  const cases = present
    .filter(({ state }) => state !== 'unrun')
    .map(
      ({ folder, name, state }) =>
        `<testcase classname="${folder}.test_${folder}" name="${name}">${verdicts[state] ?? ''}</testcase>`,
    );
  return {
    'a/test_a.py': source('a'),
    'b/test_b.py': source('b'),
    'reports/r.xml': `<testsuite name="pytest">${failure}${cases.join('')}</testsuite>`,
  };
}

async function committed(states: readonly State[] = [], files: Files = {}) {
  const project = new Project({
    '.gitignore': 'reports\npack*\n',
    [CONTROLS]: "controls: [{ id: AC, tests: [{ file: '*/test_*.py' }] }]",
    ...suite(states),
    ...files,
  });
  await project.commit();
  return project;
}

/** A command that stands for the runner, and writes the results. */
const WRITES = ['--', 'touch', 'reports/r.xml'];

async function judged(project: Project, ...args: string[]) {
  return packOf(project, await project.cli('run', '-fail-on', 'high', ...RESULTS, ...args, ...WRITES));
}

async function packOf(project: Project, { code }: { code: number | null }) {
  const { stderr } = await project.cli('pack', REPORTS, '-out', 'pack');
  const { predicate, reservations } = JSON.parse(project.read('pack/pack.json'));
  expect(stderr).toContain(predicate.result);
  const [{ state, note }] = parseCsv(project.read(`${REPORTS}/methodatlas-controls.csv`));
  return { state, note, gate: code, pack: predicate.result, why: reservations.join(' ') };
}

it('never makes more of worse evidence', async () => {
  const project = await committed();
  await project.cli('baseline', ...RESULTS);
  await project.commit();
  const best = await judged(project, '-baseline', 'methodatlas-baseline.json');
  expect(best).toMatchObject({ state: 'verified', gate: 0, pack: 'PASSED' });

  const state = fc.oneof(fc.constant<State>('sound'), fc.constantFrom(...STATES));
  const narrowing = fc.constantFrom([], [], ['a'], ['-exclude', 'b/**']);
  await fc.assert(
    fc.asyncProperty(
      fc.array(state, { minLength: 4, maxLength: 4 }),
      narrowing,
      fc.nat(5),
      async (states, paths, age) => {
        const isStale = age === 0;
        fc.pre(isStale || paths.length > 0 || states.some((each) => each !== 'sound'));
        await project.write({ ...suite(states), 'app.py': `# ${states} ${paths} ${Date.now()}` }).commit();
        if (isStale) utimesSync(project.path('reports/r.xml'), 1e9, 1e9);
        const found = await judged(project, ...paths, '-baseline', 'methodatlas-baseline.json');
        // Whatever is taken from sound evidence, and from evidence that is worse already, the best is out of reach.
        expect([found.state === 'verified', found.gate, found.pack === 'PASSED']).toEqual([false, 1, false]);
        const seen = states.slice(0, paths.length > 0 ? 2 : 4);
        if (seen.includes('failed') && !isStale) expect([found.state, found.pack]).toEqual(['failing', 'FAILED']);
        if (paths.length > 0) expect(project.json().scope.leftOut).toEqual(['b']);
      },
    ),
    { seed: 22, numRuns: 15 * Number(process.env.METHODATLAS_CAMPAIGN ?? 1) },
  );
});

it('lets a person accept a skip by name, and until a day that neither merge nor SOURCE_DATE_EPOCH can hold back', async () => {
  const accepting = (fields: string) => ({
    [OVERRIDES]: `overrides: [{ fqcn: a.test_a, ${fields}, accept: [skipped] }]`,
  });
  const project = await committed(['skipped'], accepting("method: '*'"));
  expect(await judged(project)).toMatchObject({ state: 'weak', note: expect.stringContaining('1 skipped') });
  project.write(accepting('method: test_rejects_wrong_password, expires: 2090-01-01'));
  expect(await judged(project)).toMatchObject({ state: 'verified', gate: 0, pack: 'WARNED' });

  project.env.SOURCE_DATE_EPOCH = String(Date.UTC(2091, 0) / 1000);
  for (const hasFile of [true, false]) {
    if (!hasFile) project.remove(OVERRIDES);
    expect((await project.cli('merge', REPORTS, '-out', 'pack-merged', '-fail-on', 'high')).stderr).toContain(
      'security-test/skipped (high)',
    );
  }
  project.env.SOURCE_DATE_EPOCH = '0';
  expect(
    (await judged(project.write(accepting('method: test_rejects_wrong_password, expires: 2020-01-01')))).state,
  ).toBe('weak');
});

it('fails a control whose run failed outside its tests', async () => {
  const project = await committed([], suite([], '<error message="crashed"/>'));
  expect(await judged(project)).toMatchObject({ state: 'failing', pack: 'FAILED' });
});

it('passes no pack with a control that is not verified, and gives the counts', async () => {
  const project = await committed([], {
    [CONTROLS]: 'controls: [{ id: AC, tests: { fqcn: a.test_a } }, { id: OTHER }]',
  });
  await project.cli('report', ...RESULTS);
  await project.cli('pack', REPORTS, '-out', 'pack');
  const counts = 'Controls in scope: 1 verified (no guard tried), 1 no-evidence';
  expect((await project.cli('verify', 'pack')).stdout).toMatch(/WARNED\n.*not verified: OTHER[^]*no guard was tried/);
  expect(
    [(await project.cli('verify', 'pack')).stdout, project.read('pack/README.html')].map((text) =>
      text.includes(counts),
    ),
  ).toEqual([true, true]);
});

it.each<[string, Files, string[]]>([
  ['a path', {}, ['a']],
  ['an exclusion', {}, ['-exclude', 'b']],
  ['a suffix', {}, ['-file-suffix', '_a.py']],
  ["pytest's testpaths", { 'pytest.ini': '[pytest]\ntestpaths = a\n' }, []],
  ["pytest's addopts", { 'pytest.ini': '[pytest]\naddopts = --ignore=b\n' }, []],
])(
  'passes no pack from which %s leaves security tests out, and does where it leaves out others',
  async (_, files, args) => {
    const project = await committed([], { [CONTROLS]: 'controls: [{ id: AC, tests: { fqcn: a.test_a } }]', ...files });
    project.edit('reports/r.xml', /<testcase classname="b.*<\/testcase>/, '');
    expect(await judged(project, ...args)).toMatchObject({
      state: 'verified',
      pack: 'WARNED',
      why: expect.stringContaining('2 security tests'),
    });
    await project
      .write({ 'b/test_b.py': 'def test_formats_a_date():\n    assert format_date(0) == "1970"\n' })
      .commit();
    expect(await judged(project, ...args)).toMatchObject({
      pack: 'PASSED',
      why: '',
    });
  },
);

it('names in the scope all that was not read', async () => {
  const project = await committed([], {
    '.gitignore': `reports\npack*\n${CONTROLS}\n`,
    'c/test_c.py': 'def test_(:\n',
    '../elsewhere/test_d.py': 'def test_d(): pass',
  });
  symlinkSync(project.path('../elsewhere'), project.path('linked'));
  utimesSync(project.path('reports/r.xml'), 1e9, 1e9);
  const { why } = await packOf(project, await project.cli('report', ...RESULTS, '-exclude', 'b'));
  expect(project.json().scope).toMatchObject({
    leftOut: ['b'],
    unreadable: ['c/test_c.py'],
    linkedFolders: ['linked'],
    staleResults: ['reports/r.xml'],
    uncommitted: [CONTROLS],
  });
  expect(project.read(`${REPORTS}/methodatlas.md`)).toMatch(
    /may hold tests: b\n.*whole: c.*\n.*followed: linked\n.*aside: reports.*\n.*commit: methodatlas-controls/,
  );
  expect(why).toMatch(/may hold security tests: linked.*Not as in the commit/);
});

it('merges no result into a checkout with changes that no part ran, and minds no line end', async () => {
  const project = await committed([], { 'app.py': 'DENY = True\n' });
  await project.cli('run', ...RESULTS, '-out', 'reports/parts/linux', ...WRITES);
  await project.run('git', ['config', 'core.autocrlf', 'true']);
  await project.run('sh', ['-c', 'git ls-files | xargs rm && git checkout -q .']);
  expect(project.read(CONTROLS) + project.read('app.py')).toContain('\r\n');
  expect((await project.cli('merge', 'reports/parts', '-out', REPORTS, '-fail-on', 'high')).code).toBe(0);
  expect((await project.cli('pack', REPORTS, '-out', 'pack')).stderr).toContain('PASSED');
  project.edit('app.py', 'True', 'False');
  expect((await project.cli('merge', 'reports/parts', '-out', REPORTS, '-fail-on', 'high')).code).toBe(1);
  expect(project.csv().map(({ status }) => status)).not.toContain('passed');
});

it('keeps apart catalogues that share an id', async () => {
  const project = await committed([], {
    'iso.csv': 'id,title\n8.5,Secure authentication\n8.6,Capacity\n',
    'cis.csv': 'id,title\n8.5,Audit logs\n',
    [CONTROLS]:
      "frameworks: [iso.csv, cis.csv]\ncontrols: [{ id: AC, satisfies: 'iso:8.5', tests: { fqcn: a.test_a } }]",
  });
  await judged(project);
  expect(project.json().matrix.rows.map(({ id, state }) => `${id} ${state}`)).toEqual([
    'AC verified',
    'iso:8.5 verified',
    '8.6 no-evidence',
    'cis:8.5 no-evidence',
  ]);
  expect((await project.edit(CONTROLS, 'iso:8.5', '8.5').cli('report')).stderr).toContain('Write iso:8.5 or cis:8.5');
});

it('packs no source, error text or path of the machine without the source, and leaves names as they are', async () => {
  const name = 'blocks path traversal to /root/.ssh';
  const project = await committed([], {
    'c.test.js': `it('${name}', () => { expect(get('SOURCE-1').status).toBe('SOURCE-2'); helperOfTheSource(); });`,
    'bad.test.js': 'const SOURCE = ;',
    '../outside.xml': `<testsuite name="db"><error message="postgres://app:SECRET@db at /home/ann/db.py"/>
      <testcase classname="a.test_a" name="test_forbids_strangers[SECRET]"><failure/></testcase>
      <testcase classname="a.test_a" name="test_forbids_strangers[/home/ann]"/>
      <testcase classname="a.test_a" name="gone /home/ann"><failure/></testcase></testsuite>`,
  });
  project.env.HOME = '/root';
  await project.cli('baseline');
  project.edit('c.test.js', 'SOURCE-2', 'SOURCE-3');
  await project.cli('report', '-results', project.path('../outside.xml'), '-baseline', 'methodatlas-baseline.json');
  expect((await project.cli('pack', REPORTS, '-no-source', '-out', 'pack')).code).toBe(0);
  const everything = [...openPack(project.path('pack')).files.values()].join('\n');
  for (const secret of ['SOURCE-', 'helperOfTheSource', 'SECRET', '/home/ann', project.dir, '../outside'])
    expect(everything, secret).not.toContain(secret);
  expect(project.csv('pack').map(({ method }) => method)).toContain(name);
  expect(project.json('pack').findings.map(({ rule }) => rule)).toEqual(
    project.json().findings.map(({ rule }) => rule),
  );
  expect(project.csv('pack').map(({ status }) => status)).toEqual(project.csv().map(({ status }) => status));
});

it('still has the old pack when it is stopped between taking that away and putting the new one in its place', async () => {
  const project = await committed();
  await judged(project);
  renameSync(project.path('pack'), project.path('pack.replaced'));
  expect(await project.cli('verify', 'pack')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('interrupted'),
  });
  expect((await project.cli('pack', REPORTS, '-out', 'pack')).code).toBe(0);
  expect(readdirSync(project.dir).filter((name) => name.startsWith('pack'))).toEqual(['pack']);
});

const sh = async (project: Project, script: string) => expect((await project.run('sh', ['-c', script])).code).toBe(0);
const reservationsOf = async (project: Project, ...args: string[]) => {
  await project.cli('report', ...RESULTS, ...args);
  await project.cli('pack', REPORTS, '-out', 'pack');
  return JSON.parse(project.read('pack/pack.json')).reservations.join(' ');
};

it.each([
  ['a file that git is told not to look at', 'git update-index --assume-unchanged a/test_a.py', 'test_a.py'],
  [
    'a test that a sparse checkout lacks',
    'git update-index --skip-worktree b/test_b.py && rm b/test_b.py',
    'test_b.py',
  ],
  [
    'an ignored file that the runner loads',
    'echo conftest.py >> .git/info/exclude && touch -t 200001010000 a/conftest.py',
    'conftest.py',
  ],
])('does not take %s for the commit', async (_, script, name) => {
  const project = await committed();
  await sh(project, script);
  expect(await reservationsOf(project)).toContain(`Not as in the commit: ${name}`);
});

it('does not take what a committed link leads to, or a typed option, for the commit', async () => {
  const project = new Project({
    '.gitignore': 'reports\npack\n',
    'reports/o.yaml': 'overrides: []',
    'methodatlas.yaml': 'baseline: b.json',
  });
  symlinkSync('reports/o.yaml', project.path(OVERRIDES));
  await project.write(suite([])).commit();
  await project.cli('baseline', '-baseline', 'reports/b.json');
  expect(await reservationsOf(project, '-assertion', 'login', '-baseline', 'reports/b.json')).toContain(
    'Not as in the commit: o.yaml, -assertion login, -baseline.',
  );
});

it.each(['python_functions = test_rejects', 'python_files = test_a.py'])(
  'counts the security tests that "%s" passes by',
  async (setting) => {
    const states: State[] = setting.includes('files')
      ? ['sound', 'sound', 'unrun', 'unrun']
      : ['sound', 'unrun', 'sound', 'unrun'];
    const project = await committed(states, {
      'pytest.ini': `[pytest]\n${setting}`,
      [CONTROLS]: "controls: [{ id: AC, tests: [{ method: 'test_*' }] }]",
    });
    project.write(suite(states));
    expect(await reservationsOf(project)).toMatch(/not verified: AC.* 2 security tests in the project lay outside/);
    expect(project.csv()).toHaveLength(2);
  },
);

it('doubts a pattern for the files that are left out within the scanned paths, and not for other modules', async () => {
  const project = await committed([], { [CONTROLS]: "controls: [{ id: AC, tests: [{ method: 'test_*' }] }]" });
  expect(await judged(project, '-exclude', 'b')).toMatchObject({ state: 'weak' });
  expect(await judged(project, 'a')).toMatchObject({ state: 'verified', pack: 'WARNED' });
});
