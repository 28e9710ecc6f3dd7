import type { Title } from '../../../model/facts.ts';
import { unique } from '../../../support/collections.ts';
import { type Dialect, firstValue, type Resolved, templateTitle } from '../../shared/tests/dialect.ts';
import { MARKER } from '../markers.ts';
import { javaNaming, mayDeclareClass } from './naming.ts';

/** Libraries name their composed markers so: `@RetryingTest`, `@CartesianTest`, `@FuzzTest`. */
const LIBRARY_MARKER = /^(?!Before|After|VisibleFor|PrepareFor|ForTest|Generated|Arch)[A-Z]\w*Test$/;
const TESTNG_CONFIGURATION = /^(DataProvider|Factory|ObjectFactory)$/;

function tagsOf({ name, args, qualified }: Resolved): string[] {
  // OpenAPI and Micrometer have a `Tag` too.
  if (qualified && /swagger|openapi|micrometer/.test(qualified)) return [];
  if (name === 'Tag' || name === 'ArchTag' || name === 'Category') return args['0'] ?? [];
  return name === 'Test' ? (args.groups ?? []) : [];
}

const isTestNg = ({ packages }: Resolved): boolean => packages.includes('org.testng.annotations');
const isJUnit4 = ({ packages }: Resolved): boolean =>
  packages.includes('org.junit') && !packages.includes('org.junit.jupiter.api');
const isSwitch = ({ name }: Resolved): boolean => name === 'Disabled' || name === 'Ignore' || name === 'ArchIgnore';

/** JUnit's names for executions, which Gradle's XML gives without the method. */
function rowNameOf({ name, args }: Resolved): Title | undefined {
  const template = args.name?.[0];
  if (name === 'RepeatedTest') return templateTitle(template ?? 'repetition {} of {}');
  if (name === 'ParameterizedTest' || name === 'CartesianTest') return templateTitle(template ?? '[{}] {}');
  return name === 'TestFactory' || name === 'TestTemplate' ? templateTitle() : undefined;
}

export const javaDialect: Dialect = {
  naming: javaNaming,
  harmlessBase: /^(?:TestCase|Object|I[A-Z]\w+|Assert|Mockito|EasyMockSupport)$/,
  harmlessImport:
    /^(?:Assert\w*|\w*Mock\w*|\w*Matchers|\w*Builders|\w*Processors|\w*Handlers|Truth|Arrays|Collect\w+|Assum\w+|Math)$/,
  mayHoldFunctions: (file) => !file.endsWith('.java'),
  typeNames: (name) => [name],
  standsFor: (type) => type.annotations,

  isMarker({ name, qualified, isLocal }) {
    if (qualified?.startsWith('net.jqwik.')) return name === 'Property' || name === 'Example';
    // A scanned annotation that is merely called `Test` marks nothing, unless it is the framework's own.
    if (isLocal) return MARKER.test(name) && (qualified === undefined || /^org\.(junit|testng)\./.test(qualified));
    return MARKER.test(name) || LIBRARY_MARKER.test(name);
  },

  isTestByConvention({ test, method, own, ofClass, bases }) {
    if (!method.isPublicVoid) return false;
    if (ofClass.some(({ name }) => name === 'Test')) return !own.some(({ name }) => TESTNG_CONFIGURATION.test(name));
    return test.method.startsWith('test') && method.parameterTypes.length === 0 && bases.includes('TestCase');
  },

  // JUnit's `@Disabled` and `@Ignore` hold for the class that bears them alone.
  passesToSubclass: (annotation) => !isSwitch(annotation) || isTestNg(annotation),
  passesToOverride: (marker) => isJUnit4(marker) || isTestNg(marker),
  runsInside: ({ isInner }, outer) =>
    isInner === true || outer.some(({ name, args }) => name === 'RunWith' && args['0']?.[0] === 'Enclosed'),

  isDisabled({ own, ofClass, around }) {
    // In TestNG a method's own `@Test` replaces its class's.
    const marker = [...own, ...ofClass].find(({ name }) => name === 'Test');
    return own.some(isSwitch) || around.some(isSwitch) || marker?.args.enabled?.[0] === 'false';
  },

  describe({ own, around }) {
    const expectations = own.flatMap(({ name, args }) => {
      const library = args.expected ? 'JUnit' : args.expectedExceptions ? 'TestNG' : undefined;
      const expects = `expected ${(args.expected ?? args.expectedExceptions ?? []).join(', ')}`;
      return name === 'Test' && library ? [{ library, expects }] : [];
    });
    const displayName = firstValue(own, /^DisplayName$/, '0') ?? firstValue(own, /^Test$/, 'description');
    const marker = [...own, ...around].find(({ name }) => name === 'Test');
    return {
      tags: unique([...own, ...around].flatMap(tagsOf)),
      displayName,
      expectsFailure: own.some(({ name }) => name === 'ExpectedToFail')
        ? 'always'
        : Number(marker?.args.successPercentage?.[0]) < 100
          ? 'maybe'
          : undefined,
      // A row that is skipped for good looks the same, unless the test asks for retries.
      skipsWhenRetried: marker && isTestNg(marker) && (!marker.args.dataProvider || !!marker.args.retryAnalyzer),
      aliases: displayName ? [displayName] : [],
      rowName: own.map(rowNameOf).find(Boolean),
      expectations,
    };
  },

  describeSpec: (ofClass, bases) => ({
    isSpec: bases.some((base) => /(?:Spec|Spek|Test|TestBase|Minutests)$/.test(base)),
    tags: ofClass.flatMap(tagsOf),
    isDisabled: ofClass.some(({ name }) => name === 'Ignored'),
  }),

  displayName: (ofClass) => firstValue(ofClass, /^DisplayName$/, '0'),
  formats: ['junit', 'testng', 'open-test', 'gradle'],
  reportsTypes: true,
  mayDeclare: mayDeclareClass,
};
