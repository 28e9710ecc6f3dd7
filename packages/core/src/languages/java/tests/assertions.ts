import { type Library, NOTHING } from '../../../model/library.ts';

/** They only prepare an AssertJ check. */
const ASSERTJ_SETTINGS = [
  'as',
  'describedAs',
  'withFailMessage',
  'extracting',
  'filteredOn',
  'using*',
  'ignoring*',
  'comparing*',
];
const RESPONSE_PARTS = [
  'statusCode',
  'statusLine',
  'body',
  'header',
  'headers',
  'cookie',
  'cookies',
  'contentType',
  'spec',
  'time',
];
const EXCHANGE_PARTS = ['expectStatus', 'expectHeader', 'expectCookie', 'expectBody', 'expectBodyList', 'expectAll'];

export const ASSERTIONS: Library[] = [
  {
    name: 'AssertJ',
    container: [{ call: ['assertSoftly'] }, { call: ['assertAll'], takes: ['nothing'], on: ['*'], next: [NOTHING] }],
    unfinished: [
      {
        call: ['assertThat', 'assertThatCode', 'assertThatExceptionOfType', 'assertThat*Exception'],
        takes: ['nothing', 'function', 'value'],
        onlyBefore: ASSERTJ_SETTINGS,
      },
    ],
    outcome: [
      { call: ['assertThat*', 'assertWith', 'thenThrownBy', 'thenCode', 'thenExceptionOfType'], next: ['*'] },
      { call: ['assertThatThrownBy', 'failBecauseExceptionWasNotThrown', 'shouldHaveThrown'] },
      {
        call: ['then'],
        takes: ['value'],
        on: [NOTHING, 'BDDAssertions', 'softly'],
        next: ['is*', 'has*', 'contains*', 'does*', 'extracting', 'as*'],
      },
    ],
  },
  {
    name: 'Truth',
    unfinished: [{ call: ['that'], on: ['assertWithMessage', 'assertAbout'], next: [NOTHING] }],
    outcome: [
      { call: ['assertWithMessage', 'assertAbout', 'assert_'], next: ['*'] },
      { call: ['*'], onType: ['Expect'] },
    ],
  },
  {
    name: 'Hamcrest',
    outcome: [{ call: ['assertThat', 'checkThat'], takes: ['function', 'value', 'values'], next: [NOTHING] }],
  },
  {
    name: 'JUnit',
    container: [{ call: ['assertAll'], takes: ['function', 'value', 'values'] }],
    outcome: [
      { call: ['assertTrue', 'assertFalse', 'assertNull', 'assertNotNull', 'assertSame', 'assertNotSame'] },
      { call: ['assertEquals*', 'assertNotEquals*', 'assertArrayEquals', 'assertIterableEquals', 'assertLinesMatch'] },
      { call: ['assertThrows', 'assertThrowsExactly', 'assertDoesNotThrow', 'assertTimeout*', 'assertInstanceOf'] },
      { call: ['fail', 'expectThrows'], on: [NOTHING, '*Assert*', 'TestCase', 'Fail'] },
      {
        call: ['expect', 'expectMessage', 'expectCause'],
        on: ['thrown', 'expected*', 'exception*'],
        onType: ['ExpectedException'],
      },
    ],
  },
  {
    name: 'AssertJ',
    // Soft assertions only gather their failures. TestNG's do the same.
    onlyWith: ['new SoftAssert'],
    notWith: ['assertAll', 'SoftAssertionsExtension'],
    unfinished: [{ call: ['assert*', 'then'], onType: ['SoftAssertions', 'SoftAssert'] }],
  },
  {
    name: 'Selenide',
    onlyWith: ['selenide'],
    outcome: [
      {
        call: ['should', 'shouldNot', 'shouldBe', 'shouldNotBe', 'shouldHave', 'shouldNotHave'],
        on: ['*'],
        takes: ['value', 'values'],
      },
    ],
  },
  {
    name: 'Vert.x',
    onlyWith: ['vertx'],
    container: [
      {
        call: ['verify', 'succeeding', 'failing', 'asyncAssertSuccess', 'asyncAssertFailure'],
        on: ['*'],
        takes: ['function'],
      },
    ],
    outcome: [
      {
        call: ['succeedingThenComplete', 'failingThenComplete', 'asyncAssertSuccess', 'asyncAssertFailure'],
        on: ['*'],
      },
      { call: ['assertComplete', 'assertFailure'], on: ['*'] },
      { call: ['failNow', 'fail'], takes: ['nothing', 'value'], onType: ['VertxTestContext', 'TestContext'] },
    ],
  },
  {
    name: 'Java',
    detaches: [
      { call: ['Thread'], next: ['start'] },
      { call: ['runAsync', 'supplyAsync'], on: ['CompletableFuture'], onlyBefore: ['then*'] },
      { call: ['submit'], on: ['executor*', '*Executor*', '*ool'], next: [NOTHING] },
    ],
    catches: [{ call: ['assertThrows', 'expectThrows', 'assertThatThrownBy', 'assertThatExceptionOfType'] }],
    answers: ['thenReturn', 'willReturn', 'doReturn', 'andReturn'],
  },
  { name: 'ArchUnit', onlyWith: ['archunit'], outcome: [{ call: ['check'], on: ['*'], takes: ['value'] }] },
  { name: 'MockMvc', outcome: [{ call: ['andExpect', 'andExpectAll'], on: ['*'] }] },
  {
    name: 'WebTestClient',
    outcome: [
      { call: EXCHANGE_PARTS, on: ['*'], next: ['*'], notNext: ['returnResult'] },
      { call: EXCHANGE_PARTS, on: ['*'], takes: ['function'] },
    ],
  },
  {
    name: 'REST Assured',
    outcome: [
      { call: ['then', 'expect'], takes: ['nothing'], on: ['*'], before: RESPONSE_PARTS, notNext: ['extract'] },
      { call: RESPONSE_PARTS, takes: ['value', 'values'], onType: ['ValidatableResponse'] },
    ],
  },
  {
    name: 'StepVerifier',
    unfinished: [
      {
        call: ['create', 'withVirtualTime'],
        takes: ['value', 'values'],
        on: ['StepVerifier'],
        onlyBefore: ['expect*', 'assert*', 'consume*', 'then*'],
      },
    ],
    outcome: [
      { call: ['create', 'withVirtualTime'], takes: ['function', 'value', 'values'], on: ['StepVerifier'] },
      { call: ['verifyComplete', 'verifyError*', 'verifyTimeout', 'verifyThenAssertThat'], on: ['*'] },
      { call: ['expectComplete', 'expectError*', 'expectNext*'], on: ['*'], before: ['verify'] },
    ],
  },
  {
    name: 'Awaitility',
    container: [{ call: ['untilAsserted'], on: ['*'] }],
    outcome: [
      {
        call: ['until', 'untilTrue', 'untilFalse', 'untilAtomic'],
        after: ['await', 'Awaitility', 'waitAtMost', 'with'],
      },
    ],
  },
  { name: 'EqualsVerifier', outcome: [{ name: ['EqualsVerifier', 'ToStringVerifier'], before: ['verify'] }] },
  { name: 'ApprovalTests', outcome: [{ call: ['verify*'], on: ['Approvals'] }] },
  { name: 'JSONassert', outcome: [{ call: ['*'], on: ['JSONAssert'] }] },
];

export const FAILURES = /^(?:Throwable|(?:Assertion(?:Failed)?)?Error)$/;
