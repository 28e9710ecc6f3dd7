import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { BUILTIN, CLI, parseCsv, Project } from '../support/project.ts';
import { javaClass, LOGIN } from '../support/suites.ts';

const STACK_TRACE = /^\s+at .*:\d+/m;
const SOURCES = {
  'Ünï/ПарольTest.java': javaClass('ПарольTest', '// 😀\n@Test\nvoid größe() {\n  assertTrue(x);\n}'),
  '認証/Tests.cs': 'class 認証 {\n  // é\n  [Fact]\n  void Größe() {\n    Assert.True(x);\n  }\n}\n',
  'é.test.ts': "// é\nit('größe 😀', () => {\n  expect(x).toBe(1);\n});\n",
};
const shell = (project: Project, script: string) => project.run('bash', ['-c', script, process.execPath, CLI]);
const manyTests = (count: number) => new Project({ 'login.test.js': LOGIN.repeat(count / 4) });

it.each<[string, (text: string) => string | Buffer]>([
  ['a BOM', (text) => `\ufeff${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('gives the same rows and hashes for source saved with %s', async (_, save) => {
  const clean = await new Project(SOURCES).rows('-content-hash');
  expect(clean.map(({ method }) => method)).toEqual(['größe', 'größe 😀', 'Größe']);
  const saved = Object.fromEntries(Object.entries(SOURCES).map(([file, text]) => [file, save(text)]));
  expect(await new Project(saved).rows('-content-hash')).toEqual(clean);
});

it('takes Windows separators in patterns and overrides', async () => {
  const project = new Project({
    'web/a/login.test.js': LOGIN,
    'web/b/other.test.js': LOGIN,
    'overrides.yaml': 'overrides:\n- file: web\\a\\login.test.js\n  securityRelevant: false',
  });
  const rows = await project.rows('-exclude', 'web\\b', '-override-file', 'overrides.yaml');
  expect(rows.map((row) => row.classified_by)).toEqual(Array(4).fill('override'));
});

it('gets past symlink loops', async () => {
  const project = new Project({ 'src/login.test.js': LOGIN });
  symlinkSync('..', project.path('src/up'));
  symlinkSync('self.test.js', project.path('src/self.test.js'));
  expect(await project.rows()).toHaveLength(4);
});

const nested = (depth: number) => `${'f('.repeat(depth)}${')'.repeat(depth)}`;

it.each([
  ['big.test.js', 'limit of 8 MB', () => `it('a', f); /*${' '.repeat(9e6)}*/`],
  ['deep.test.js', 'nested too deeply', () => `it('a', () => ${nested(5000)});`],
  ['Deep.java', 'nested too deeply', () => javaClass('Deep', `@Test void a() { ${nested(5000)}; }`)],
  ['Deep.cs', 'nested too deeply', () => `class Deep { [Fact] void A() { ${nested(5000)}; } }`],
  ['slow.test.ts', 'limit of 10 seconds', () => `it('a', () => ${'<T>(a = '.repeat(40)}1${')'.repeat(40)});`],
  ['syntax.test.js', 'could not be parsed', () => "it('a', () => {"],
  ['Syntax.java', 'syntax', () => javaClass('Syntax', '@Test void a() { if ( }')],
  ['wide.test.js', 'not UTF-8', () => Buffer.from(LOGIN, 'utf16le')],
])('names %s (%s), and reports the other files', async (file, cause, content) => {
  const project = new Project({ [file]: content(), 'z.test.js': LOGIN });
  const { code, stderr } = await project.cli('report');
  expect(code).toBe(0);
  expect(stderr).toMatch(new RegExp(`${file}.*${cause}`));
  expect(project.json().findings).toContainEqual(expect.objectContaining({ rule: 'scan/incomplete', file }));
  expect(project.csv().filter((row) => row.file === 'z.test.js')).toHaveLength(4);
});

describe('the cache and the workers', () => {
  const create = () =>
    new Project({
      'Base.java': javaClass('Base', 'void check() { assertTrue(x); }', '@Tag("old") abstract '),
      ...Object.fromEntries(
        Array.from({ length: 40 }, (_, n) => [
          [`T${n}.java`, javaClass(`T${n} extends Base`, `@Test void m() { check(); } /*${' '.repeat(9000)}*/`)],
          [`t${n}.test.js`, `import { check } from './help.js';\nit('t', () => { check(); });\n${LOGIN}`],
        ]).flat(),
      ),
      'help.js': 'export function check() { expect(x).toBe(1); }',
    });
  const scan = async (project: Project, ...args: string[]) =>
    (await project.cli('-details', ...BUILTIN, ...args)).stdout;

  it('change no byte, also after a base class and a helper changed', async () => {
    const project = create();
    const first = await scan(project, '-workers', '3');
    expect(await scan(project)).toBe(first);
    expect(await scan(project, '-no-cache', '-workers', '1')).toBe(first);

    project.edit('Base.java', /old([^]*)assertTrue\(x\)/, 'new$1verify(x).y()');
    project.edit('help.js', 'toBe', 'toHaveBeenCalledWith');
    const second = await scan(project);
    expect(await scan(project, '-no-cache', '-workers', '4')).toBe(second);
    const [java, script] = ['m', 't'].map((name) => parseCsv(second).find(({ method }) => method === name));
    expect([java?.tags, java?.interaction_checks, script?.interaction_checks]).toEqual(['new', '1', '1']);
  });

  it('survive a damaged cache, and one that cannot be written', async () => {
    const project = create();
    const first = await scan(project);
    const [stored] = globSync('files/*', { cwd: project.cache, absolute: true });
    writeFileSync(stored, readFileSync(stored, 'utf8').replaceAll('"old"', '"odd"'));
    expect(await scan(project)).toBe(first);
    expect(await project.cli('-details', ...BUILTIN, '-cache-dir', 'help.js/cache')).toMatchObject({
      code: 0,
      stdout: first,
      stderr: expect.stringMatching(/^[^\n]*could not be written[^\n]*\n$/),
    });
  });
});

describe('writing', () => {
  it('keeps the earlier report whole when the disk is full', async () => {
    const project = manyTests(400);
    await project.cli('report', '-out', 'out');
    const before = project.read('out/methodatlas.csv');
    const { code, stderr } = await shell(project, 'ulimit -f 8; "$0" "$1" report -out out');
    expect([code, project.read('out/methodatlas.csv') === before]).toEqual([2, true]);
    expect(stderr).toMatch(/Cannot write .*methodatlas\.csv/);
    expect(stderr).not.toMatch(STACK_TRACE);
    expect(readdirSync(project.path('out'))).toHaveLength(8);
  });

  it.runIf(process.platform === 'linux')(
    'blames no file for a limit on virtual memory, and names a remedy',
    async () => {
      const project = new Project({ 'A.java': 'class A { @Test void a() {} }' });
      const capped = await shell(project, 'ulimit -v 4000000; "$0" "$1"');
      // Newer versions of Node notice the limit themselves.
      if (capped.code !== 0) {
        expect([capped.code, capped.stdout]).toEqual([2, '']);
        project.env.NODE_OPTIONS = /NODE_OPTIONS=(.*)\./.exec(capped.stderr)?.[1];
      }
      expect(await shell(project, 'ulimit -v 4000000; "$0" "$1"')).toMatchObject({
        stdout: expect.stringContaining('A,a,1'),
        stderr: '',
      });
    },
  );

  it.skipIf(!existsSync('/dev/full'))('fails when standard output is full', async () => {
    expect(await shell(manyTests(4), '"$0" "$1" > /dev/full')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Cannot write to standard output'),
    });
  });

  it('is quiet when the pipe closes', async () => {
    expect(await shell(manyTests(4000), 'set -o pipefail; "$0" "$1" -details | head -c 4')).toMatchObject({
      code: 0,
      output: 'fqcn',
    });
  });

  it('leaves only whole files when it is killed', async () => {
    const project = manyTests(4000).write({ 'out/.keep': '' });
    project.env.SOURCE_DATE_EPOCH = '0';
    await project.cli('report', '-out', 'whole');
    const { child, done } = project.start(process.execPath, [CLI, 'report', '-out', 'out']);
    const written = () => readdirSync(project.path('out'));
    while (!written().some((name) => name.includes('json')) && child.exitCode === null) await setImmediate();
    child.kill('SIGKILL');
    await done;
    const reports = written().filter((name) => project.exists(`whole/${name}`));
    expect(reports).toContain('methodatlas.csv');
    for (const name of reports) expect(project.read(`out/${name}`) === project.read(`whole/${name}`), name).toBe(true);
  });

  it('lets parallel runs share a folder and a cache', async () => {
    const project = manyTests(400);
    const runs = await Promise.all([1, 2, 3, 4].map(() => project.cli('report')));
    expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
    expect([project.csv().length, project.json().entries.length]).toEqual([400, 400]);
  });
});
