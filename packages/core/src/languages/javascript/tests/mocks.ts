import { type Library, NOTHING } from '../../../model/library.ts';

const SINON_CALLED = [
  'called',
  'calledOnce*',
  'calledTwice',
  'calledThrice',
  'calledWith*',
  'calledBefore',
  'calledAfter',
  'calledOn',
  'calledImmediately*',
];
const SINON_CHECKS = [...SINON_CALLED, 'notCalled', 'callCount', 'alwaysCalled*', 'neverCalled*'];

export const MOCKS: Library[] = [
  {
    name: 'expect',
    stubbing: [
      { call: ['fn', 'method'], on: ['jest', 'vi', 'mock'] },
      { call: ['mockImplementation', 'mockImplementationOnce'] },
      { call: ['callFake'], on: ['and'] },
    ],
    interaction: [
      {
        name: ['expect'],
        before: [
          'toHaveBeen*Called*',
          'toBeCalled*',
          'lastCalledWith',
          'nthCalledWith',
          'toHaveReceived*Command*',
          'toHave*Returned*',
          'toHave*Resolved*',
          'toReturn*',
          'lastReturnedWith',
          'nthReturnedWith',
        ],
      },
    ],
    recorded: [
      {
        name: ['calls', 'lastCall', 'results', 'instances', 'contexts', 'invocationCallOrder', 'callCount'],
        on: ['mock'],
        after: ['*'],
      },
      { call: ['count', 'argsFor', 'allArgs', 'all', 'mostRecent', 'first', 'any'], on: ['calls'] },
    ],
    wildcard: [{ call: ['any', 'anything'], on: ['expect', 'jasmine'] }],
    never: [{ name: ['to*Called*', 'called*'], after: ['not'] }],
  },
  {
    name: 'Sinon',
    stubbing: [{ call: ['callsFake'] }, { call: ['spy', 'stub', 'fake', 'match'], on: ['sinon', 'sandbox'] }],
    interaction: [
      { call: [...SINON_CHECKS, 'callOrder', 'threw', 'alwaysThrew'], on: ['assert'] },
      { name: ['expect', 'should'], before: SINON_CHECKS },
      {
        call: ['verify', 'verifyAndRestore'],
        takes: ['nothing'],
        on: ['*mock*', '*Mock*', 'sinon', 'sandbox'],
        next: [NOTHING],
      },
    ],
    recorded: [
      { name: [...SINON_CHECKS, 'firstCall', 'secondCall', 'thirdCall', 'lastCall'], on: ['*'] },
      { call: ['getCall', 'getCalls'], on: ['*'] },
      { name: ['args'], on: ['*spy*', '*Spy*', '*stub*', '*Stub*'] },
    ],
    wildcard: [{ read: ['any', 'defined', 'func', 'object', 'string', 'number'], on: ['match'] }],
    never: [{ name: ['notCalled', 'neverCalled*'] }],
  },
  {
    name: 'Sinon',
    onlyWith: ['.expects('],
    interaction: [{ call: ['verify'], takes: ['nothing'], on: ['*'], next: [NOTHING] }],
  },
  { name: 'testdouble', interaction: [{ call: ['verify'], on: ['td'] }] },
  {
    name: 'ts-mockito',
    interaction: [
      { call: ['verify'], on: [NOTHING], next: ['once', 'twice', 'never', 'called*', 'times', 'atLeast', 'atMost'] },
    ],
    never: [{ call: ['never'], on: ['verify'] }],
  },
  {
    name: 'nock',
    onlyWith: ['nock'],
    interaction: [
      {
        call: ['done'],
        takes: ['nothing'],
        on: ['*scope*', '*Scope*', '*nock*', '*Nock*', '*mock*', '*Mock*'],
        next: [NOTHING],
      },
    ],
    recorded: [{ call: ['isDone', 'pendingMocks'], takes: ['nothing'], on: ['*'] }],
  },
  { name: 'axios-mock-adapter', recorded: [{ name: ['history'], on: ['*mock*', '*Mock*'], next: ['*'] }] },
  {
    name: 'Angular',
    onlyWith: ['HttpTestingController'],
    interaction: [
      { call: ['expectOne', 'expectNone'], on: ['*'] },
      { call: ['verify'], takes: ['nothing'], on: ['*'] },
    ],
    never: [{ call: ['expectNone'] }],
  },
];
