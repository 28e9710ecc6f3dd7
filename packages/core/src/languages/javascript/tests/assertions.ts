import { type Library, NOTHING } from '../../../model/library.ts';

const EXPECT = ['expect', 'expectAsync', 'expectTypeOf'];
const EQUALS = ['equal', 'notEqual', 'deepEqual', 'strictEqual', 'notDeepEqual', 'notStrictEqual', 'deepStrictEqual'];
const TAP = [
  'ok',
  'notOk',
  'is',
  'not',
  'true',
  'false',
  'truthy',
  'falsy',
  'fail',
  'error',
  'ifError',
  'same',
  'notSame',
  'strictSame',
  'match*',
  'has*',
  'type',
  'snapshot',
  'like',
  'regex',
  'equal',
  'equals',
  '*Equal',
  '*Equals',
  'throws*',
  'rejects',
  'resolves',
  'doesNotThrow',
  'notThrows*',
];
const QUERIES = ['Text', 'Role', 'LabelText', 'TestId', 'Title', 'PlaceholderText', 'AltText', 'DisplayValue'];
/** They only join a check's words. */
const CONNECTIVES = ['not', 'resolves', 'rejects', 'to', 'be', 'have', 'been', 'deep'];

/** Chai's other matchers check when they are read. */
const CHAI_METHODS = [
  'equal',
  'equals',
  'eq',
  'eql',
  'eqls',
  'throw',
  'throws',
  'include',
  'includes',
  'contain',
  'contains',
  'match',
  'matches',
  'a',
  'an',
  'above',
  'below',
  'least',
  'most',
  'within',
  'closeTo',
  'instanceof',
  'instanceOf',
  'property',
  'keys',
  'members',
  'length',
  'lengthOf',
  'oneOf',
  'satisfy',
  'string',
  'status',
  'rejectedWith',
  'calledWith*',
  'calledOnceWith*',
  'callCount',
];

export const ASSERTIONS: Library[] = [
  {
    name: 'expect',
    container: [
      { call: ['expect'], takes: ['function'], next: ['toPass'] },
      { call: ['waitFor', 'waitUntil'], on: ['vi'] },
    ],
    unfinished: [
      { call: ['expect'], on: [NOTHING], onlyBefore: CONNECTIVES },
      { call: ['soft'], on: ['expect'], onlyBefore: CONNECTIVES },
      {
        read: ['toBe*', 'toHave*', 'toEqual', 'toStrictEqual', 'toThrow*', 'toMatch*', 'toContain*', 'toSatisfy'],
        after: ['expect'],
        next: [NOTHING],
      },
    ],
    outcome: [
      { call: EXPECT, next: ['*'] },
      { call: ['soft', 'poll', 'element'], on: EXPECT, next: ['*'] },
      { call: ['fail', 'unreachable'], on: ['expect'] },
      { call: ['assertType', 'expectType', 'expectError', 'expectAssignable', 'fail'], on: [NOTHING] },
      { name: ['fail'], on: ['done'] },
    ],
  },
  {
    name: 'Chai',
    unfinished: [
      { read: CHAI_METHODS, after: ['expect', 'should'], next: [NOTHING] },
      { read: ['should'], on: ['*'], onlyBefore: CONNECTIVES },
    ],
    outcome: [
      { read: ['should'], next: ['*'] },
      { call: ['should'], on: [NOTHING], next: ['*'] },
    ],
  },
  {
    name: 'assert',
    statement: [{ call: ['ok', ...EQUALS], on: [NOTHING], takes: ['value', 'values'], next: [NOTHING] }],
    outcome: [
      { call: ['assert', 'strict'], on: [NOTHING, 'chai'] },
      { call: ['*'], on: ['assert', 'strict'], notAfter: ['console'] },
      { call: TAP, on: ['t', 'tt', 'tap', 'st'] },
    ],
  },
  {
    name: 'supertest',
    lazy: [{ call: ['expect'], after: ['get', 'post', 'put', 'patch', 'delete', 'del', 'head'], next: [NOTHING] }],
    outcome: [
      {
        call: ['expect', 'expectStatus', 'expectJson*', 'expectHeader*', 'expectBody*'],
        takes: ['function', 'value', 'values'],
        on: ['*'],
      },
    ],
  },
  {
    name: 'JavaScript',
    catches: [{ call: ['toThrow', 'toThrowError', 'throw', 'throws'] }, { call: ['rejects'], on: ['assert'] }],
    answers: ['mockReturnValue', 'mockResolvedValue', 'returns', 'thenReturn'],
    detaches: [{ call: ['setTimeout', 'setInterval', 'setImmediate'], on: [NOTHING, 'window', 'global*'] }],
  },
  // Cypress and Protractor queue such a call, and wait for it themselves.
  {
    name: 'JavaScript',
    notWith: ['cy.', 'ypress', 'protractor', 'Protractor', 'browser.'],
    detaches: [{ call: ['then'], on: ['*'], onlyBefore: ['then', 'catch', 'finally'] }],
  },
  { name: 'Cypress', outcome: [{ name: ['cy'], on: [NOTHING], before: ['should', 'contains'] }] },
  {
    name: 'Testing Library',
    onlyWith: ['testing-library', 'screen.', 'waitFor('],
    container: [{ call: ['waitFor', 'waitForElementToBeRemoved'], on: [NOTHING] }],
  },
  {
    name: 'Testing Library',
    // These throw when nothing matches. Playwright's, of the same names, are lazy.
    notWith: ['@playwright/'],
    statement: [
      {
        call: QUERIES.flatMap((by) => ['get', 'getAll', 'find', 'findAll'].map((verb) => `${verb}By${by}`)),
        takes: ['value', 'values'],
        next: [NOTHING],
      },
    ],
  },
];
