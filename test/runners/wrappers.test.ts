import { describe, expect, it } from 'vitest';
import { type Files, Project } from '../support/project.ts';

async function run(files: Files) {
  const project = new Project({
    'vitest.config.mjs': `import methodatlas from 'methodatlas/vitest';\nexport default { plugins: [methodatlas()], test: { globals: true } };`,
    ...files,
  }).link('vitest');
  await project.node('node_modules/vitest/vitest.mjs', 'run');
  expect(project.json().unmatched).toEqual([]);
  return project
    .csv()
    .map(({ file, method, status, outcome_checks }) => `${file} ${method}: ${status} ${outcome_checks}`);
}

const GOOD = '() => { expect(Math.abs(-1)).toBe(1); }';
const BAD = '() => { expect(Math.abs(-1)).toBe(2); }';
const calls = (name: string) => `${name}('good', ${GOOD});\n${name}('bad', ${BAD});`;
const TABLE = `[{ name: 'good', run: ${GOOD} },\n{ name: 'bad', run: ${BAD} }]`;

const SHAPES: Record<string, [definitions: string, uses: string]> = {
  'three deep': [
    `const last = (body, title) => test('[x] ' + title, body);
     function middle(title, options, body) { last(body, title); }
     export const secure = (title, body) => middle(title, {}, body);`,
    calls('secure'),
  ],
  'the title on a suite, for each of a table': [
    `export function secure(ids, body) { for (const id of [ids].flat()) one(id, body); }
     function one(id, body) { describe.each(['a', 'b'])(\`\${id} [%s]\`, (way) => { const run = id === 'known' ? test.fails : test; run('holds', () => body(way)); }); }`,
    calls('secure'),
  ],
  'a factory that returns test': [
    'export const secure = (holds) => (holds ? test : test.skip);',
    `const when = secure(true);\n${calls('when')}`,
  ],
  'a factory that returns a wrapper': [
    'export function secure(role) { return (title, body) => test(`${role}: ${title}`, () => body(role)); }',
    `const asAdmin = secure('admin');\n${calls('asAdmin')}`,
  ],
  'a factory that returns an object': [
    'export const secure = () => ({ denies(title, body) { test(title, body); } });',
    `const { denies } = secure();\n${calls('denies')}`,
  ],
  'an object of wrappers': [
    'export const secure = { denies: (title, body) => it(title, body) };',
    calls('secure.denies'),
  ],
  'a table of scenarios': [
    'export function secure(all) { for (const each of all) test(each.name, each.run); }',
    `secure(${TABLE});`,
  ],
  'a named table, with forEach': [
    'export const secure = (all) => all.forEach(({ name, run }) => { it(`case ${name}`, async () => { await run(); }); });',
    `const table = ${TABLE};\nsecure(table);`,
  ],
  'a table through each': [
    "export const secure = (all) => test.each(all)('$name', ({ run }) => run());",
    `secure(${TABLE});`,
  ],
  'bodies by title': [
    'export function secure(all) { for (const [title, body] of Object.entries(all)) test(title, body); }',
    `secure({ good: ${GOOD},\nbad: ${BAD} });`,
  ],
};
const ROWS = ['a.test.js good: passed 1', 'a.test.js bad: failed 1'];

describe.each(Object.entries(SHAPES))('%s', (_, [definitions, uses]) => {
  it('gives its rows from the same file', async () => {
    expect(await run({ 'a.test.js': `${definitions}\n${uses}` })).toEqual(ROWS);
  });

  it('gives its rows through other files', async () => {
    const files = {
      'test/support/secure.js': definitions,
      'test/support/index.js': "export * from './secure.js';",
      'a.test.js': `import { secure } from './test/support/index.js';\n${uses}`,
    };
    expect(await run(files)).toEqual(ROWS);
  });
});

it('gives a row to each scenario of a loop', async () => {
  expect(
    await run({ 'a.test.js': `const all = ${TABLE};\nfor (const { name, run } of all) test(name, run);` }),
  ).toEqual(ROWS);
});

it('keeps one row, with its checks, for a loop whose functions are only input', async () => {
  const source = `for (const [name, change] of [['bare', (n) => n], ['doubled', (n) => 2 * n]])
    test(\`stays zero when \${name}\`, () => { expect([0].map((n) => change(n))).toEqual([0]); });`;
  const rows = await new Project({ 'a.test.js': source }).rows();
  expect(rows.map((row) => [row.line, row.check_strength])).toEqual([['2', 'outcome']]);
});

it('tells calls apart by a list of titles and by an option, and counts an expected failure as skipped', async () => {
  const files = {
    'test/one.js': `export function one(id, body, options) {
      describe(id, () => { (id === 'known' ? test.fails : test)(options?.title ?? 'holds', body); });
    }`,
    'test/covers.js': `import { one } from './one.js';
      export function covers(id, body, options) { const ids = Array.isArray(id) ? id : [id]; for (const each of ids) one(each, body, options); }`,
    'a.test.js': `import { covers } from './test/covers.js';
      covers(['a', 'b'], ${GOOD});
      covers('a', ${BAD}, { title: 'other' });
      covers('known', ${BAD});`,
  };
  expect(await run(files)).toEqual(['a.test.js a, b: passed 1', 'a.test.js a: failed 1', 'a.test.js known: skipped 1']);
});

it('keeps the own rows of a shared suite that is given an object with a function', async () => {
  const files = {
    'test/contract.js':
      "export function contract({ name, make }) { test('makes one', () => { expect(make()).toBe(1); }); }",
    'a.test.js': "import { contract } from './test/contract.js';\ncontract({ name: 'x', make: () => 1 });",
  };
  expect(await run(files)).toEqual(['test/contract.js makes one: passed 1']);
});
