/** Go's ways to write a check, respelled so that the common analysis reads them. */
import { callOf, literalAt, memberOf, nameAt } from '../../../syntax/builders.ts';
import {
  type Binding,
  type Call,
  chainOf,
  type Conditional,
  type Expression,
  group,
  type Group,
  type Lambda,
  operation,
  type Span,
} from '../../../syntax/expression.ts';
import type { Module } from '../../../syntax/module.ts';
import { type Rewrite, rewriteChildren, rewriteMembers } from '../../../syntax/rewrite.ts';

const FAILS = /^(?:Fatal|Error|Fail)(?:f|Now)?$/;
const OPPOSITES = new Map(Object.entries({ '==': '!=', '!=': '==', '<': '>=', '>=': '<', '>': '<=', '<=': '>' }));

/** `t`, which stands for any parameter of its type, `s.T()` or `GinkgoT()`. */
export function isTestHandle(value: Expression | undefined): boolean {
  if (value?.kind === 'call') return 'name' in value.callee && /^(?:Ginkgo)?TB?$/.test(value.callee.name);
  return (value?.kind === 'name' || value?.kind === 'member') && /^[tT]$/.test(value.name);
}

/** Stands for a variable that holds a `testing.T` of the test's own making, whose failure nobody hears of. */
const SPARE_HANDLE = 'spareT';

const isSpareHandle = (value: Expression): boolean =>
  value.kind === 'call'
    ? value.form === 'new' && chainOf(value).links[0]?.name === 'T'
    : value.kind === 'name' && value.name === SPARE_HANDLE;

/** By custom, a variable that holds an error is named so. */
const isError = (value: Expression | undefined): boolean =>
  (value?.kind === 'name' || value?.kind === 'member') &&
  /^(?:e|err\w*|(?!want|expect)\w*Err(?:or)?)$/.test(value.name);

const failUnless = (span: Span, name: string, args: Expression[]): Expression =>
  callOf(span, memberOf(span, nameAt(span, 'failUnless'), name), args);

const isFailure = (statement: Expression): boolean => {
  const [call] = statement.kind === 'group' && statement.role === 'statement' ? statement.items : [];
  const links = call?.kind === 'call' ? chainOf(call).links : [];
  return /^(?:failUnless\.Fail|panic|log\.Fatal\w*)$/.test(links.map(({ name }) => name).join('.'));
};

function negated(test: Expression): Expression {
  if (test.kind === 'group' && test.operator === '!' && test.items[0]) return test.items[0];
  const opposite = test.kind === 'group' ? OPPOSITES.get(test.operator ?? '') : undefined;
  return test.kind === 'group' && opposite ? { ...test, operator: opposite } : operation(test, '!', [test]);
}

/** `if got != want { t.Fatal() }` asserts that they are equal. Undefined if the branch does not fail the test. */
function asAssertion(span: Span, test: Expression, then: Expression): Expression[] | undefined {
  const statements = then.kind === 'group' ? then.items : [];
  if (!statements.some(isFailure)) return undefined;
  const holds = negated(test);
  const [left, right] = holds.kind === 'group' && /^[=!]=$/.test(holds.operator ?? '') ? holds.items : [];
  const isOfError = left && isError(left) && right?.kind === 'literal' && right.text === 'null';
  const check = isOfError
    ? group('statement', span, [
        failUnless(span, holds.kind === 'group' && holds.operator === '==' ? 'NoError' : 'Error', [left]),
      ])
    : group('assert', span, [holds]);
  const rest = statements.filter(
    (statement) => !isFailure(statement) && !(statement.kind === 'group' && statement.role === 'return'),
  );
  return [check, ...(rest.length > 0 ? [{ ...group('block', then, rest), isIrregular: true as const }] : [])];
}

