/** Which mutants make a guard let through. The others say nothing of security. */
import type { Trial } from '../model/guard.ts';
import { groupBy, unique } from '../support/collections.ts';
import { childrenOf, type Expression, type Span } from '../syntax/expression.ts';
import { isPresenceTest, speaksOfSecurity } from './denial.ts';
import type { GuardedFile, GuardSite } from './guards.ts';
import type { BytecodeChange, Mutant, SourceChange } from './mutant.ts';

/** A condition, or a part of one. */
export interface Term {
  expression: Expression;
  /** The value at which it helps to let through. */
  lets: boolean;
  /** For an operand that is not compound: the value at which its bytecode jumps. */
  jumpsAt?: boolean;
}

export interface Disabling {
  mutant: Mutant;
  /** Absent if the whole guard is changed. */
  part?: Span;
  what: Trial['change'];
  /** Code that no longer runs at all. A test may miss that, and not the refusal. */
  dropped?: Expression;
}

function termsOf(expression: Expression, lets: boolean, jumpsAt: boolean): Term[] {
  const { operator, items = [] } = expression.kind === 'group' ? expression : {};
  if (operator === '!') return [{ expression, lets }, ...items.flatMap((item) => termsOf(item, !lets, !jumpsAt))];
  if (operator !== '&&' && operator !== '||') return [{ expression, lets, jumpsAt }];
  const inner = items.flatMap((item, at) => termsOf(item, lets, at === items.length - 1 ? jumpsAt : operator === '||'));
  return [{ expression, lets }, ...inner];
}

export const termsIn = ({ condition }: GuardSite): Term[] =>
  condition ? termsOf(condition.test, condition.lets, false) : [];

export const partsOf = (expression: Expression): Expression[] => [
  expression,
  ...childrenOf(expression).flatMap(partsOf),
];

/** A null check on what the rest of the condition uses only keeps that from crashing, so it may go unnoticed. */
export function isWorthTrying({ expression }: Term, { condition }: GuardSite): boolean {
  if (!condition || !isPresenceTest(expression)) return !!condition;
  if (isPresenceTest(condition.test)) return isWhole(expression, condition.test);
  const own = partsOf(expression);
  const names = own.flatMap((part) => (part.kind === 'name' ? part.name : []));
  return (
    names.some(speaksOfSecurity) &&
    !partsOf(condition.test).some((part) => part.kind === 'name' && !own.includes(part) && names.includes(part.name))
  );
}

const isWhole = (part: Expression, test: Expression): boolean =>
  part === test || (test.kind === 'group' && test.operator === '!' && test.items.some((item) => isWhole(part, item)));

function disabling(mutant: Mutant, site: GuardSite, term: Term, value: boolean | 'reversed'): Disabling[] {
  const test = site.condition?.test;
  // A reversal also refuses what it should not, so a test that notices it may have noticed only that.
  const counts = value === 'reversed' ? mutant.outcome === 'survived' : value === term.lets;
  if (!test || !counts || !isWorthTrying(term, site)) return [];
  const part = isWhole(term.expression, test) ? undefined : term.expression;
  const shown = part ? value : site.condition?.lets;
  return [{ mutant, part, what: value === 'reversed' ? value : shown ? 'made true' : 'made false' }];
}

function inSource(mutant: Mutant, change: SourceChange, site: GuardSite, text: string): Disabling[] {
  const isAt = ({ start, end }: Span): boolean => start === change.start && end === change.end;
  const replacement = change.replacement.replace(/\s/g, '');
  if (site.removable.some(isAt)) return /^(?:\{\}|;|)$/.test(replacement) ? [{ mutant, what: 'removed' }] : [];
  const term = termsIn(site).find(({ expression }) => isAt(expression));
  if (!term) return [];
  const [, isEvaluated, value] = /(?:^|(,))(true|false)$/.exec(replacement) ?? [];
  const dropped = isEvaluated ? undefined : term.expression;
  if (value) return disabling(mutant, site, term, value === 'true').map((each) => ({ ...each, dropped }));
  const own = text.slice(change.start, change.end).replace(/\s/g, '');
  const reversals = [
    `!(${own})`,
    own.replace(/^!/, ''),
    own.replace(/[=!](?==)/, (sign) => (sign === '!' ? '=' : '!')),
  ];
  return reversals.includes(replacement) ? disabling(mutant, site, term, 'reversed') : [];
}

/** Each plain operand is one jump, and they stand in the order of the source. If their numbers differ, nothing is known. */
function inBytecode(changes: [Mutant, BytecodeChange][], site: GuardSite, { lines }: GuardedFile): Disabling[] {
  const { start, end } = site.condition?.test ?? site;
  const near = changes.filter(
    ([, { line }]) => line >= Math.min(site.line, lines.line(start)) && line <= lines.line(end),
  );
  if (site.callee)
    return near.flatMap(([mutant, { callee }]) =>
      callee === site.callee ? [{ mutant, what: 'removed' as const }] : [],
    );
  const operands = termsIn(site).filter(({ jumpsAt }) => jumpsAt !== undefined);
  const jumps = near.filter(([, { kind }]) => kind !== 'call' && kind !== 'other');
  const [inMethod = []] = [...groupBy(jumps, ([, { method }]) => method)]
    .sort(([a], [b]) => Number(a.startsWith('lambda$')) - Number(b.startsWith('lambda$')))
    .map(([, members]) => members);
  const indexes = unique(inMethod.map(([, { index }]) => index)).sort((a, b) => a - b);
  if (indexes.length !== operands.length) return [];
  return inMethod.flatMap(([mutant, { kind, index }]) => {
    const term = operands[indexes.indexOf(index)];
    return term
      ? disabling(mutant, site, term, kind === 'negated' ? 'reversed' : (kind === 'always') === term.jumpsAt)
      : [];
  });
}

/** Finds the mutants of one file that lie in a stretch of it, in the order of their report. */
export function mutantsNear(mutants: readonly Mutant[], { lines }: GuardedFile): (span: Span) => Mutant[] {
  const byLine = groupBy(mutants.entries(), ([, { change }]) =>
    change.kind === 'source' ? lines.line(change.start) : change.line,
  );
  return ({ start, end }) => {
    const first = lines.line(start);
    return Array.from({ length: lines.line(end) - first + 1 }, (_, at) => byLine.get(first + at) ?? [])
      .flat()
      .sort(([a], [b]) => a - b)
      .map(([, mutant]) => mutant);
  };
}

export function disablingsOf(site: GuardSite, near: (span: Span) => Mutant[], file: GuardedFile): Disabling[] {
  const mutants = near({ start: site.start, end: Math.max(site.end, ...site.removable.map(({ end }) => end)) });
  const compiled = mutants.flatMap((mutant): [Mutant, BytecodeChange][] =>
    mutant.change.kind === 'source' ? [] : [[mutant, mutant.change]],
  );
  return [
    ...mutants.flatMap((mutant) => {
      const { change } = mutant;
      return change.kind === 'source' && change.start >= site.start ? inSource(mutant, change, site, file.text) : [];
    }),
    ...inBytecode(compiled, site, file),
  ];
}
