import { type CallWords, type Library, NOTHING } from '../../../model/library.ts';

const MOCKITO = [NOTHING, '*Mockito'];
const EASYMOCK = [NOTHING, 'EasyMock', 'PowerMock'];
const ANSWERS = ['doReturn', 'doThrow', 'doAnswer', 'doNothing', 'doCallRealMethod', 'will*'];

export const MOCKS: Library[] = [
  {
    name: 'Mockito',
    isMocking: true,
    stubbing: [
      {
        call: ['when', 'given'],
        on: [...MOCKITO, 'lenient'],
        before: ['thenReturn', 'thenThrow', 'thenAnswer', 'thenCall*', 'will*'],
      },
      { call: ['then'], takes: ['function'], on: ['when'] },
      { call: ANSWERS, on: [...MOCKITO, 'lenient'], before: ['when', 'given', ...ANSWERS] },
      { call: ['argThat', 'assertArg'], takes: ['function'], next: [NOTHING] },
    ],
    unfinished: [
      { call: ['verify'], on: ['Mockito'], takes: ['value', 'values'], next: [NOTHING] },
      { call: ['verify'], onType: ['InOrder'], takes: ['value', 'values'], next: [NOTHING] },
      { call: ['should'], on: ['then'], next: [NOTHING] },
    ],
    interaction: [
      {
        call: ['verify'],
        takes: ['value', 'values'],
        on: [...MOCKITO, '*order*', '*Order*'],
        onType: ['InOrder'],
        next: ['*'],
      },
      { call: ['verifyNoInteractions', 'verifyNoMoreInteractions', 'verifyZeroInteractions'] },
      { call: ['verifyStatic', 'verifyPrivate', 'verifyNew'] },
      { call: ['then'], takes: ['value'], next: ['should*'] },
      { call: ['verify'], onType: ['MockedStatic'] },
      { call: ['verify'], takes: ['function'], on: ['*'], next: [NOTHING] },
    ],
    recorded: [
      { onType: ['ArgumentCaptor'] },
      { call: ['getValue', 'getAllValues'], on: ['*captor*', '*Captor*'] },
      { call: ['getArgument', 'getArguments'], on: ['*'] },
      { call: ['mockingDetails'] },
    ],
    wildcard: [{ call: ['any*', 'isA', 'nullable', 'notNull', 'isNotNull', 'capture'] }],
    fillsReceiver: [{ call: ['capture'], on: ['*'] }],
    never: [{ call: ['verifyNoInteractions', 'verifyZeroInteractions', 'shouldHaveNoInteractions', 'never'] }],
  },
  {
    name: 'Mockito',
    isMocking: true,
    onlyWith: ['mockito'],
    // In those two, a bare `verify(x)` is a whole check.
    notWith: ['easymock', 'wiremock'],
    unfinished: [{ call: ['verify'], on: [NOTHING], takes: ['value', 'values'], next: [NOTHING] }],
  },
  {
    name: 'EasyMock',
    onlyWith: ['easymock'],
    effects: ['expectLastCall'],
    stubbing: [{ call: ['expect', 'expectLastCall', 'expectNew', 'expectPrivate'], on: EASYMOCK }],
    interaction: [
      {
        call: ['verify', 'verifyAll', 'verifyUnexpectedCalls', 'verifyRecording'],
        on: [...EASYMOCK, '*control', '*Control'],
        onType: ['IMocksControl', 'EasyMockSupport'],
        next: [NOTHING],
      },
    ],
    recorded: [{ onType: ['Capture'] }, { call: ['getCurrentArgument', 'getCurrentArguments'] }],
  },
  {
    name: 'WireMock',
    onlyWith: ['wiremock'],
    stubbing: [{ call: ['stubFor', 'givenThat'] }],
    interaction: [
      {
        call: ['verify', 'verifyThat'],
        takes: ['value', 'values'],
        on: [NOTHING, '*mock*', '*Mock*', '*server*', '*Server*', '*wm*'],
        onType: ['WireMock*'],
        next: [NOTHING],
      },
    ],
    recorded: [{ call: ['getAllServeEvents', 'findRequestsMatching'] }, { call: ['findAll'], on: [NOTHING] }],
  },
  // The request that it took went over the wire, so a check on that is an outcome.
  { name: 'MockWebServer', recorded: [{ call: ['getRequestCount'], on: ['*'] }] },
  {
    name: 'MockRestServiceServer',
    stubbing: [{ call: ['andRespond'] }],
    interaction: [
      { call: ['verify'], onType: ['MockRestServiceServer', 'MockServerClient'] },
      { call: ['verify'], takes: ['nothing'], on: ['*server', '*Server'], next: [NOTHING] },
    ],
  },
  {
    name: 'JMockit',
    onlyWith: ['mockit.'],
    interaction: [
      {
        call: ['Verifications', 'VerificationsInOrder', 'FullVerifications', 'FullVerificationsInOrder'],
        on: [NOTHING],
      },
    ],
    implied: [{ call: ['Expectations', 'StrictExpectations'], on: [NOTHING] }],
    wildcard: [{ read: ['any*'], on: [NOTHING] }, { call: ['withAny', 'withNotNull', 'withInstanceOf'] }],
  },
  { name: 'jMock', onlyWith: ['jmock'], interaction: [{ call: ['assertIsSatisfied', 'checking'], on: ['*'] }] },
  {
    name: 'PublisherProbe',
    interaction: [{ call: ['assertWas*Subscribed', 'assertWas*Requested', 'assertWas*Cancelled'] }],
  },
];

export const PLATFORM_CLASS =
  /^(?:Date\w*|Time\w*|String|Math|List|Map|Set|Arrays|Collections|Optional|Instant|Duration|Mono|Flux|Stream|Objects?|System|Mockito|UUID|Integer|Long|Thread|Files?|Paths?)$/;

export const CALL_WORDS: CallWords = {
  aboutCalls: /^(?:getValue|getAllValues|captured)$/,
  captures: /^get(?:All)?Value/,
};
