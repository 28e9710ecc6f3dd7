import { exec } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, vi } from 'vitest';
import { CLI, parseCsv, type Project, ROOT } from '../support/project.ts';
import { committed, guardsOf, packed, prove } from '../support/watched.ts';

const door = (name: string) =>
  `exports.${name} = (user) => {\n  if (!user.isAdmin) throw new Error('Forbidden');\n  return '${name}';\n};\n`;
const denies = (name: string, file = name) =>
  `it('denies a guest access to the ${name}', () => { expect(() => require('../src/${file}').${name}({})).toThrow('Forbidden'); });\n`;
const create = (files = {}) =>
  committed(
    {
      'package.json': '{ "jest": { "transform": {}, "testMatch": ["**/test/*.test.js"] } }',
      'src/safe.js': door('safe'),
      'src/till.js': door('till'),
      'test/safe.test.js': denies('safe'),
      'test/till.test.js': denies('till'),
      'methodatlas-controls.yaml':
        'controls:\n  - { id: SAFE, tests: { file: test/safe.test.js } }\n  - { id: ALL, tests: { file: test/** }, code: src/** }\n',
      ...files,
    },
    'jest',
  );
const states = (project: Project, folder?: string) => guardsOf(project, folder).map(({ state }) => state);
const controls = (project: Project) =>
  parseCsv(project.read('reports/methodatlas/methodatlas-controls.csv').slice(1)).map(
    ({ state, proof, guards }) => `${state}, ${proof}, ${guards}`,
  );

it('proves controls, reuses its results, and sees a test that is gutted', async () => {
  const project = await create();
  expect((await prove(project, '-fail-on', 'high')).code).toBe(0);
  expect(controls(project)).toEqual([
    'verified, proven, defends 1 of 1 guard',
    'verified, proven, defends 2 of 2 guards',
  ]);
  expect(await packed(project)).toContain('PASSED');
  expect((await project.cli('verify', '../pack.zip')).stdout).toContain('Guards: 2 defended');
  expect((await prove(project)).output).toMatch(/^MethodAtlas: .* its results are used[^]*defend 2 of 2/);

  project.write({
    'test/till.test.js':
      "it('authorizes an admin', () => { expect(require('../src/till').till({ isAdmin: true })).toBe('till'); });",
  });
  const { code, stderr } = await prove(project, '-fail-on', 'unproven');
  expect([code, states(project)]).toEqual([1, ['defended', 'never-refused']]);
  expect(stderr).toMatch(
    /lets every test through.* a call of .*till from a signed-in user who lacks the right; start from "denies a guest access to the safe"/,
  );
  expect(controls(project)).toEqual(['verified, proven, defends 1 of 1 guard', 'weak, partial, defends 1 of 2 guards']);

  project.write({
    '.methodatlas-overrides.yaml': `overrides: [{ guardId: '${guardsOf(project)[1].guard_id}', accept: unproven }]`,
  });
  expect((await prove(project, '-fail-on', 'unproven')).code).toBe(0);
  expect(controls(project)[1]).toBe('verified, partial, defends 1 of 2 guards');
});

it('runs the tests again once a variable or an ignored file has changed, and else keeps the date of their run', async () => {
  const project = await create({
    '.gitignore': 'node_modules\nreports\n.env\n',
    'test/setting.test.js': `it('is on', () => { expect([process.env.OFF, require('fs').existsSync('.env')]).toEqual([undefined, false]); });`,
  });
  await prove(project);
  const { timestamp } = project.json().provenance;
  await vi.waitUntil(() => Date.now() > Date.parse(timestamp) + 1000);
  expect((await prove(project)).output).toContain('its results are used');
  expect(project.json().provenance.timestamp).toBe(timestamp);
  project.write({ '.env': '' });
  expect((await prove(project)).code).toBe(1);
  project.remove('.env');
  expect((await prove(project)).code).toBe(0);
  project.env = { ...project.env, OFF: '1' };
  expect((await prove(project)).code).toBe(1);
});

it('verifies no control whose code is not there, or whose test may have returned for want of a variable', async () => {
  const project = await create({
    'test/till.test.js': denies('till').replace('{ expect', '{ if (!process.env.DATABASE_URL) return; expect'),
    'methodatlas-controls.yaml':
      'controls:\n  - { id: SAFE, tests: { file: test/safe.test.js }, code: lib/** }\n  - { id: TILL, tests: { file: test/till.test.js } }\n',
  });
  const { stderr } = await prove(project);
  expect(controls(project)).toEqual(['weak, , ', 'weak, , ']);
  expect(stderr).toContain('The code of SAFE matches no file (lib/**)');
  expect(stderr).toContain('an environment variable decides');
});

