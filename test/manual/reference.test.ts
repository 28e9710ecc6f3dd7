/** All that the docs name exists. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { parseArguments } from '../../packages/core/src/cli/arguments.ts';
import { COMMAND_NAMES } from '../../packages/core/src/cli/command-table.ts';
import { FLAGS } from '../../packages/core/src/cli/flag-table.ts';
import { leftOut } from '../../packages/core/src/config/java-tool.ts';
import { checkOptions } from '../../packages/core/src/config/options.ts';
import { aiSchema, optionsSchema } from '../../packages/core/src/config/schema.ts';
import { COLUMNS } from '../../packages/core/src/report/columns.ts';
import { guardsTable } from '../../packages/core/src/report/guards.ts';
import { RULES } from '../../packages/core/src/rules/index.ts';
import { REFERENCE, referenceText } from '../../scripts/reference.ts';
import { block, blocksIn, PAGES, read, section } from '../support/manual.ts';
import { Project, ROOT } from '../support/project.ts';

const SETTINGS = [...Object.keys(optionsSchema.shape), ...Object.keys(aiSchema.shape).map((key) => `ai.${key}`)];
const SOURCE = globSync(['packages/*/src/**/*.ts', 'gradle/*', 'msbuild/*'], { cwd: ROOT }).map(read).join('\n');

const spansIn = (text: string) =>
  [...text.replace(/^```[^]*?^```/gm, '').matchAll(/`([^`\n]+)`/g)].map(([, span]) => span);
const firstCells = (text: string) => [...text.matchAll(/^\| (`.*?) +\|/gm)].flatMap(([, cell]) => spansIn(cell));

it('has a reference that "npm run docs" wrote from the tables', async () => {
  expect(readFileSync(REFERENCE, 'utf8')).toBe(await referenceText());
});

it('has a flag for each setting', () => {
  expect(new Set(['ai', ...[...FLAGS.values()].flatMap(({ key }) => key ?? [])])).toEqual(new Set(SETTINGS));
});

it('lists the real rules and columns', () => {
  const rules = [...read('docs/rules.md').matchAll(/^## (.*)\n\nPriority: (\w+)\. SARIF level: (\w+)/gm)];
  expect(rules.map(([, ...rest]) => rest)).toEqual(RULES.map(({ id, priority, level }) => [id, priority, level]));
  for (const { id } of RULES) expect(section('rules', id)).toMatch(/Before:\n\n```[^]+After:\n\n```/);
  expect(firstCells(section('reports', 'Columns'))).toEqual(COLUMNS.map(({ name }) => name));
  expect(firstCells(section('guards', 'Columns')).sort()).toEqual(guardsTable([])[0].sort());
});

it('explains only messages that the program has', () => {
  const messages = firstCells(read('docs/troubleshooting.md'));
  expect(messages.length).toBeGreaterThan(40);
  expect(messages.filter((message) => !SOURCE.includes(message))).toEqual([]);
});

it.each(PAGES)('has no broken link in %s', (page) => {
  const anchorsOf = (target: string) =>
    [...read(target).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it.each(PAGES)('names only flags, commands and settings that exist in %s', (page) => {
  const text = read(page);
  const spans = spansIn(text);
  // Other programs' flags have two dashes, or one letter.
  const flags = spans.flatMap((span) => /^-([a-z][a-z-]+)/.exec(span)?.[1] ?? []);
  const known = [...FLAGS.keys(), ...COMMAND_NAMES, 'test-annotation'];
  expect(flags.filter((name) => !known.includes(name) && !leftOut(name))).toEqual([]);

  const lines = [...spans, ...blocksIn(text).flatMap(({ code }) => code.split('\n'))];
  for (const line of lines.filter((each) => !each.includes('[')))
    for (const [, typed] of line.matchAll(/(?:^|npx )methodatlas ((?!\{)[^>|#]+)/g)) {
      const words = typed.replace(/\$\{\{.*?\}\}|\$CI_NODE_\w+/g, '1').match(/'[^']*'|"[^"]*"|\S+/g)!;
      expect(() => parseArguments(words.map((word) => word.replace(/^['"]|['"]$/g, ''))), line).not.toThrow();
    }

  for (const { code } of blocksIn(text).filter((each) => each.code.startsWith('# methodatlas.yaml')))
    expect(() => checkOptions(parse(code), ROOT)).not.toThrow();
  expect(spans.filter((span) => /^ai\.\w+$/.test(span) && !SETTINGS.includes(span))).toEqual([]);
  // A word such as `failOn` is a setting, a field or a name that the program knows. These are other programs'.
  const foreign =
    /^(?:aiModel|disableBail|fullMutationMatrix|addFileAttribute|includePending|sendError|doFilter|assertDenied|testMethodAtlas|withData)$/;
  const words = spans.filter((span) => /^[a-z]+(?:[A-Z][a-z]+)+$/.test(span) && !foreign.test(span));
  expect(words.filter((word) => !new RegExp(`\\b${word}\\b`).test(SOURCE))).toEqual([]);
});

it('shows settings and overrides that load', async () => {
  const project = new Project({
    'methodatlas.yaml': block('options', 'Settings'),
    '.methodatlas-overrides.yaml': block('decisions', 'Overrides'),
    'T.java': `package com.example; class ReportFormatTest { @Test void a() {} }
      class DocumentsTest { @Test void guestCannotDelete() { verify(store, never()).delete(); } }`,
  });
  expect(await project.findings()).toContain('security-test/placebo T.java:2 accepted');
});

it.each([
  ['security-test/placebo', 'login.test.js'],
  ['security-test/no-checks', 'login.test.js'],
  ['security-test/skipped', 'login.test.js'],
  ['security-test/drift', 'login.test.js'],
  ['scan/incomplete', 'login.test.js'],
  ['annotation/empty-display-name', 'LoginTest.java'],
  ['control/unverified', 'methodatlas-controls.yaml'],
  ['control/unmatched', 'methodatlas-controls.yaml'],
  ['override/stale', '.methodatlas-overrides.yaml'],
])('shows code that raises %s, and code that does not', async (rule, file) => {
  const [, sound] = blocksIn(section('rules', 'security-test/skipped'));
  const results = '<testsuite><testcase classname="login.test.js" name="rejects a wrong password"/></testsuite>';
  const raises = async ({ code }: { code: string }) => {
    const project = new Project({ 'login.test.js': sound.code, [file]: code, 'results.xml': results });
    const findings = await project.findings(...(rule.startsWith('control') ? ['-results', 'results.xml'] : []));
    return findings.some((finding) => finding.startsWith(`${rule} `));
  };
  expect(await Promise.all(blocksIn(section('rules', rule)).map(raises))).toEqual([true, false]);
});
