import type { Conventions } from '../shared/unit-builder.ts';

export const javaConventions: Conventions = {
  plain: [
    'Override',
    'Bean',
    'Deprecated',
    'SuppressWarnings',
    'SafeVarargs',
    'Nullable',
    'Autowired',
    'Inject',
    '*Mapping',
    'DataProvider',
    'Parameters',
  ],
  hooks: ['Before*', 'After*'],
  data: ['*Data', '*Source', 'Arguments'],
  expected: ({ name, args }) => (name === 'Test' ? (args?.expected ?? args?.expectedExceptions) : undefined),
  mayBeTest: ({ isPublicVoid, name, annotations }, type) =>
    isPublicVoid &&
    (type.annotations.some((annotation) => annotation.name === 'Test') ||
      (type.bases.length > 0 && (name.startsWith('test') || annotations.length === 0))),
};
