import type { Conventions } from '../shared/unit-builder.ts';

export const csharpConventions: Conventions = {
  plain: ['Obsolete', 'Inject', 'Http*'],
  hooks: ['Before*', 'After*', 'SetUp', 'TearDown', 'OneTimeSetUp', 'OneTimeTearDown', '*Initialize', '*Cleanup'],
  data: ['*Data', '*DataRow', '*Source', 'TestCase', 'Arguments'],
  expected: ({ name, args }) => (name.startsWith('ExpectedException') ? args?.['0'] : undefined),
  mayBeTest: () => false,
};
