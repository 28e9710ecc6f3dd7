import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BUILTIN, Project } from '../support/project.ts';

const helper = (check: string) => `export function refuse(response) { ${check}; }\n`;
const test = (name: string, body: string) =>
  `import { refuse } from '../helper.js';\nit('${name}', () => { ${body}; });\n`;
const guard = (status: number) =>
  `exports.admin = (req, res, next) => (req.user.admin ? next() : res.sendStatus(${status}));\n`;
const app = (guards: string) =>
  `const { admin } = require('./auth');\nconst app = require('express')();\napp.get('/users', ${guards}(req, res) => res.end());\n`;

/** What each file may hold. Many versions are of one length. */
const VERSIONS: Record<string, string[]> = {
  'test/helper.js': [
    helper('expect(response.status).toBe(403)'),
    helper('expect(mock.log).toHaveBeenCalled()'),
    helper(''),
  ],
  'test/a/login.test.js': [test('denies a guest', 'refuse(get())'), test('denies a guest', 'ignore(get())'), 'it('],
  'test/b/sort.test.js': [test('sorts by name', 'expect(sort()).toBe(1)'), test('rejects a CSRF', 'refuse(post())')],
  'src/auth.js': [guard(403), guard(204)],
  'src/app.js': [app('admin, '), app('')],
};
const FIRST = Object.fromEntries(Object.entries(VERSIONS).map(([file, [text]]) => [file, text!]));

/** A file that has just been written is always read, so the cache would not be put to the test. */
const settle = () => setTimeout(120);

async function reportOf(project: Project, ...args: string[]) {
  project.env.SOURCE_DATE_EPOCH = '1';
  const { code, stderr } = await project.cli('report', '-out', '../out', ...args);
  expect(code, stderr).toBe(0);
  return project.read('../out/methodatlas.sha256');
}

const cacheFiles = ({ cache }: Project) =>
  readdirSync(join(cache, 'files'), { recursive: true, encoding: 'utf8' })
    .map((name) => join(cache, 'files', name))
    .filter((path) => statSync(path).isFile());

describe('the cache', () => {
  it('never changes a report, whatever is edited, added or removed', async () => {
    const project = new Project(FIRST);
    const step = fc.tuple(fc.constantFrom(...Object.keys(VERSIONS)), fc.nat(3));
    await reportOf(project);
    for (const [file, version] of fc.sample(step, { seed: 7, numRuns: 10 })) {
      const text = VERSIONS[file]![version];
      if (text) project.write({ [file]: text });
      else if (project.exists(file)) project.remove(file);
      await settle();
      const cached = await reportOf(project);
      const fresh = await reportOf(project, '-no-cache', '-workers', '2');
      expect(cached, `${file}, version ${version}`).toBe(fresh);
    }
  });

  it('sees an edit that keeps the size and the time of a file', async () => {
    const project = new Project(FIRST);
    const keepTime = () => {
      for (const file of Object.keys(FIRST)) utimesSync(project.path(file), 1e9, 1e9);
      return settle();
    };
    const seen = async () => [
      (await project.rows())[0]!.check_strength,
      (await project.cli('guards')).stdout.includes('/users'),
    ];
    await keepTime();
    expect(await seen()).toEqual(['outcome', true]);
    project
      .edit('test/helper.js', 'expect(response.status)', 'ignore(response.status)')
      .edit('src/auth.js', '403', '204');
    await keepTime();
    expect(await seen()).toEqual(['', false]);
  });

  it('serves other commands and folders', async () => {
    const project = new Project(FIRST);
    await project.commit();
    await settle();
    await reportOf(project);
    // The other parts hold the links between the files of one selection.
    const written = () =>
      cacheFiles(project).flatMap((path) => (/\.\d+\.facts$/.test(path) ? [path, statSync(path).mtimeMs] : []));
    const before = written();
    expect(before).not.toEqual([]);
    await project.rows(...BUILTIN);
    await project.rows('test');
    await project.cli('guards');
    expect(written()).toEqual(before);
  });

  it('is built again where it is damaged', async () => {
    const project = new Project(FIRST);
    await settle();
    const report = await reportOf(project);
    for (const path of cacheFiles(project)) writeFileSync(path, '00000000[["whole test/helper.js","","",2]]\n{}');
    expect(await reportOf(project)).toBe(report);
  });
});

it('-performance says where the time went, and leaves the output as it is', async () => {
  const project = new Project(FIRST);
  const timed = await project.cli('-performance');
  expect(timed.stdout).toBe((await project.cli()).stdout);
  expect(timed.stderr).toMatch(/reading tests +\d+ ms +\d+%[^]*total +\d+ ms +100%/);
});
