/** A file that Jest and Vitest both run, with one retry, and the statuses that it must give. */
export const CASES = `
it('passes', () => {});
it('fails', () => { expect(1).toBe(2); });
let attempts = 0;
it('retried', () => { expect(++attempts).toBe(2); });
it.skip('skipped', () => {});
it.todo('todo');
it.each([1, 2])('row %i', (n) => { expect(n).toBe(1); });
it.each\`
  n
  \${1}
\`('table $n', () => {});
for (const n of [1, 2]) it(\`loop \${n}\`, () => {});
const [good, bad] = ['computed one', 'computed two'];
it(good, () => {});
it(bad, () => { throw new Error(); });
it('twin', () => {});
it('twin', () => { throw new Error(); });
describe.each(['x', 'y'])('suite %s', (name) => { it('inner', () => { expect(name).toBeDefined(); }); });
function shared() { it('shared', () => {}); }
describe('caller', () => { shared(); });
describe('broken', () => { beforeAll(() => { throw new Error(); }); it('victim', () => {}); });
`;

export const STATUSES = [
  'passes: passed',
  'fails: failed',
  'retried: flaky',
  'skipped: skipped',
  'todo: todo',
  'row %i: failed',
  'table $n: passed',
  '`loop ${n}`: passed',
  'good: passed',
  'bad: failed',
  'twin: passed',
  'twin: failed',
  'suite %s > inner: passed',
  'shared: passed',
  'broken > victim: failed',
];

export const shardedSuite = () =>
  Object.fromEntries(
    [1, 2, 3, 4, 5].map((n) => [
      `part${n}.test.js`,
      `it('rejects wrong password ${n}', () => { expect(${n} % 2).toBe(1); }); it.skip('off', () => {}); it.each([1, 2])('row %i', () => {});`,
    ]),
  );

/** Tests that run only because a test file imports them, each from two files. */
export function sharedSuites(isModule: boolean) {
  const [head, offer] = isModule
    ? ["import { contract } from './contract.js'; import './common.js';", 'export const contract =']
    : ["const { contract } = require('./contract.js'); require('./common.js');", 'exports.contract ='];
  const user = (name: string) => `${head}\ndescribe('${name}', () => { contract({ isGood: ${name === 'good'} }); });`;
  return {
    'contract.js': `${offer} ({ isGood }) => {\n  describe('contract', () => {\n    it('holds', () => { expect(isGood).toBe(true); });\n  });\n};`,
    'common.js': "it('common', () => {});",
    'good.test.js': user('good'),
    'bad.test.js': user('bad'),
  };
}
