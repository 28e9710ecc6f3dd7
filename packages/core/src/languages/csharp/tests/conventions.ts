import { namedIn } from '../../../syntax/builders.ts';
import { group } from '../../../syntax/expression.ts';
import { constantOf } from '../../shared/tests/constants.ts';
import type { Conventions } from '../../shared/tests/unit-builder.ts';

export const csharpConventions: Conventions = {
  plain: ['Obsolete', 'Inject', 'Http*'],
  hooks: ['Before*', 'After*', 'SetUp', 'TearDown', 'OneTimeSetUp', 'OneTimeTearDown', '*Initialize', '*Cleanup'],
  data: ['*Data', '*DataRow', '*Source', 'TestCase', 'Arguments'],
  expected: ({ name, args }) => (name.startsWith('ExpectedException') ? args?.['0'] : undefined),
  table(annotation, provided) {
    const { name, args } = annotation;
    if (/^(?:InlineData|DataRow|TestCase|Arguments)$/.test(name)) {
      const rows = namedIn(args, /^(?:Skip|Ignore\w*|Explicit)$/) ? [] : [group('list', annotation, args)];
      return { rows, cases: rows.length };
    }
    const [member] =
      /^(?:MemberData|DynamicData|TestCaseSource|MethodDataSource)$/.test(name) && args[0] ? constantOf(args[0]) : [];
    const table = typeof member === 'string' ? provided(member) : undefined;
    // Rows that cannot be serialised are reported as one.
    return table && { ...table, cases: 0 };
  },
  mayBeTest: () => false,
};
