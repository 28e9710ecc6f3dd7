/** A chain is read without its `self`. The `assert` statement is no call, and needs no table. */
import { type Library, NOTHING } from '../../../model/library.ts';

const UNITTEST = [
  'Equal',
  'Equals',
  'NotEqual',
  'NotEquals',
  'True',
  'False',
  'Is',
  'IsNot',
  'IsNone',
  'IsNotNone',
  'In',
  'NotIn',
  'IsInstance',
  'NotIsInstance',
  'IsSubclass',
  'Raises*',
  'Warns*',
  'Logs',
  'NoLogs',
  '*AlmostEqual*',
  'Greater*',
  'Less*',
  'Regex*',
  'NotRegex*',
  'CountEqual',
  'ItemsEqual',
  'MultiLineEqual',
  'SequenceEqual',
  'ListEqual',
  'TupleEqual',
  'SetEqual',
  'DictEqual',
  'DictContainsSubset',
  '*StartsWith',
  '*EndsWith',
  '*HasAttr',
  '_',
];
const DJANGO = [
  'Contains',
  'NotContains',
  'Redirects',
  'Template*Used',
  'Form*Error',
  'HTML*Equal',
  'InHTML',
  'JSON*Equal',
  'XML*Equal',
  'URLEqual',
  'QuerySetEqual',
  'QuerysetEqual',
  'NumQueries',
  'Messages',
];
const CALLS = ['called', 'call_count', 'call_args', 'call_args_list', 'mock_calls', 'method_calls'];
const AWAITS = ['await_count', 'await_args', 'await_args_list'];

export const LIBRARIES: Library[] = [
  {
    name: 'unittest.mock',
    isMocking: true,
    namesCallBy: 'receiver',
    // Without its parentheses the method is only named. Without `assert_`, a mock makes one up.
    unfinished: [
      { read: ['assert_called*', 'assert_not_called', 'assert_awaited*', 'assert_not_awaited'], next: [NOTHING] },
      { call: ['called_once', 'called_with', 'called_once_with', 'not_called'], on: ['*'], next: [NOTHING] },
    ],
    interaction: [
      {
        call: ['assert_called*', 'assert_not_called', 'assert_any_*', 'assert_has_*', 'assert_*awaited*'],
        on: ['*'],
      },
    ],
    recorded: [{ read: [...CALLS, ...AWAITS], on: ['*'] }],
    wildcard: [{ read: ['ANY'] }],
    answers: ['return_value'],
    never: [{ call: ['assert_not_called', 'assert_not_awaited'] }],
  },
  // An exception in a thread is only printed.
  { name: 'threading', detaches: [{ call: ['Thread', 'Timer'] }, { call: ['submit'], on: ['*'], next: [NOTHING] }] },
  { name: 'pretend', onlyWith: ['pretend'], recorded: [{ read: ['calls'], on: ['*'] }] },
  {
    name: 'pytest',
    // It checks only as the head of a `with`.
    unfinished: [{ call: ['raises', 'warns'], takes: ['value'], on: [NOTHING, 'pytest'], next: [NOTHING] }],
    outcome: [
      { call: ['raises', 'warns', 'deprecated_call', 'RaisesGroup'], on: [NOTHING, 'pytest'] },
      { call: ['fail'], on: ['pytest'] },
    ],
  },
  {
    name: 'unittest',
    unfinished: [{ call: ['assertRaises', 'assertWarns'], takes: ['value'], next: [NOTHING] }],
    outcome: [
      { call: UNITTEST.map((name) => `assert${name}`) },
      { call: ['fail', 'failUnless*', 'failIf*'], on: [NOTHING] },
    ],
  },
  { name: 'Django', outcome: [{ call: DJANGO.map((name) => `assert${name}`) }] },
  {
    name: 'PyHamcrest',
    unfinished: [{ call: ['assert_that'], takes: ['value'], next: [NOTHING] }],
    outcome: [{ call: ['assert_that'] }],
  },
  {
    name: 'Playwright',
    onlyWith: ['playwright'],
    unfinished: [{ call: ['expect'], on: [NOTHING], next: [NOTHING] }],
    outcome: [{ call: ['expect'], on: [NOTHING], next: ['to_*', 'not_to_*'] }],
  },
  {
    name: 'Requests',
    statement: [{ call: ['raise_for_status'], on: ['*'], next: [NOTHING] }],
    trivial: [{ call: ['raise_for_status'] }],
  },
];
