/** What Kotlin has beside Java's libraries. An infix call `a shouldBe b` reads as `a.shouldBe(b)`. */
import { type Library, NOTHING } from '../../../model/library.ts';

const MATCHERS = [
  'shouldBe*',
  'shouldNot',
  'shouldNotBe*',
  'shouldHave*',
  'shouldNotHave*',
  'shouldContain*',
  'shouldNotContain*',
  'shouldStartWith',
  'shouldEndWith',
  'shouldMatch*',
  'shouldEqual*',
  'shouldInclude',
  'should',
  'should *',
];
const THROWS = ['shouldThrow*', 'shouldNotThrow*', 'shouldFail*', 'shouldTimeout', 'shouldCompleteWithin'];

export const LIBRARIES: Library[] = [
  {
    name: 'MockK',
    isMocking: true,
    onlyWith: ['mockk'],
    stubbing: [
      { call: ['every', 'coEvery', 'justRun', 'coJustRun', 'coJustAwait'], takes: ['function'], on: [NOTHING] },
      { call: ['withArg', 'withNullableArg', 'coWithArg', 'match', 'coMatch'], takes: ['function'], on: [NOTHING] },
    ],
    interaction: [
      {
        call: ['verify', 'verifyAll', 'verifyOrder', 'verifySequence', 'verifyCount', 'coVerify*'],
        takes: ['function'],
        on: [NOTHING, 'mockk'],
      },
      { call: ['confirmVerified'] },
    ],
    recorded: [{ read: ['captured', 'isCaptured'], on: ['*'] }, { onType: ['CapturingSlot'] }],
    fillsArgument: [{ call: ['capture', 'captureNullable'], on: [NOTHING] }],
    wildcard: [{ call: ['ofType', 'allAny', 'captureNullable'] }],
  },
  {
    name: 'Mockito',
    isMocking: true,
    onlyWith: ['mockito'],
    stubbing: [
      { call: ['whenever', 'wheneverBlocking', 'on', 'onBlocking', 'onGeneric'], on: [NOTHING] },
      { call: ['check', 'argWhere', 'argForWhich'], takes: ['function'], on: [NOTHING] },
    ],
    interaction: [{ call: ['verifyBlocking'] }],
    recorded: [
      { read: ['firstValue', 'secondValue', 'thirdValue', 'lastValue', 'singleValue', 'allValues'] },
      { read: ['value'], on: ['*captor*', '*Captor*'] },
      { onType: ['KArgumentCaptor'] },
    ],
  },
  {
    name: 'Kotest',
    container: [{ call: ['assertSoftly'], takes: ['function', 'values'] }],
    outcome: [{ call: MATCHERS, on: ['*'] }, { call: THROWS }, { call: ['forNone'], on: ['*'] }],
    // A project's own matchers are named so too, and so is `policy.shouldRetry()`, whose value is used.
    statement: [{ call: ['should*'], on: ['*'], next: [NOTHING] }],
    trivial: [{ call: ['shouldNotThrow*'], next: [NOTHING] }],
  },
  {
    name: 'Strikt',
    onlyWith: ['strikt'],
    container: [
      { call: ['expect'], takes: ['function'], on: [NOTHING] },
      { call: ['expectThat', 'that'], takes: ['values'], on: [NOTHING], next: [NOTHING] },
    ],
    unfinished: [{ call: ['expectThat', 'expectCatching'], on: [NOTHING], onlyBefore: ['describedAs', 'get'] }],
    outcome: [
      { call: ['expectThat', 'expectCatching', 'that'], on: [NOTHING], next: ['*'] },
      { call: ['expectThrows', 'expectDoesNotThrow'] },
    ],
  },
  // Projects give AssertJ an extension property: `value.assert.isEqualTo(1)`.
  { name: 'AssertJ', outcome: [{ read: ['assert'], on: ['*'], next: ['*'] }] },
  // In an extension function the receiver goes without saying.
  { name: 'MockMvc', outcome: [{ call: ['andExpect', 'andExpectAll'], on: [NOTHING] }] },
  {
    name: 'Hamkrest',
    onlyWith: ['hamkrest'],
    outcome: [
      { call: ['assertThat'], takes: ['function', 'values'], next: [NOTHING] },
      { call: ['that'], on: ['assert'] },
      { call: ['shouldMatch'] },
    ],
  },
  {
    name: 'kotlin.test',
    outcome: [
      { call: ['assertIs', 'assertIsNot', 'assertFails', 'assertFailsWith', 'assertContains', 'assertContentEquals'] },
      { call: ['assertFailure'], on: [NOTHING] },
      { call: ['expect'], takes: ['values'], on: [NOTHING], next: [NOTHING] },
    ],
  },
  {
    name: 'Kotlin',
    detaches: [
      { call: ['thread'], on: [NOTHING] },
      { call: ['launch', 'async'], on: ['GlobalScope'], notBefore: ['await'] },
    ],
    catches: [
      { call: ['shouldThrow', 'shouldThrowAny', 'shouldThrowUnit', 'shouldFail', 'assertFails', 'assertFailsWith'] },
    ],
    answers: ['returns'],
    statement: [{ call: ['check', 'require'], takes: ['value', 'values'], on: [NOTHING], next: [NOTHING] }],
  },
  {
    name: 'REST Assured',
    onlyWith: ['restassured.module.kotlin'],
    outcome: [{ call: ['Then'], on: ['*'] }],
  },
];
