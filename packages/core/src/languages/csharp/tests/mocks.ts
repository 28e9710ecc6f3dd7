import { type Library, NOTHING } from '../../../model/library.ts';

const RECEIVED = ['Received', 'ReceivedWithAnyArgs', 'DidNotReceive', 'DidNotReceiveWithAnyArgs'];

export const MOCKS: Library[] = [
  {
    name: 'Moq',
    effects: ['Is'],
    stubbing: [
      {
        call: ['Setup', 'SetupGet', 'SetupSet', 'SetupSequence', 'SetupProperty', 'SetupAdd', 'SetupRemove'],
        takes: ['function', 'value', 'values'],
        on: ['*'],
      },
      { call: ['Callback'], on: ['*'] },
    ],
    interaction: [
      {
        call: ['Verify', 'VerifyGet', 'VerifySet', 'VerifyAdd', 'VerifyRemove'],
        takes: ['function'],
        on: ['*'],
        next: [NOTHING],
      },
      { call: ['VerifyLog*'], on: ['*'] },
      { call: ['VerifyAll', 'VerifyNoOtherCalls'], takes: ['nothing'], on: ['*'], next: [NOTHING] },
      { call: ['Verify', 'VerifyAll'], onType: ['Mock*'], notAfter: ['Object'], next: [NOTHING] },
      { call: ['Verify', 'VerifyAll'], after: ['*mock*', '*Mock*'], notAfter: ['Object'], next: [NOTHING] },
      { call: ['Verify*'], after: ['Protected'] },
    ],
    recorded: [{ name: ['Invocations'], on: ['*'] }],
    wildcard: [{ call: ['IsAny', 'IsNotNull'], on: ['It'] }],
    fillsArgument: [{ call: ['In'], on: ['Capture'] }],
  },
  {
    name: 'NSubstitute',
    isMocking: true,
    stubbing: [
      {
        call: [
          'Returns',
          'ReturnsAsync',
          'ReturnsNull',
          'Returns*ForAnyArgs',
          'Throws',
          'ThrowsAsync',
          'Throws*ForAnyArgs',
        ],
        on: ['*'],
        notAfter: ['*Assert', 'Should'],
      },
      { call: ['When', 'WhenForAnyArgs'], takes: ['function'], on: ['*'], next: ['*'] },
      { call: ['Do'], on: ['Arg'] },
      { call: ['Is'], takes: ['function'], on: ['Arg', 'It'] },
      { call: ['AndDoes'] },
    ],
    unfinished: [{ call: RECEIVED, on: ['*'], next: [NOTHING] }],
    interaction: [
      { call: RECEIVED, on: ['*'] },
      { call: ['InOrder'], on: ['Received'] },
    ],
    recorded: [{ call: ['ReceivedCalls'] }],
    wildcard: [{ call: ['Any'], on: ['Arg'] }],
    never: [{ call: ['DidNotReceive*'] }],
  },
  {
    name: 'FakeItEasy',
    stubbing: [{ call: ['CallTo*'], on: ['A'] }],
    interaction: [{ call: ['MustHaveHappened*', 'MustNotHaveHappened'] }],
    recorded: [{ call: ['GetCalls'], on: ['Fake'] }, { onType: ['Captured'] }],
    wildcard: [{ read: ['Ignored', '_'], on: ['A'] }],
    never: [{ call: ['MustNotHaveHappened'] }],
  },
  {
    name: 'Rhino Mocks',
    interaction: [{ call: ['AssertWasCalled', 'AssertWasNotCalled', 'VerifyAllExpectations'] }],
    never: [{ call: ['AssertWasNotCalled'] }],
  },
  {
    name: 'MockHttp',
    interaction: [{ call: ['VerifyNoOutstandingExpectation', 'VerifyNoOutstandingRequest'] }],
    recorded: [{ call: ['GetMatchCount'] }],
  },
];