it('keeps to a guard, a control, what changed or a shard, and joins the shards', async () => {
  const project = await create();
  await prove(project, '-guard', 'src/till.js:2');
  expect(states(project)).toEqual(['unknown', 'defended']);
  await prove(project, '-control', 'SAFE');
  expect(states(project)).toEqual(['defended', 'unknown']);
  expect(await packed(project)).toContain('WARNED');
  expect((await prove(project, '-guard', 'nothing')).code).toBe(2);

  for (const shard of ['1/2', '2/2']) await project.cli('prove', '-shard', shard, '-out', 'reports/parts');
  expect(states(project, 'reports/parts/shard-2-of-2')).toEqual(['unknown', 'defended']);
  await project.cli('merge', 'reports/parts', '-out', 'reports/methodatlas');
  expect(states(project)).toEqual(['defended', 'defended']);
  expect(await packed(project)).toContain('PASSED');

  await prove(project.edit('test/till.test.js', 'guest', 'visitor'), '-since', 'HEAD');
  expect(states(project)).toEqual(['unknown', 'defended']);
});

it('calls unknown what its budget left untried', async () => {
  const project = await create();
  expect((await prove(project, '-budget-sec', '0.001')).stderr).toContain('The time budget ended the proof');
  expect(guardsOf(project).map(({ cause }) => cause)).toEqual(
    Array(2).fill(expect.stringContaining('the time was up')),
  );
  await prove(project);
  expect(states(project)).toEqual(['defended', 'defended']);
});

it.each([
  [
    'a test under another configuration',
    { 'test/till.test.js': "it('a', () => {});", 'e2e/till.spec.js': denies('till') },
    'did not run',
  ],
  [
    'a test of a built copy',
    {
      'dist/till.js': door('till'),
      '.gitignore': 'dist\nreports\nnode_modules',
      'test/till.test.js': denies('till', '../dist/till'),
    },
    'built copy',
  ],
  ['a test file that does not load', { 'test/till.test.js': `require('./gone');\n${denies('till')}` }, 'did not run'],
  [
    'a test that hangs',
    {
      'test/till.test.js': "it('waits', () => { for (;;) try { require('../src/till').till({}); } catch { break; } });",
    },
    'did not end',
  ],
])('raises no alarm for %s', async (_, files, cause) => {
  const project = await create(files);
  await prove(project);
  expect(guardsOf(project)).toMatchObject([
    { state: 'defended' },
    { state: 'unknown', cause: expect.stringContaining(cause) },
  ]);
});

it('raises an alarm for a file that no test loads, and says why C# is unknown', async () => {
  const project = await create({
    'src/vault.js': door('vault'),
    // Its words name the vault, and its code cannot reach it.
    'test/other.test.js':
      "it('has nothing to do with the vault', () => { expect(require('../package.json')).toBe(1); });",
    'z/Door.cs': 'class Door { void Open(User u) { if (!u.IsAdmin) throw new UnauthorizedAccessException(); } }',
  });
  await prove(project);
  expect(guardsOf(project).slice(2)).toMatchObject([
    { state: 'unreached' },
    { state: 'unknown', cause: expect.stringContaining('its language') },
  ]);
  expect(project.json().findings.filter(({ rule }) => rule === 'guard/untested')).toMatchObject([
    { file: 'src/vault.js', line: 2 },
  ]);
});

it("leaves nothing switched in the tree or in Jest's cache when it is killed, and keeps the lines of stack traces", async () => {
  const project = await create({
    'package.json': '{ "jest": { "cacheDirectory": "../jest-cache" } }',
    'test/till.test.js': `it('a', async () => {
      try { require('../src/till').till({}); } catch (error) { return expect(error.stack).toContain('till.js:2:'); }
      require('fs').writeFileSync('../off', '');
      await new Promise((done) => setTimeout(done, 60_000));
    }, 100_000);`,
  });
  const { child, done } = project.start(process.execPath, [CLI, 'prove']);
  await vi.waitFor(() => expect(project.exists('../off')).toBe(true), 120_000);
  child.kill('SIGKILL');
  await done;
  await vi.waitFor(
    () => expect(readdirSync(project.path('../tmp')).filter((name) => name.startsWith('methodatlas'))).toEqual([]),
    20_000,
  );
  expect((await project.run('grep', ['-rl', 'methodAtlas', '../jest-cache', 'src'])).stdout).toBe('');
});

it("finds the example's undefended guard with the README's command", async () => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const { stderr } = await promisify(exec)(`${scripts.prove} -no-cache`, { cwd: ROOT });
  const shown = /```text\n([^]*?)```/.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))?.[1] ?? '';
  expect(shown).toContain('never-refused');
  for (const line of shown.trim().split('\n')) expect(stderr).toContain(line.trim());
});
