import type { Check } from '../../model/test-case.ts';
import { unique } from '../../support/collections.ts';
import { type Dialect, firstValue, type Resolved } from '../shared/annotated-linker.ts';

const MARKER = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)$/;
/** Libraries name their composed markers so: `@RetryingTest`, `@CartesianTest`, `@FuzzTest`. */
const LIBRARY_MARKER = /^(?!Before|After|VisibleFor|PrepareFor|ForTest|Generated|Arch)[A-Z]\w*Test$/;
const TESTNG_CONFIGURATION = /^(DataProvider|Factory|ObjectFactory)$/;

function tagsOf({ name, args, qualified }: Resolved): string[] {
  // OpenAPI and Micrometer have a `Tag` too.
  if (qualified && /swagger|openapi|micrometer/.test(qualified)) return [];
  if (name === 'Tag' || name === 'Category') return args['0'] ?? [];
  return name === 'Test' ? (args.groups ?? []) : [];
}

function disables({ name, args }: Resolved): boolean {
  return name === 'Disabled' || name === 'Ignore' || (name === 'Test' && args.enabled?.[0] === 'false');
}

export const javaDialect: Dialect = {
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

  describe({ test, own, inherited }) {
    const all = [...own, ...inherited];
    const expectations = own.flatMap(({ name, args }): Check[] => {
      const library = args.expected ? 'JUnit' : args.expectedExceptions ? 'TestNG' : undefined;
      return name === 'Test' && library ? [{ kind: 'outcome', library, line: test.startLine }] : [];
    });
    const displayName = firstValue(own, /^DisplayName$/, '0') ?? firstValue(own, /^Test$/, 'description');
    return {
      tags: unique(all.flatMap(tagsOf)),
      displayName,
      declaredSkip: all.some(disables) ? 'skipped' : undefined,
      aliases: displayName ? [displayName] : [],
      expectations,
    };
  },
};
