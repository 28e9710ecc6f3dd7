import type { Library } from '../../model/library.ts';

export const JAVA_LIBRARIES: Library[] = [
  {
    name: 'Mockito',
    stubbing:
      /^(?:\w*Mockito\.|lenient\(\)\.)?(?:when|given|do(?:Return|Throw|Answer|Nothing|CallRealMethod)|will(?:Return|Throw|Answer|DoNothing|CallRealMethod)?)\(.*\)\.(?:then(?:Return|Throw|Answer|Call\w+)|then\(=>|will|when\(_|given\(_|do[A-Z])|^(?:\w+\.)?(?:argThat|assertArg)\(=>\)$/,
    unfinished: /^Mockito\.verify\(_\)$|^(?:BDDMockito\.)?then\(_\)\.should\(_?\)$/,
    interaction:
      /^(?:\w*Mockito\.|(?:<InOrder>\w+|\w*[oO]rder\w*(?:\(_\))?)\.)?verify\(_\)\.\w+\(|(?:^|\.)verify(?:No(?:More)?Interactions|ZeroInteractions|Static|Private|New)\(|\bthen\(_\)\.should\w*\(|^<MockedStatic>\w+\.verify\(|\.verify\(=>\)$/,
    recorded: /^<ArgumentCaptor>|[cC]aptor\w*\.get(?:All)?Values?\(|\.getArguments?\(|\bmockingDetails\(/,
  },
  // In those two, a bare `verify(x)` is a whole check.
  { name: 'Mockito', onlyWith: /mockito/, notWith: /easymock|wiremock/, unfinished: /^verify\(_\)$/ },
  {
    name: 'EasyMock',
    onlyWith: /easymock/,
    stubbing: /^(?:EasyMock\.|PowerMock\.)?expect(?:LastCall|New|Private)?\(/,
    interaction:
      /^(?:EasyMock\.|PowerMock\.|<(?:IMocksControl|EasyMockSupport)>\w+\.|\w*[cC]ontrol\.)?verify(?:All|UnexpectedCalls|Recording)?\(_?\)$/,
    recorded: /^<Capture>|\bgetCurrentArguments?\(/,
  },
  {
    name: 'WireMock',
    onlyWith: /wiremock/,
    stubbing: /(?:^|\.)(?:stubFor|givenThat)\(/,
    interaction: /^(?:WireMock\.|<WireMock\w*>\w+\.|\w*(?:[mM]ock|[sS]erver|wm)\w*\.)?verify(?:That)?\(_\)$/,
    recorded: /\b(?:getAllServeEvents|findRequestsMatching)\(|^findAll\(/,
  },
  // The request that it took went over the wire, so a check on that is an outcome.
  { name: 'MockWebServer', recorded: /\.getRequestCount\(/ },
  {
    name: 'MockRestServiceServer',
    stubbing: /\.andRespond\(/,
    interaction: /^<Mock(?:RestServiceServer|ServerClient)>\w+\.verify\(|^\w*[sS]erver\.verify\(\)$/,
  },
  {
    name: 'jMock',
    onlyWith: /jmock/,
    interaction: /\.assertIsSatisfied\(|\.checking\(_\)$|^(?:Full)?Verifications\w*\(/,
  },
  {
    name: 'AssertJ',
    container: /(?:^|\.)assertSoftly\(|^[^(]*\.assertAll\(\)$/,
    // Hamcrest's `assertThat(x, matcher)` has two arguments, which the analysis tells apart.
    unfinished:
      /(?:^|\.)assertThat(?:Code|ExceptionOfType|NoException|\w+Exception)?\((?:_|=>)?\)(?:\.(?:as|describedAs|withFailMessage|extracting|filteredOn|(?:using|ignoring|comparing)\w+)\([^)]*\))*$/,
    outcome:
      /(?:^|(?<=\.))(?:assertThat\w*|assertWith|thenThrownBy|thenCode|thenExceptionOfType|failBecauseExceptionWasNotThrown|shouldHaveThrown)\(.*\)\.|(?:^|(?<=\.))assertThatThrownBy\(|^(?:BDDAssertions\.|softly\.)?then\(_\)\.(?:is|has|contains|does|extracting|as)/,
  },
  {
    name: 'Truth',
    unfinished: /(?:^|\.)(?:assertWithMessage|assertAbout)\(_\)\.that\(_\)$/,
    outcome: /(?:^|(?<=\.))(?:assertWithMessage|assertAbout|assert_)\(_?\)\.|^<Expect>\w+\.\w+\(/,
  },
  { name: 'Hamcrest', outcome: /(?:^|(?<=\.))(?:assertThat|checkThat)\(_\)$/ },
  {
    name: 'JUnit',
    container: /(?:^|\.)assertAll\((?:_|=>)\)/,
    outcome:
      /(?:^|(?<=\.))assert(?:True|False|(?:Not)?(?:Null|Same|Equals\w*)|(?:Array|Iterable)Equals|LinesMatch|Throws(?:Exactly)?|DoesNotThrow|Timeout\w*|InstanceOf)\(|^(?:\w*Assert\w*\.|TestCase\.|Fail\.)?(?:fail|expectThrows)\(|^<ExpectedException>\w+\.expect|^(?:thrown|expected\w*|exception\w*)\.expect(?:Message|Cause)?\(/,
  },
  { name: 'MockMvc', outcome: /(?<=\.)andExpect(?:All)?\(/ },
  {
    name: 'WebTestClient',
    outcome: /(?<=\.)expect(?:Status|Header|Cookie|Body|BodyList|All)\([^)]*\)(?:\.(?!returnResult)|(?<=\(=>\)))/,
  },
  {
    name: 'REST Assured',
    outcome:
      /(?:(?<=\.)(?:then|expect)\(\)|^<ValidatableResponse>\w+)\.(?:\w+\([^)]*\)\.)*?(?:statusCode|statusLine|body|headers?|cookies?|contentType|spec|time)\(_/,
  },
  {
    name: 'StepVerifier',
    unfinished: /^StepVerifier\.create\(_\)(?:\.(?:expect|assert|consume|then)\w*\([^)]*\))*$/,
    outcome:
      /^StepVerifier\.(?:create|withVirtualTime)\((?!\))|(?<=\.)(?:verify(?:Complete|Error\w*|Timeout|ThenAssertThat)\(|expect(?:Complete|Error\w*|Next\w*)\(.*\.verify\()/,
  },
  { name: 'PublisherProbe', interaction: /\.assertWas(?:Not)?(?:Subscribed|Requested|Cancelled)\(/ },
  {
    name: 'Awaitility',
    container: /\.untilAsserted\(/,
    outcome: /(?<=(?:\bawait|\bAwaitility|\bwaitAtMost|\bwith)\b.*\.)until(?:True|False|Atomic)?\(/,
  },
  {
    name: 'EqualsVerifier',
    outcome: /^(?:EqualsVerifier|ToStringVerifier)\..*\.verify\(|^Approvals\.verify|^JSONAssert\./,
  },
];