function asChecksRead(call: Call): Expression {
  const { callee, args } = call;
  if (callee.kind !== 'member') return call;
  const { object, name } = callee;
  const [first, second] = args;
  if (isTestHandle(object)) {
    if (FAILS.test(name)) return failUnless(call, 'Fail', []);
    // A subtest may be a function that is only named.
    if (name === 'Run' && second && second.kind !== 'lambda' && second.kind !== 'call')
      return { ...call, args: [first ?? second, callOf(second, second, [nameAt(second, 't')])] };
    return call;
  }
  if (/^(?:To|Should|NotTo|ToNot|ShouldNot)$/.test(name) && first && object.kind === 'call')
    return asMatcher(call, object, name.includes('Not'), first);

  const root = object.kind === 'call' ? object.callee : object;
  const isAssertion = 'name' in root && /^(?:assert|require|Assert|Require|this)$/.test(root.name);
  if (!isAssertion && !name.startsWith('Assert')) return call;
  if (name === 'New' || (object.kind === 'name' && object.name === 'this' && isTestHandle(first))) return call;
  if (first && isSpareHandle(first)) return group('unheeded', call, [call]);
  const values = isTestHandle(first) ? args.slice(1) : args;
  const ofError = isError(values[0]) ? { Nil: 'NoError', NotNil: 'Error' }[name] : undefined;
  return { ...call, callee: { ...callee, name: ofError ?? name }, args: values };
}

/** `Expect(x).NotTo(Equal(1))` reads as `Expect(x).not.Equal(1)`. */
function asMatcher(call: Call, subject: Call, isNegated: boolean, matcher: Expression): Expression {
  const link = matcher.kind === 'call' ? chainOf(matcher).links.at(-1) : undefined;
  const args = link?.call?.args ?? [matcher];
  if (link?.name === 'Not' && args[0]) return asMatcher(call, subject, !isNegated, args[0]);
  if (link?.name === 'BeNil' && isError(subject.args[0]))
    return asMatcher(call, subject, !isNegated, callOf(matcher, nameAt(matcher, 'HaveOccurred'), []));
  const chain = memberOf(call, subject, isNegated ? 'not' : 'to');
  return callOf(
    call,
    memberOf(call, chain, link?.name ?? 'Match'),
    link?.name === 'BeZero' ? [literalAt(matcher, '0')] : args,
  );
}

const HANDLE_TYPE = /^(?:T|TB|F|TestingT|GinkgoTInterface)$/;

/** `assert.New(t)` and `s.Require()` make a variable stand for the package. */
function packageMadeBy(value: Expression, text: string): string | undefined {
  const made = /^(?:(assert|require)\.New|\w+\.(Assert|Require))\(/.exec(text.slice(value.start, value.start + 60));
  return (made?.[1] ?? made?.[2])?.toLowerCase();
}

export function respell(module: Module, text: string): void {
  /** What names stand for within the function at hand. */
  let aliases = new Map<string, string>();
  const walkFunction = (lambda: Lambda): void => {
    const outer = aliases;
    aliases = new Map(outer);
    for (const parameter of lambda.parameters.flat()) {
      if (HANDLE_TYPE.test(parameter.type ?? '')) aliases.set(parameter.name, 't');
      else aliases.delete(parameter.name);
      parameter.name = aliases.get(parameter.name) ?? parameter.name;
    }
    rewriteChildren(lambda, walk);
    aliases = outer;
  };
  const noteAlias = ({ targets: [target], value }: Binding): void => {
    const [first] = value?.kind === 'group' && value.role === 'other' && !value.operator ? value.items : [value];
    const alias = first && (packageMadeBy(first, text) ?? (isSpareHandle(first) ? SPARE_HANDLE : undefined));
    if (target && alias) aliases.set(target.name, alias);
  };
  const walk: Rewrite = (expression) => {
    if (expression.kind === 'lambda') walkFunction(expression);
    else rewriteChildren(expression, walk);
    if (expression.kind === 'name') expression.name = aliases.get(expression.name) ?? expression.name;
    else if (expression.kind === 'binding') noteAlias(expression);
    else if (expression.kind === 'call') return asChecksRead(expression);
    else if (expression.kind === 'conditional') return asAssertions(expression);
    else if (expression.kind === 'group') joinOwnBlock(expression);
    return expression;
  };
  rewriteMembers(module, walk);
}

function asAssertions(branching: Conditional): Expression {
  const { test, then, otherwise } = branching;
  const statements = asAssertion(branching, test, then)?.concat(otherwise ?? []) ?? [branching];
  return statements.length === 1 && statements[0] ? statements[0] : group('block', branching, statements);
}

/** An `if` that starts with a statement is a block already. */
function joinOwnBlock(block: Group): void {
  const last = block.items.at(-1);
  if (
    block.role === 'block' &&
    last?.kind === 'group' &&
    last.role === 'block' &&
    last.start === block.start &&
    last.end === block.end
  )
    block.items.splice(-1, 1, ...last.items);
}
