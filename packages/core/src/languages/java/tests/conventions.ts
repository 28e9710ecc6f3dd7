import { literalAt, namedIn } from '../../../syntax/builders.ts';
import type { Expression } from '../../../syntax/expression.ts';
import type { Conventions } from '../../shared/tests/unit-builder.ts';

const valuesOf = (written: Expression): Expression[] => {
  const value = written.kind === 'property' ? written.value : written;
  return value.kind === 'group' && value.role === 'list' ? value.items : [value];
};

const tableOf: Conventions['table'] = (annotation, provided) => {
  const { name, args } = annotation;
  const listed = args
    .filter((each) => each.kind !== 'property' || /^(?:value|names|\w+s)$/.test(each.name))
    .flatMap(valuesOf);
  const member = (value: Expression | undefined): string | undefined =>
    value?.kind === 'literal' ? value.text : undefined;
  if (/^Null(?:AndEmpty)?Source$|^EmptySource$/.test(name)) return { rows: [literalAt(annotation, name)], cases: 1 };
  if (name === 'ValueSource') return { rows: listed, cases: listed.length };
  if (name === 'MethodSource' || name === 'FieldSource') return provided(member(listed[0]));
  const provider = member(namedIn(args, /^dataProvider$/));
  if (provider) return provided(provider);
  const names = namedIn(args, /^names$/);
  if (name === 'EnumSource')
    return names && !namedIn(args, /^mode$/) ? { rows: valuesOf(names), cases: valuesOf(names).length } : undefined;
  if (name !== 'CsvSource') return undefined;
  const block = namedIn(args, /^textBlock$/);
  if (block?.kind !== 'literal') {
    const rows = args.filter((each) => each.kind !== 'property' || each.name === 'value').flatMap(valuesOf);
    return { rows, cases: rows.length - Number(!!namedIn(args, /^useHeaders/)) };
  }
  // A quoted cell may span lines, so they tell nothing certain of the number of executions.
  return {
    rows: block.text
      .split('\n')
      .filter((line) => /^\s*[^\s#]/.test(line))
      .map((line) => literalAt(block, line, true)),
    cases: 0,
  };
};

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
  table: tableOf,
  mayBeTest: ({ isPublicVoid = false, name, decorators }, type) =>
    isPublicVoid &&
    (type.annotations.some((annotation) => annotation.name === 'Test') ||
      (type.bases.length > 0 && (name.startsWith('test') || decorators.length === 0))),
};
