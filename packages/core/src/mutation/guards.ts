/** Finds the guards of a production file in the common tree. */
import { frontEndOf } from '../inventory/parse-file.ts';
import { languageOf } from '../languages/index.ts';
import { LineIndex } from '../support/lines.ts';
import { stemOf } from '../support/paths.ts';
import { lastPart } from '../support/text.ts';
import { childrenOf, type Expression, type Span } from '../syntax/expression.ts';
import { admits, checkingCallee, denies, leaves, statementsOf, type Surroundings } from './denial.ts';

export interface GuardSite extends Span {
  line: number;
  routine: string;
  /** For a condition: itself, and the value at which it lets through. */
  condition?: { test: Expression; lets: boolean };
  /** What may be taken away to disable it: the denying branch or statement, or the checking call. */
  removable: Span[];
  callee?: string;
}

export interface GuardedFile {
  text: string;
  lines: LineIndex;
  sites: GuardSite[];
  /** Its namespaces' top-level classes, and the names of all its functions. */
  classes: string[];
  routines: string[];
}

export async function findGuards(file: string, text: string, isControlCode: boolean): Promise<GuardedFile> {
  const lines = new LineIndex(text);
  const found: GuardedFile = { text, lines, sites: [], classes: [], routines: [] };
  const language = languageOf(file);
  if (!language) return found;
  const { readTests } = await frontEndOf(language);
  let unit;
  try {
    unit = readTests({ file, text }, undefined);
  } catch {
    // No guard is then known, and none is claimed.
    return found;
  }

  const functions = new Map((unit.program ?? []).flatMap(functionsIn));
  const visitAll = (items: readonly Expression[], routine: string, routineEnd = text.length): void => {
    const around: Surroundings = {
      text,
      routine,
      file: file.split('/').slice(-2, -1).concat(stemOf(file)).join(' '),
      isControlCode,
      routineEnd,
      functions,
    };
    items.forEach((item, at) => {
      const site = siteAt(item, items.slice(at + 1), around);
      if (site) found.sites.push({ ...site, start: item.start, end: item.end, line: lines.line(item.start), routine });
      const name = item.kind === 'property' ? item.name : item.kind === 'binding' ? item.targets[0]?.name : undefined;
      const isFunction = 'value' in item && item.value?.kind === 'lambda';
      // The branches of a condition are no statements in a row.
      if (item.kind === 'conditional') for (const child of childrenOf(item)) visitAll([child], routine, routineEnd);
      else
        visitAll(
          childrenOf(item),
          isFunction && name ? lastPart(name) : routine,
          item.kind === 'lambda' ? item.end : routineEnd,
        );
    });
  };
  if (unit.program) visitAll(unit.program, '');
  for (const { methods = [] } of unit.classes.values())
    for (const [name, overloads] of methods) {
      found.routines.push(name);
      visitAll(overloads, name);
    }
  found.classes = unit.types
    .filter(({ fqcn, namespace, name }) => fqcn === [namespace, name].filter(Boolean).join('.'))
    .map(({ fqcn }) => fqcn);
  found.sites.sort((a, b) => a.start - b.start);
  return found;
}

function functionsIn(item: Expression): [name: string, body: Expression][] {
  const inner = childrenOf(item).flatMap(functionsIn);
  return item.kind === 'binding' && item.value?.kind === 'lambda'
    ? [[item.targets[0]?.name ?? '', item.value], ...inner]
    : inner;
}

function siteAt(
  item: Expression,
  following: readonly Expression[],
  around: Surroundings,
): Pick<GuardSite, 'condition' | 'removable' | 'callee'> | undefined {
  const callee = checkingCallee(item);
  if (callee) return { callee, removable: [item] };
  if (item.kind !== 'conditional') return undefined;
  const { test, then, otherwise } = item;
  // `if (onError) return onError(…)` only chooses who answers.
  if (test.kind === 'name' && around.text.slice(then.start, then.end).includes(`${test.name}(`)) return undefined;
  const taken = statementsOf(then);
  const rest = otherwise
    ? statementsOf(otherwise)
    : leaves(taken.at(-1)) && following.length <= 3 && following.every(({ kind }) => kind !== 'conditional')
      ? following
      : [];
  const deniesIfTrue = denies(taken, test, around);
  const deniesIfFalse = denies(rest, test, around);
  // Where both ways refuse, the condition only chooses how.
  const bothThrow = [taken, rest].every((branch) =>
    branch.slice(-1).some((last) => last.kind === 'group' && last.role === 'throw'),
  );
  if (!deniesIfTrue && !deniesIfFalse && admits(taken, test, around))
    return { condition: { test, lets: true }, removable: [] };
  if (deniesIfTrue === deniesIfFalse || bothThrow) return undefined;
  const branch = deniesIfTrue ? then : otherwise;
  const last = (deniesIfTrue ? taken : rest).at(-1);
  return { condition: { test, lets: deniesIfFalse }, removable: [branch ?? [], last ?? []].flat() };
}
