import type { Library } from '../../model/library.ts';

export const CSHARP_LIBRARIES: Library[] = [
  {
    name: 'Moq',
    stubbing: /\.Setup(?:Get|Set|Sequence|Property|Add|Remove)?\((?:=>|_)\)(?:$|\.)|\.Callback\(/,
    interaction:
      /\.Verify(?:Get|Set|Add|Remove)?\(=>\)$|\.VerifyLog\w*\(|\.Verify(?:All|NoOtherCalls)\(\)$|^(?:<Mock\w*>|[^.(]*[mM]ock[^(]*\.|Mock\.Get\(_\)\.|.*\bGetMock\(\)\.)[^(]*Verify(?:All)?\(_?\)$|\.Protected\(\)\..*Verify\w*\(/,
    recorded: /\.Invocations\b/,
  },
  {
    name: 'NSubstitute',
    stubbing:
      /(?<!^Assert\.That\(.*)\.(?:Returns|Throws)(?:Async|Null)?(?:ForAnyArgs)?(?<!^(?:\w+\.)*(?:\w*Assert|Should)\.\w+)\(|\.When(?:ForAnyArgs)?\(=>\)\.|^Arg\.Do\(|^(?:Arg|It)\.Is\(=>|\.AndDoes\(/,
    unfinished: /\.(?:Received|DidNotReceive)(?:WithAnyArgs)?\(_?\)$/,
    interaction: /\.(?:Received|DidNotReceive)(?:WithAnyArgs)?\(_?\)\.|^Received\.InOrder\(/,
    recorded: /\.ReceivedCalls\(/,
  },
  {
    name: 'FakeItEasy',
    stubbing: /^A\.CallTo\w*\((?!.*\.Must)/,
    interaction: /\.Must(?:Not)?HaveHappened\w*\(/,
    recorded: /^Fake\.GetCalls\(|^<Captured>/,
  },
  { name: 'Rhino Mocks', interaction: /\.(?:AssertWas(?:Not)?Called|VerifyAllExpectations)\(/ },
  { name: 'MockHttp', interaction: /\.VerifyNoOutstanding(?:Expectation|Request)\(/, recorded: /\.GetMatchCount\(/ },
  {
    name: 'FluentAssertions',
    unfinished: /\.Should\(\)$/,
    outcome: /(?<=\.)Should\(\)\.|(?<=\.)Should(?:Not)?Have(?:Any)?Validation\w+\(/,
  },
  {
    name: 'Shouldly',
    container: /\.ShouldSatisfyAllConditions\(/,
    outcome:
      /(?<=\.)Should(?:Not)?(?:Be|Contain|Throw|Match|StartWith|EndWith|AllBe|HaveSingleItem|HaveFlag|Equal)\w*\(|^Should\.(?:Not)?(?:Throw|CompleteIn)/,
  },
  {
    name: 'Verify',
    onlyWith:
      /\bVerif(?:y(?:Xunit|NUnit|MSTest|TUnit|Tests|Settings|Base)|ier)\b|UsesVerify|(?:await|return|=>)\s+Verify\w*\(|Approvals|Snapshooter/,
    outcome:
      /^(?:Verifier\.|Approvals\.)?Verify(?:Json|Xml|File|Directory)?\(|^Throws(?:Task|ValueTask)?\(=>\)|^Snapshot\.Match\(|\.MatchSnapshot\(/,
  },
  {
    name: 'Assert',
    container: /^Assert\.(?:Multiple\w*|All\w*|Collection\w*)\(/,
    outcome:
      /(?:^|(?<=\.))(?:Classic|Collection|String|File|Directory)?Assert\.(?!Pass\b|Ignore\b|Inconclusive\b|Skip|Warn\b|EnterMultipleScope|Equals\b)(?:That\.)?\w+\(|(?<=\.)(?:EnsureSuccessStatusCode|MarkupMatches)\(|^Check\.That\w*\(/,
  },
];
