import type { Library } from '../../model/library.ts';

export const JAVASCRIPT_LIBRARIES: Library[] = [
  {
    name: 'expect',
    stubbing: /^(?:jest|vi|mock|t\.mock)\.(?:fn|method)\(|\.mockImplementation(?:Once)?\(|\.and\.callFake\(/,
    container: /^expect\(=>\)\.toPass\(|^vi\.wait(?:For|Until)\(/,
    unfinished: /^expect(?:\.soft)?\((?:_|=>)?\)(?:\.(?:not|resolves|rejects|to|be|have))*(?:\.to[A-Z]\w+)?$/,
    interaction:
      /\bexpect(?:\.soft|\.poll)?\([^)]*\)\.(?:not\.)?(?:to(?:HaveBeen|Be)(?:Last|Nth)?Called|toHave(?:Last|Nth)?(?:Returned|Resolved)|toReturn|(?:last|nth)(?:Called|Returned)With|toHaveReceived\w*Command)/,
    outcome:
      /(?:^|(?<=\.))expect(?:Async|TypeOf)?(?:\.soft|\.poll|\.element)?\([^)]*\)\.|^expect\.(?:fail|unreachable)\(|^(?:assertType|expectType|expectError|expectAssignable|fail)\(|^done\.fail\b/,
    recorded:
      /\.mock\.(?:calls|lastCall|results|instances|contexts|invocationCallOrder|callCount)\b|\.calls\.(?:count|argsFor|allArgs|all|mostRecent|first|any)\(/,
  },
  {
    name: 'Sinon',
    stubbing: /\.callsFake\(|^(?:sinon|sandbox)\.(?:spy|stub|fake|match)\(/,
    interaction:
      /\bassert\.(?:called\w*|notCalled|callCount|callOrder|(?:always|never)Called\w*|threw|alwaysThrew)\(|(?:\bexpect\(_\)|\bshould(?:\(_\))?)\.(?:\w+\.)*(?:called\w*|callCount|(?:always|never)Called\w*)\b|^\w*[mM]ock\w*\.verify\(\)$|^(?:sinon|sandbox)\.verify(?:AndRestore)?\(\)$|^td\.verify\(|^verify\(_\)\.(?:once|twice|never|called\w*|times|atLeast|atMost)\(/,
    recorded:
      /\.(?:called(?:Once|Twice|Thrice|With|Before|After|On)\w*|called|notCalled|callCount|(?:first|second|third|last)Call|getCalls?\(_?\)|(?:always|never)Called\w+)(?:$|[.(])|(?:[sS]py|[sS]tub)\w*\.args\b/,
  },
  {
    name: 'nock',
    onlyWith: /\bnock\b/,
    interaction: /^\w*(?:[sS]cope|[nN]ock|[mM]ock)\w*\.done\(\)$/,
    recorded: /\.(?:isDone|pendingMocks)\(\)/,
  },
  { name: 'Sinon', onlyWith: /\.expects\(/, interaction: /^\w+\.verify\(\)$/ },
  { name: 'axios-mock-adapter', recorded: /[mM]ock\w*\.history\./ },
  { name: 'Angular', onlyWith: /HttpTestingController/, interaction: /^\w+\.(?:expect(?:One|None)\(|verify\(\)$)/ },
  { name: 'Chai', outcome: /(?<=\.)should\.\w|^should(?:\(_\))?\.\w/ },
  {
    name: 'assert',
    statement: /^(?:ok|(?:not|deep|strict|notDeep|notStrict|deepStrict)?[eE]qual)\(_\)$/,
    outcome:
      /^(?:chai\.|\w+\.(?=assert\.))?(?:assert|strict)(?:\.\w+)*\(|^(?:t|tt|tap|st)\.(?:ok|notOk|is|not|true|false|truthy|falsy|fail|error|ifError|same|notSame|match\w*|has\w*|type|snapshot|like|regex|(?:not|deep|strict|notDeep|notStrict)?\w*[eE]quals?|strictSame|throws\w*|rejects|resolves|doesNotThrow|notThrows\w*)\(/,
  },
  {
    name: 'supertest',
    outcome: /(?<=\.)expect(?:Status|Json\w*|Header\w*|Body\w*)?\((?:_|=>)\)|^cy\..*(?<=\.)(?:should|contains)\(/,
  },
  {
    name: 'Testing Library',
    onlyWith: /testing-library|\bscreen\.|\bwaitFor\(/,
    container: /^waitFor(?:ElementToBeRemoved)?\(/,
  },
  {
    name: 'Testing Library',
    // These throw when nothing matches. Playwright's, of the same names, are lazy.
    notWith: /@playwright\//,
    statement:
      /(?:^|\.)(?:get|find)(?:All)?By(?:Text|Role|LabelText|TestId|Title|PlaceholderText|AltText|DisplayValue)\(_\)$/,
  },
];
