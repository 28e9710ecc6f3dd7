import { expect, it } from 'vitest';
import { byMethod, Project } from '../support/project.ts';

const methods = async (source: string, others = {}) =>
  (await new Project({ 'a.test.tsx': source, ...others }).rows()).map(({ method }) => method);

it('names a test by its file and titles, and keeps the text of a computed title', async () => {
  const rows = await new Project({
    'src/auth/login.test.js':
      "describe('outer', () => { describe.each([1])('row %i', () => { for (const n of [1, 2]) it(`case ${n}`, () => {}); }); });",
  }).rows();
  expect(rows).toMatchObject([{ fqcn: 'src.auth.login', method: 'outer > row %i > `case ${n}`' }]);
});

it('takes any chain of modifiers', async () => {
  const rows = await new Project({
    'a.spec.ts': `it.concurrent.each([1])('table', () => {});
      test.each\`a | b\`('tagged', () => {});
      test.skipIf(isCi)('conditional', () => {});
      it.skip.failing('skipped', () => {});
      xdescribe('off', () => { it('inside', () => {}); });
      test.todo('later');
      test('option', { skip: true }, () => {});`,
  }).rows();
  expect(byMethod(rows, 'status')).toEqual({
    table: 'unknown',
    tagged: 'unknown',
    conditional: 'unknown',
    skipped: 'skipped',
    'off > inside': 'skipped',
    later: 'todo',
    option: 'skipped',
  });
});

it('follows renamed imports, extend, choices and wrappers', async () => {
  const source = `import { it as check, test as base } from 'vitest';
    import { withDb, notATest } from './helpers';
    const extended = base.extend({});
    const maybe = process.env.X ? check : check.skip;
    function test(name, body) { check(name, body, 5000); }
    check('renamed', () => <b />);
    extended('extended', () => {});
    maybe('chosen', () => {});
    withDb('wrapped', () => {});
    notATest('no', () => {});
    test('own', () => {});`;
  const helpers =
    "import { it } from 'vitest'; export const withDb = (name, body) => it(name, body); export const notATest = (name, body) => body();";
  expect(await methods(source, { 'helpers.ts': helpers })).toEqual(['renamed', 'extended', 'chosen', 'wrapped', 'own']);
});

it('is not misled by look-alikes', async () => {
  const source = `import { test } from '@playwright/test';
    test.describe('suite', () => {
      test.beforeEach(() => {});
      test('real', async () => { test.skip(isSlow, 'slow'); await test.step('step', () => {}); /x/.test('x'); });
    });
    function run(it) { it(1); }`;
  expect(await methods(source)).toEqual(['suite > real']);
});

it("finds node:test's subtests", async () => {
  expect(
    await methods("import test from 'node:test'; test('outer', async (t) => { await t.test('inner', () => {}); });"),
  ).toEqual(['outer', 'outer > inner']);
});

it('takes tags from options, titles and docblocks', async () => {
  const rows = await new Project({
    'a.test.js':
      "/** @group unit */\nimport 'x';\ndescribe('a @slow', () => { it('mails a@b.c of @scope/name', { tags: ['@fast'] }, () => {}); });",
  }).rows();
  expect(rows[0].tags).toBe('fast;slow;unit');
});

it('reads only test files', async () => {
  const test = "it('a', () => {});";
  const files = ['a.test.mjs', 'b-test.js', 'c.e2e-spec.ts', 'src/__tests__/d.jsx', 'test/e.cjs'];
  const rows = await new Project(Object.fromEntries([...files, 'src/main.js'].map((file) => [file, test]))).rows();
  expect(rows.map(({ file }) => file)).toEqual(files);
});

it('takes for a test what a package wraps, if it has a title and checks', async () => {
  const rows = await new Project({
    'a.test.js': `import { scenario, group, Then } from '@acme/kit';
      scenario('denies', () => { expect(f()).toBe(1); }); scenario('set-up only', () => { f(); });
      group('outer', () => { it('inner', () => { expect(f()).toBe(1); }); }); Then('a step', () => { expect(f()).toBe(1); });`,
  }).rows();
  expect(rows.map(({ method }) => method)).toEqual(['denies', 'inner']);
});
