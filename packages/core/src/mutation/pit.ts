/** PIT's `mutations.xml`. */
import { SaxesParser } from 'saxes';
import { best, groupBy, memoize, once } from '../support/collections.ts';
import { stemOf } from '../support/paths.ts';
import { lastPart } from '../support/text.ts';
import type { BytecodeChange, Mutant } from './mutant.ts';
import type { Reading, ReportContext } from './stryker.ts';

type Fields = Partial<Record<string, string>>;

/** `isCut` allows a file that a killed run left unfinished. */
function mutationsIn(xml: string, isCut: boolean): Fields[] {
  const parser = new SaxesParser();
  const all: Fields[] = [];
  let current: Fields = {};
  let element: string = '';
  const keep = (text: string): void => {
    if (element) current[element] = (current[element] ?? '') + text;
  };
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'mutation') current = { status: attributes.status };
    // Only the first of several indexes is kept.
    element = name in current ? '' : name;
    keep('');
  });
  parser.on('text', keep);
  parser.on('cdata', keep);
  parser.on('closetag', ({ name }) => {
    element = '';
    if (name === 'mutation') all.push(current);
  });
  parser.write(xml);
  if (!isCut) parser.close();
  return all;
}

function kindOf(mutator: string): BytecodeChange['kind'] {
  if (mutator.includes('RemoveConditional')) return mutator.endsWith('_ELSE') ? 'always' : 'never';
  return mutator.includes('NegateConditionals') ? 'negated' : mutator.includes('.VoidMethodCall') ? 'call' : 'other';
}

/** `p.A.[engine:junit-jupiter]/[class:p.A]/[nested-class:In]/[method:m()]`, or JUnit 4's `p.A.m(p.A)`. */
function namedBy(written: string): { fqcn: string; method: string } | undefined {
  const parts = (kind: string): string[] =>
    Array.from(written.matchAll(new RegExp(`\\[(?:${kind}):([^\\](%]+)`, 'g')), ([, name = '']) => name);
  const [, method, fqcn] = /([\w$]+)(?:\[.*\])?\(([\w.$]+)\)$/.exec(written) ?? [];
  const classes = parts('class|runner|nested-class');
  const [own] = parts('method|test-template|test-factory|test');
  const name = own ? { fqcn: classes.join('.'), method: own } : fqcn && method ? { fqcn, method } : undefined;
  return name && { ...name, fqcn: name.fqcn.replaceAll('$', '.') };
}

export function readPit(xml: string, { source, tests, files }: ReportContext, isCut = false): Reading {
  const byName = groupBy(tests, ({ fqcn, method }) => `${fqcn} ${method}`);
  const byMethod = once(() => groupBy(tests, ({ method }) => method));
  const byStem = once(() => groupBy(files(), stemOf));
  const nearness = (file: string): number =>
    1 + file.split('/').findIndex((part, at) => part !== source.split('/')[at]);

  const idOf = memoize((written: string): string => {
    const { fqcn = '', method = '' } = namedBy(written) ?? {};
    // An inherited test is named for the subclass that ran it.
    const inherited = (): typeof tests => (byStem().has(lastPart(fqcn)) ? (byMethod().get(method) ?? []) : []);
    const found = best(byName.get(`${fqcn} ${method}`) ?? (inherited().length === 1 ? inherited() : []), ({ file }) =>
      nearness(file),
    );
    return found.length === 1 ? (found[0]?.id ?? '') : '';
  });
  // A bar inside a name is not escaped, so only one before a class's name divides.
  const idsOf = (list = ''): string[] =>
    list
      .split(/\|(?=[\w$]+\.)/)
      .filter(Boolean)
      .map(idOf);
  const fileOf = memoize((path: string) => {
    const found = best(
      (byStem().get(stemOf(path)) ?? []).filter((file) => `/${file}`.endsWith(`/${path}`)),
      nearness,
    );
    return found.length === 1 ? found[0] : undefined;
  });

  const mutants = mutationsIn(xml, isCut).flatMap((fields): Mutant[] => {
    const { status = '', mutatedClass = '', sourceFile = '', mutator = '', description = '' } = fields;
    const file = fileOf([...mutatedClass.split('.').slice(0, -1), sourceFile].join('/'));
    if (!file || /^(?:NON_VIABLE|NOT_STARTED|STARTED|EQUIVALENT)$/.test(status)) return [];
    const isFull = fields.killingTests !== undefined;
    const killedBy = status === 'KILLED' ? idsOf(fields.killingTests ?? fields.killingTest) : [];
    return [
      {
        file,
        change: {
          kind: kindOf(mutator),
          line: Number(fields.lineNumber),
          index: Number(fields.index),
          method: `${fields.mutatedMethod ?? ''}${fields.methodDescription ?? ''}${mutatedClass}`,
          callee: /::(\w+)/.exec(description)?.[1],
        },
        outcome: status === 'KILLED' ? 'killed' : /^(?:SURVIVED|NO_COVERAGE)$/.test(status) ? 'survived' : 'unknown',
        reachedBy: isFull ? [...idsOf(fields.coveringTests ?? fields.succeedingTests), ...killedBy] : undefined,
        killedBy,
        isFull,
      },
    ];
  });
  return { mutants, tests: [], isDated: () => true };
}
