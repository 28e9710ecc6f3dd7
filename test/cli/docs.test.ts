import { generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { FLAGS } from '../../packages/core/src/config/flags.ts';
import { aiSchema, optionsSchema } from '../../packages/core/src/config/schema.ts';
import { COLUMNS } from '../../packages/core/src/report/columns.ts';
import { RULES } from '../../packages/core/src/rules/index.ts';
import { Project, ROOT } from '../support/project.ts';
import { shardedSuite } from '../support/runner-cases.ts';
import { program } from '../support/toolchains.ts';

const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const section = (page: string, heading: string) =>
  read(`docs/${page}.md`).split(`\n## ${heading}\n`)[1].split('\n## ')[0];
const block = (page: string, heading: string) => /```\w+\n([^]*?)```/.exec(section(page, heading))![1];
const table = (page: string, heading: string) =>
  section(page, heading)
    .match(/^\| `.*/gm)!
    .map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.replaceAll('`', '').trim()),
    );

it('documents the real options', () => {
  expect(table('options', 'Options')).toEqual(
    FLAGS.map(({ name, value, key, sets, help }) => [
      `-${name} ${value ?? ''}`.trim(),
      sets ? `${key}: ${sets}` : key,
      help,
    ]),
  );
  const keys = [...Object.keys(optionsSchema.shape), ...Object.keys(aiSchema.shape).map((key) => `ai.${key}`)];
  expect(new Set(['ai', ...FLAGS.map(({ key }) => key)])).toEqual(new Set(keys));
});

it('documents the real rules and columns', () => {
  expect(table('columns-and-rules', 'Rules').map((row) => row.slice(0, 3))).toEqual(
    RULES.map(({ id, level, priority }) => [id, level, priority]),
  );
  expect(table('columns-and-rules', 'Columns').map(([name]) => name)).toEqual(COLUMNS.map(({ name }) => name));
});

it.each(globSync(['README.md', 'docs/*.md'], { cwd: ROOT }))('has no broken link in %s', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return (
      !existsSync(join(ROOT, target)) ||
      (anchor && !new RegExp(`^#+ ${anchor.replaceAll('-', '.')}$`, 'im').test(read(target)))
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it('shows a configuration and overrides that load', async () => {
  const project = new Project({
    'methodatlas.yaml': block('options', 'Options'),
    '.methodatlas-overrides.yaml': block('decisions', 'Overrides'),
    'T.java': `package com.example; class ReportFormatTest { @Test void a() {} }
      class DocumentsTest { @Test void guestCannotDelete() { verify(store, never()).delete(); } }`,
  });
  expect(await project.findings()).toContain('security-test/placebo T.java:2 accepted');
});

it.skipIf(!program('actionlint'))('has a GitHub recipe that passes actionlint', async () => {
  const project = new Project({ 'recipe.yml': block('ci', 'GitHub Actions') });
  expect(await project.run('actionlint', ['recipe.yml'])).toMatchObject({ code: 0, output: '' });
});

it("has a GitLab recipe whose jobs' commands work", async () => {
  const project = new Project({ ...shardedSuite(), 'package.json': '{}' }).link('jest');
  const jobs = parse(block('ci', 'GitLab CI'));
  const run = (job: string, env = {}) => {
    const script = jobs[job].script
      .replace('npx jest', 'node node_modules/jest/bin/jest.js')
      .replace('npx methodatlas', 'node node_modules/methodatlas/dist/methodatlas.js');
    return project.run('sh', ['-c', script], env);
  };
  await project.cli('report', '-out', 'before');
  project.write({ 'methodatlas-baseline.json': project.read('before/methodatlas.json') });
  for (const CI_NODE_INDEX of ['1', '2', '3']) await run('test', { CI_NODE_INDEX, CI_NODE_TOTAL: '3' });
  expect((await run('evidence')).code).toBe(0);
  expect(project.exists(jobs.evidence.artifacts.reports.sarif)).toBe(true);
  const SIGNING_KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  expect(await run('pack', { SIGNING_KEY })).toMatchObject({ code: 0, stderr: expect.stringContaining('signed by') });
  expect(await run('gate')).toMatchObject({ code: 1, stderr: expect.stringContaining('security-test/failed') });
});
