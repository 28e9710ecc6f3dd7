import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { CLI, type Project } from '../support/project.ts';
import { committed, packed, statusesOf, watch } from '../support/watched.ts';

const NAME = 'rejects a wrong password';
const LOGIN = "exports.login = (password) => (password === 'right' ? 200 : 401);";
const TEST = `const { login } = require('./login.js');\nit('${NAME}', () => { expect(login('wrong')).toBe(401); });`;
const APP = { 'login.js': LOGIN, 'login.test.js': TEST, 'policy.yaml': 'deny: true\n' };
const XML = `<testsuite name="s"><testcase name="${NAME}" classname="login" file="login.test.js"/></testsuite>`;
const RESULTS = ['-results', 'reports/r.xml'];
const WRITE = `mkdir -p reports; echo '${XML}' > reports/r.xml`;
const sh = (script: string) => ['sh', '-c', script];
const leftovers = (project: Project) =>
  readdirSync(project.path('../tmp')).filter((name) => name.startsWith('methodatlas'));
const isRunning = (pid: string) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

describe('any command, with -results', () => {
  it('keeps the output and the exit code, and gives a PASSED pack', async () => {
    const project = await committed(APP);
    const { code, stdout, stderr } = await watch(project, sh(`echo out; echo err >&2; ${WRITE}`), RESULTS);
    expect([code, stdout, stderr.split('\n')[0]]).toEqual([0, 'out\n', 'err']);
    expect(await packed(project)).toContain('PASSED');
    expect(leftovers(project)).toEqual([]);

    expect((await watch(project, sh(`${WRITE}; exit 7`), RESULTS)).code).toBe(7);
    expect(await packed(project)).toContain('FAILED');
  });

  it('exits 1 if only the gate fails', async () => {
    const project = await committed({ ...APP, 'login.test.js': `it('${NAME}', () => {});` });
    expect((await watch(project, sh(WRITE), [...RESULTS, '-fail-on', 'high'])).code).toBe(1);
  });

  it('takes files that are only handed over on trust, also through a merge', async () => {
    const project = await committed(APP);
    await watch(project, sh(WRITE), [...RESULTS, '-out', 'reports/a']);
    expect((await project.cli('report', ...RESULTS, '-out', 'reports/b', '-fail-on', 'high')).code).toBe(0);
    expect(project.json('reports/b').scope.onTrust).toEqual(['reports/r.xml']);
    expect(await packed(project, 'reports/b')).toMatch(/WARNED[^]*taken on trust[^]*methodatlas run -- COMMAND/);
    await project.cli('merge', 'reports/a', 'reports/b', '-out', 'reports/methodatlas');
    expect(await packed(project)).toContain('WARNED');
  });

  it.each([
    ['a file that was there before', 'true'],
    ['an old file that is moved into place', 'cp -p reports/r.xml reports/old; mv reports/old reports/r.xml'],
    [
      'a copy that states an earlier time',
      `${WRITE}; sed -i 's/name="s"/timestamp="2020-01-01T00:00:00Z"/' reports/r.xml`,
    ],
    ['source that is edited', `${WRITE}; echo >> login.js`],
    ['data that is edited', `${WRITE}; echo >> policy.yaml`],
    ['a file that is removed', `${WRITE}; rm policy.yaml`],
    ['a new source file', `${WRITE}; echo > more.js`],
    ['an edit that is undone', `cp -p login.js ../keep; echo > login.js; ${WRITE}; cp -p ../keep login.js`],
    ['an edit that git is told to overlook', `${WRITE}; git update-index --assume-unchanged login.js; echo > login.js`],
  ])('calls nothing passed after %s', async (_, script) => {
    const project = await committed({ ...APP, 'reports/r.xml': XML });
    await watch(project, sh(script), RESULTS);
    expect(statusesOf(project)).toEqual({ [NAME]: 'unknown' });
    expect(await packed(project)).toContain('WARNED');
  });

  it('goes by content: documents, outputs and a commit change nothing', async () => {
    const project = await committed({ ...APP, 'README.md': '' });
    const commit = 'git -c user.name=t -c user.email=t@example.com commit -qam docs';
    await watch(project, sh(`${WRITE}; echo more > README.md; echo > run.log; ${commit}`), RESULTS);
    expect(statusesOf(project)).toEqual({ [NAME]: 'passed' });
  });

  it('sees into submodules, and merges only parts of the same content, whatever their line ends', async () => {
    const library = await committed({ 'rules.js': 'exports.a = 1;\n' });
    const project = await committed(APP);
    await project.run('git', ['-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'lib']);
    await project.commit();
    await watch(project, sh(`${WRITE}; echo > lib/rules.js`), RESULTS);
    expect(statusesOf(project)).toEqual({ [NAME]: 'unknown' });

    const part = async (name: string, rules: string) => {
      await watch(project.write({ 'lib/rules.js': rules }), sh(WRITE), [...RESULTS, '-out', `reports/${name}`]);
      return `reports/${name}`;
    };
    const parts = [
      await part('a', 'exports.a = 2;\n'),
      await part('b', 'exports.a = 3;\n'),
      await part('c', 'exports.a = 2;\r\n'),
    ];
    expect((await project.cli('merge', parts[0], parts[1], '-out', 'reports/all')).stderr).toContain(
      'different work trees',
    );
    expect((await project.cli('merge', parts[0], parts[2], '-out', 'reports/all')).code).toBe(0);
  });

  it('says so where git refuses the tree', async () => {
    const project = (await committed(APP)).write({ '.git/index': 'damaged' });
    expect((await watch(project, sh(WRITE), RESULTS)).stderr).toContain('Git did not read the work tree');
    expect(await packed(project)).toContain('WARNED');
  });
});

describe('a command that goes wrong', () => {
  it.each([
    [['no-such-command'], 127, 'the command was not found'],
    [['./login.js'], 126, 'permission denied'],
  ])('%s leaves no report, not even the last one', async (command, exitCode, message) => {
    const project = await committed(APP);
    await watch(project, sh(WRITE), RESULTS);
    expect(await watch(project, command)).toMatchObject({ code: exitCode, stderr: expect.stringContaining(message) });
    expect(readdirSync(project.path('reports/methodatlas'))).toEqual([]);
    expect(leftovers(project)).toEqual([]);
  });

  it('reports a crash as a failure, and a command that ran no tests as incomplete', async () => {
    const project = await committed(APP);
    expect(await watch(project, sh(`${WRITE}; kill -SEGV $$`), RESULTS)).toMatchObject({
      code: 139,
      stderr: expect.stringContaining('killed by SIGSEGV'),
    });
    expect(await packed(project)).toContain('FAILED');
    expect((await watch(project, ['true'])).stderr).toContain('No test run was seen');
    expect(statusesOf(project)).toEqual({ [NAME]: 'unknown' });
  });

  it.runIf(process.platform === 'linux').each(['SIGTERM', 'SIGHUP', 'SIGKILL'] as const)(
    'leaves no child, hook or report after %s',
    async (signal) => {
      const project = await committed(APP);
      const { child, seen, done } = project.start('setsid', [
        process.execPath,
        CLI,
        'run',
        ...RESULTS,
        '--',
        ...sh(`${WRITE}; (trap '' TERM HUP; sleep 60) & echo $!; wait`),
      ]);
      await vi.waitFor(() => expect(seen.stdout).toMatch(/^\d+\n/), 60_000);
      child.kill(signal);
      await done;
      expect(child.signalCode).toBe(signal);
      await vi.waitFor(() => expect([isRunning(seen.stdout.trim()), leftovers(project)]).toEqual([false, []]), 20_000);
      expect(project.exists('reports/methodatlas/methodatlas.json')).toBe(false);
    },
  );

  it('needs two dashes before the command', async () => {
    const project = await committed(APP);
    for (const args of [[], ['pytest'], ['pytest', '-x']])
      expect(await project.cli('run', ...args)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('-- COMMAND'),
      });
  });
});

describe.each([
  [
    'jest',
    'node_modules/jest/bin/jest.js',
    { 'jest.config.js': 'module.exports = { transform: {} };' },
    /Tests: +1 passed/,
  ],
  [
    'vitest',
    'node_modules/vitest/vitest.mjs run',
    { 'vitest.config.mjs': "export default { test: { globals: true, reporters: ['dot'] } };" },
    /Tests +1 passed/,
  ],
])('%s', (runner, start, config, summary) => {
  const create = (files = {}, script = `node ${start}`) =>
    committed({ ...APP, ...config, 'package.json': JSON.stringify({ scripts: { test: script } }), ...files }, runner);

  it('is seen behind a script that sets NODE_OPTIONS', async () => {
    const project = await create({}, `NODE_OPTIONS=--no-warnings node ${start}`);
    const { code, output } = await watch(project, ['npm', 'test']);
    expect(code, output).toBe(0);
    expect(output).toMatch(summary);
    expect(project.json().scope).toMatchObject({ runs: [runner], watched: [{ command: 'npm test', exitCode: 0 }] });
    expect(await packed(project)).toContain('PASSED');
  });

  it('records a filter, and no secret', async () => {
    const project = await create({
      'rows.test.js': "it.each([process.env.API_TOKEN])('takes %s', () => {}); it('other', () => {});",
    });
    await watch(project, ['env', 'DB=postgres://u:pw-9f8e7d@db', 'node', ...start.split(' '), '-t', 'takes'], [], {
      API_TOKEN: 'tok-1a2b3c',
    });
    expect(statusesOf(project)).toEqual({ [NAME]: 'not-run', 'takes %s': 'passed', other: 'not-run' });
    expect(project.json().scope.filters).toEqual([`${runner}: names takes`]);
    for (const name of readdirSync(project.path('reports/methodatlas')))
      expect(project.read(`reports/methodatlas/${name}`)).not.toMatch(/tok-1a2b3c|pw-9f8e7d/);
  });

  it('as an integration, is watched too, and sees an edit during the run', async () => {
    const edits = `${TEST}\nit('edits', () => { if (process.env.EDIT) require('fs').appendFileSync('login.js', ' '); });`;
    const project = await create({ 'login.test.js': edits });
    const args = [
      ...start.split(' '),
      ...(runner === 'jest' ? ['--reporters', 'methodatlas'] : ['--reporter', 'methodatlas/vitest']),
    ];
    await project.node(...args);
    expect(await packed(project)).toContain('PASSED');
    const watched = await watch(project, ['node', ...args]);
    expect(watched.stderr.match(/^MethodAtlas: /gm)).toHaveLength(1);
    expect(project.json().entries[0].outcome.executions).toHaveLength(1);
    expect((await project.run(process.execPath, args, { EDIT: '1' })).stderr).toContain(
      'changed during the run (login.js',
    );
    expect(statusesOf(project)).toEqual({ [NAME]: 'unknown', edits: 'unknown' });
  });
});

it("takes in files that only the runner's configuration calls tests, and its shard", async () => {
  const project = await committed(
    {
      'login.js': LOGIN,
      'login.check.js': TEST,
      'jest.config.js': "module.exports = { transform: {}, testMatch: ['**/*.check.js'] };",
    },
    'jest',
  );
  await watch(project, ['node', 'node_modules/jest/bin/jest.js', '--shard=1/2']);
  expect(project.csv('reports/methodatlas/shard-1-of-2')).toMatchObject([{ method: NAME, status: 'passed' }]);
});
