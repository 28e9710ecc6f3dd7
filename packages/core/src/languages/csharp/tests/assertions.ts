import { type Library, NOTHING } from '../../../model/library.ts';

const SHOULDLY = [
  'Be',
  'Contain',
  'Throw',
  'Match',
  'StartWith',
  'EndWith',
  'AllBe',
  'HaveSingleItem',
  'HaveFlag',
  'Equal',
];
const ASSERT_CLASSES = ['Assert', 'ClassicAssert', 'CollectionAssert', 'StringAssert', 'FileAssert', 'DirectoryAssert'];

export const ASSERTIONS: Library[] = [
  {
    name: 'FluentAssertions',
    lazy: [{ call: ['ThrowAsync', 'ThrowExactlyAsync', 'NotThrowAsync'], on: ['Should'], onlyBefore: ['With*'] }],
    unfinished: [{ call: ['Should'], takes: ['nothing'], on: ['*'], next: [NOTHING] }],
    outcome: [
      { call: ['Should'], takes: ['nothing'], on: ['*'] },
      { call: ['Should*Have*Validation*'], on: ['*'] },
    ],
  },
  {
    name: 'Shouldly',
    container: [{ call: ['ShouldSatisfyAllConditions'] }],
    outcome: [
      { call: SHOULDLY.flatMap((verb) => [`Should${verb}*`, `ShouldNot${verb}*`]), on: ['*'] },
      { call: ['Throw*', 'NotThrow*', 'CompleteIn'], on: ['Should'] },
    ],
  },
  {
    name: 'Verify',
    onlyWith: [
      'VerifyXunit',
      'VerifyNUnit',
      'VerifyMSTest',
      'VerifyTUnit',
      'VerifyTests',
      'VerifySettings',
      'VerifyBase',
      'Verifier.',
      'UsesVerify',
      'await Verify',
      'return Verify',
      '=> Verify',
      'Approvals',
      'Snapshooter',
    ],
    outcome: [
      {
        call: ['Verify', 'VerifyJson', 'VerifyXml', 'VerifyFile', 'VerifyDirectory'],
        on: [NOTHING, 'Verifier', 'Approvals'],
      },
      { call: ['Throws', 'ThrowsTask', 'ThrowsValueTask'], takes: ['function'], on: [NOTHING] },
      { call: ['Match'], on: ['Snapshot'] },
      { call: ['MatchSnapshot'], on: ['*'] },
    ],
  },
  {
    name: 'Assert',
    container: [{ call: ['Multiple*', 'All*', 'Collection*'], on: ['Assert'] }],
    outcome: [
      {
        call: ['*'],
        except: ['Pass', 'Ignore', 'Inconclusive', 'Skip*', 'Warn', 'EnterMultipleScope', 'Equals'],
        on: ASSERT_CLASSES,
      },
      { call: ['*'], on: ['That'], after: ASSERT_CLASSES },
      { call: ['EnsureSuccessStatusCode', 'MarkupMatches'], on: ['*'] },
    ],
  },
  {
    name: 'Assert',
    // NUnit's calls of these names wait by themselves.
    onlyWith: ['[Fact', '[Theory', '[TestMethod'],
    lazy: [{ call: ['Throws*Async'], on: ['Assert'], next: [NOTHING] }],
  },
  {
    name: 'TUnit',
    onlyWith: ['TUnit', 'await Assert.That('],
    notWith: ['NUnit'],
    unfinished: [{ call: ['That'], on: ['Assert'], takes: ['value'], next: [NOTHING] }],
  },
  {
    name: '.NET',
    detaches: [
      { call: ['Run', 'StartNew'], on: ['Task', 'Factory'], next: [NOTHING] },
      { call: ['ContinueWith'], next: [NOTHING] },
    ],
    catches: [{ call: ['ThrowsAny', 'ThrowsAnyAsync', 'Catch', 'CatchAsync'], on: ['Assert'] }],
    answers: ['Returns', 'ReturnsAsync'],
  },
  {
    name: 'NFluent',
    unfinished: [{ call: ['That*'], on: ['Check'], onlyBefore: ['As', 'Not'] }],
    outcome: [{ call: ['That*'], on: ['Check'] }],
  },
  // Generated from Gherkin. Their checks are in step definitions, which are bound by text at run time.
  {
    name: 'SpecFlow',
    onlyWith: ['SpecFlow', 'Reqnroll'],
    opaque: [{ call: ['Given*', 'When*', 'Then*', 'And*', 'But*'], on: ['testRunner', '_testRunner'] }],
  },
];
