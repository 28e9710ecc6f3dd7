/** The chains here are as `calls.ts` respells them. */
import { type Library, NOTHING } from '../../../model/library.ts';

/** What a suite has of testify's assertions, as a method of its own. */
const TESTIFY = [
  'Equal*',
  'NotEqual*',
  'Exactly*',
  'True*',
  'False*',
  'Nil*',
  'NotNil*',
  'Empty*',
  'NotEmpty*',
  'Zero*',
  'NotZero*',
  'Error*',
  'NoError*',
  'NotError*',
  'Contains*',
  'NotContains*',
  'Len',
  'Lenf',
  'Greater*',
  'Less*',
  'Positive*',
  'Regexp*',
  'NotRegexp*',
  'ElementsMatch*',
  'Subset*',
  'Same*',
  'NotSame*',
  'IsType*',
  'Implements*',
  'JSONEq*',
  'Panics*',
  'NotPanics*',
  'Within*',
  'InDelta*',
  'InEpsilon*',
  'Eventually*',
  'Never*',
  'Fail*',
  '*FileExists*',
];
const NO_ASSERTION = ['New', 'ObjectsAre*', 'AnError', 'Collect*', '*AssertionFunc', 'CallerInfo', 'TestingT'];
const GOMEGA = ['Expect', 'Ω', 'ExpectWithOffset', 'Eventually*', 'Consistently*'];

export const LIBRARIES: Library[] = [
  {
    name: 'testify/mock',
    isMocking: true,
    namesCallBy: 'text',
    effects: ['EXPECT'],
    expectsBy: ['On'],
    answers: ['Return'],
    stubbing: [{ call: ['On'], on: ['*'] }],
    interaction: [{ call: ['AssertCalled', 'AssertNotCalled', 'AssertNumberOfCalls', 'AssertExpectations*'] }],
    wildcard: [{ name: ['Anything', 'AnythingOfType'] }],
    never: [{ call: ['AssertNotCalled'] }],
  },
  {
    name: 'gomock',
    isMocking: true,
    namesCallBy: 'next',
    // An expected call that does not come fails the test. One that only gives an answer is set-up.
    interaction: [
      { call: ['EXPECT'], on: ['*'], before: ['Times', 'MinTimes'] },
      {
        call: ['EXPECT'],
        on: ['*'],
        next: ['*'],
        notBefore: ['Return', 'DoAndReturn', 'AnyTimes', 'MaxTimes', 'Maybe'],
      },
    ],
    implied: [{ call: ['EXPECT'], on: ['*'], notBefore: ['AnyTimes', 'MaxTimes', 'Maybe'] }],
    stubbing: [{ call: ['EXPECT'], on: ['*'] }],
    wildcard: [{ call: ['Any', 'AssignableToTypeOf'], on: ['gomock'] }],
  },
  { name: 'counterfeiter', recorded: [{ call: ['*CallCount', '*ArgsForCall', 'Invocations'], on: ['*'] }] },
  {
    name: 'testing',
    opaque: [{ call: ['RunSpecs*'] }, { call: ['Run'], on: ['suite'] }, { call: ['TestingT'] }],
    outcome: [{ call: ['*'], on: ['failUnless'] }],
    trivial: [{ call: ['NoError', 'NoErrorf', 'FatalError', 'NilError', 'NotPanics', 'NoErr'] }],
  },
  {
    name: 'testify',
    container: [{ call: ['EventuallyWithT*'] }],
    outcome: [
      { name: ['*'], except: NO_ASSERTION, on: ['assert', 'require'], next: [NOTHING] },
      { call: ['*'], on: ['Require', 'Assert'], next: [NOTHING] },
    ],
  },
  { name: 'testify', onlyWith: ['suite', 'Suite'], outcome: [{ call: TESTIFY, on: [NOTHING], next: [NOTHING] }] },
  {
    name: 'Gomega',
    unfinished: [{ call: GOMEGA, onlyBefore: ['With*', 'ProbeEvery', 'Within', 'Error'] }],
    outcome: [
      { call: GOMEGA, next: ['*'] },
      { call: ['Fail'], on: [NOTHING, 'ginkgo'] },
    ],
    trivial: [
      { call: ['Succeed'], notAfter: ['not'] },
      { call: ['HaveOccurred', 'Panic'], on: ['not'] },
    ],
  },
  { name: 'gocheck', outcome: [{ call: ['Assert', 'Check'], onType: ['C'] }] },
];
