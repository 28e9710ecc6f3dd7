import { spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import Papa from 'papaparse';
import { afterAll, expect } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/methodatlas.js');
export const BUILTIN = ['-ai', '-ai-provider', 'builtin'];

export type Files = Record<string, string | Buffer>;
export type Row = Record<string, string>;

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export const parseCsv = (text: string) => Papa.parse<Row>(text, { header: true, skipEmptyLines: true }).data;

/** One column by test name, for comparing with a literal. */
export const byMethod = (rows: Row[], column: string) =>
  Object.fromEntries(rows.map((row) => [row.method, row[column]]));

/** A project in a temporary folder, with a cache of its own. */
export class Project {
  readonly dir: string;
  readonly cache: string;
  env: NodeJS.ProcessEnv;

  constructor(files: Files = {}, name = 'my prøject') {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'methodatlas-')));
    folders.push(folder);
    this.dir = join(folder, name);
    this.cache = join(folder, 'cache');
    const inherited = Object.entries(process.env).filter(
      ([key]) => !/^(VITEST|npm_|NODE_ENV|GITHUB_|FORCE_COLOR)/.test(key),
    );
    this.env = { ...Object.fromEntries(inherited), METHODATLAS_CACHE_DIR: this.cache, NO_COLOR: '1' };
    mkdirSync(this.dir);
    this.write(files);
  }

  path = (file: string) => join(this.dir, file);
  exists = (file: string) => existsSync(this.path(file));
  read = (file: string) => readFileSync(this.path(file), 'utf8');
  remove = (file: string) => rmSync(this.path(file), { recursive: true });
  csv = (folder = 'reports/methodatlas') => parseCsv(this.read(`${folder}/methodatlas.csv`));
  json = (folder = 'reports/methodatlas') => JSON.parse(this.read(`${folder}/methodatlas.json`));

  write(files: Files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
    return this;
  }

  edit(file: string, from: string | RegExp, to: string) {
    const edited = this.read(file).replace(from, to);
    expect(edited).not.toBe(this.read(file));
    return this.write({ [file]: edited });
  }

  /** Makes the built package, and these of its development packages, importable. */
  link(...packages: string[]) {
    mkdirSync(this.path('node_modules'), { recursive: true });
    symlinkSync(ROOT, this.path('node_modules/methodatlas'));
    for (const name of packages) symlinkSync(join(ROOT, 'node_modules', name), this.path(`node_modules/${name}`));
    return this;
  }

  start(program: string, args: string[], env: NodeJS.ProcessEnv = {}) {
    const child = spawn(program, args, { cwd: this.dir, env: { ...this.env, ...env } });
    const seen = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const)
      child[stream].setEncoding('utf8').on('data', (text) => (seen[stream] += text));
    const done = new Promise<{ code: number | null; stdout: string; stderr: string; output: string }>(
      (finish, fail) => {
        child.on('error', fail).on('close', (code) => finish({ code, ...seen, output: seen.stdout + seen.stderr }));
      },
    );
    return { child, seen, done };
  }

  run = (program: string, args: string[], env?: NodeJS.ProcessEnv) => this.start(program, args, env).done;
  node = (...args: string[]) => this.run(process.execPath, args);
  cli = (...args: string[]) => this.node(CLI, ...args);

  /** The scanner's rows, with details. */
  async rows(...args: string[]) {
    const { code, stdout, stderr } = await this.cli('-details', ...args);
    expect(code, stderr).toBe(0);
    return parseCsv(stdout);
  }

  /** What a report finds, without the mere listings, as `rule file:line`. */
  async findings(...args: string[]): Promise<string[]> {
    const { code, stderr } = await this.cli('report', ...args);
    expect(code, stderr).toBe(0);
    return this.json()
      .findings.filter(({ rule }: Row) => !/^security(\/|-test$)/.test(rule))
      .map(({ rule, file, line, accepted }: Row) => `${rule} ${file}:${line}${accepted ? ' accepted' : ''}`);
  }

  async commit() {
    const script = 'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test';
    expect((await this.run('sh', ['-c', script])).code).toBe(0);
  }
}

/** Runs the commands that `init` prints, as a user would paste them. */
export async function runRecipe(project: Project, integration: string[], env: NodeJS.ProcessEnv = {}) {
  const bin = join(project.dir, '../bin');
  if (!existsSync(bin)) {
    mkdirSync(bin);
    symlinkSync(CLI, join(bin, 'methodatlas'));
  }
  const recipe = (await project.cli('init', ...integration)).stdout.match(/^ {2}.*/gm)!.join('\n');
  return project.run('sh', ['-c', recipe], { LC_ALL: 'C.UTF-8', PATH: bin + delimiter + process.env.PATH, ...env });
}

/** Each test's counts of outcome and interaction checks, and their strength. */
export const shapes = (rows: Row[]) =>
  Object.fromEntries(
    rows.map((row) => [row.method, `${row.outcome_checks}/${row.interaction_checks} ${row.check_strength}`.trim()]),
  );
