import type { Annotation } from '../../../model/facts.ts';
import { unique } from '../../../support/collections.ts';
import { mayDeclareByName } from '../../shared/tests/class-platform.ts';
import { type Dialect, firstValue, type Resolved, templateTitle } from '../../shared/tests/dialect.ts';
import { simpleName } from '../../shared/tests/type-index.ts';
import { MARKER } from '../names.ts';
import { csharpNaming } from './naming.ts';

/** Libraries name their derived markers so: `SkippableFact`, `WpfTheory`, `UITestMethod`. */
const LIBRARY_MARKER = /(Fact|Theory|TestMethod)$/;
const CATEGORY = /^(Category|TestCategory)$/;

function tagsOf({ name, args }: Resolved): string[] {
  if (CATEGORY.test(name)) return args['0'] ?? [];
  if (name === 'Trait')
    return /^(Tag|Category)$/i.test((args.name ?? args['0'])?.[0] ?? '') ? (args['1'] ?? args.value ?? []) : [];
  // NUnit's `Category = "a,b"`.
  return name.startsWith('Test') ? (args.Category?.[0]?.split(',').map((tag) => tag.trim()) ?? []) : [];
}

function disables({ name, args }: Resolved): boolean {
  if (name === 'Ignore' || name === 'Explicit' || name === 'Skip') return true;
  if (name === 'TestFixture') return args.Ignore !== undefined;
  const isConditional = args.SkipUnless !== undefined || args.SkipWhen !== undefined;
  const reason = args.Skip?.[0];
  return LIBRARY_MARKER.test(name) && reason !== undefined && reason !== 'null' && !isConditional;
}

export const csharpDialect: Dialect = {
  naming: csharpNaming,
  harmlessBase: /^(?:Object|I[A-Z]\w+|Assert)$/,
  harmlessImport: /^(?:Assert\w*|\w*Mock\w*|\w*Builders|\w*Handlers|Collect\w+|Assum\w+|Math|Times)$/,
  typeNames: (name) => [`${name}Attribute`, name],

  standsFor: (type, used) =>
    type.bases.slice(0, 1).map((base): Annotation => {
      const name = simpleName(base).replace(/Attribute$/, '');
      const qualified = base.includes('.') ? base.replace(/Attribute$/, '') : undefined;
      // NUnit names a category after the derived attribute unless its constructor says otherwise.
      const implied: Annotation['args'] = name === 'Category' ? { '0': [[used.name]] } : {};
      const passesOn = (values: Annotation['args']): boolean =>
        Object.values(values ?? {})
          .flat(2)
          .some((piece) => typeof piece !== 'string' && /^[a-z]/.test(piece.reference));
      return {
        name,
        qualified,
        args: { ...implied, ...used.args, ...(passesOn(type.baseArguments) ? {} : type.baseArguments) },
      };
    }),

  isMarker: ({ name, isLocal }) => MARKER.test(name) || (!isLocal && LIBRARY_MARKER.test(name)),
  isTestByConvention: () => false,

  // NUnit and MSTest declare these two as not inherited.
  passesToSubclass: ({ name }) => name !== 'Ignore' && name !== 'Explicit',
  passesToOverride: () => true,
  runsInside: () => false,
  isDisabled: ({ own, around }) => own.some(disables) || around.some(disables),

  describe({ method, own, around }) {
    const stated = own.flatMap(({ name, args }) =>
      name.startsWith('ExpectedException') ? (args['0'] ?? ['']) : (args.ExpectedResult ?? []),
    );
    // NUnit runs a test that gives a value only if each case says which, as `TestCaseData.Returns` does.
    const isExpected = stated.length > 0 || (method.givesValue && own.some(({ name }) => name === 'TestCaseSource'));
    const library = own.some(({ name }) => name.startsWith('ExpectedException')) ? 'MSTest' : 'NUnit';
    const expects = `expected ${unique(stated).join(', ')}`.trim();
    const expectations = isExpected ? [{ library, expects }] : [];
    const displayName =
      firstValue(own, LIBRARY_MARKER, 'DisplayName') ?? firstValue(own, /^(DisplayName|(Data)?TestMethod)$/, '0');
    return {
      tags: unique([...own, ...around].flatMap(tagsOf)),
      displayName,
      aliases: unique(own.flatMap(({ args }) => args.TestName ?? args.DisplayName ?? [])),
      // NUnit's sources can give each case any name.
      rowName: own.some(({ name }) => name === 'TestCaseSource') ? templateTitle() : undefined,
      expectations,
    };
  },

  displayName: () => undefined,
  formats: ['junit', 'trx', 'nunit', 'xunit'],
  reportsTypes: false,
  mayDeclare: (file, fqcn) => /\.(cs|fs|vb)$/.test(file) && mayDeclareByName(file, fqcn),
};
