/** Code that looks like a refusal and stops nobody. It is no guard, so that the gate misses the one that it was. */
import { wordsIn } from '../../support/words.ts';
import { type Call, childrenOf, type Expression, type Group, type Span } from '../../syntax/expression.ts';
import { REFUSES } from '../../vocabulary/guards.ts';
import { leaves, logs, nameOfCall, statementsOf, valueOf } from './refusal.ts';

type CodeOf = (span: Span) => string;

/** What gives an exception or a response, and neither throws nor sends it. */
const BUILDS =
  /^(?!Throw|Raise|Send|Write|Set|Add|Handle|Render|Report|Respond|Serve|Abort)[A-Z]\w*(?:Exception|Error|Denied)$|^(?:HttpResponse\w*|(?:J[sS][oO][nN]|Redirect)?Response|jsonify|make_response|Forbid(?:den)?|Unauthorized|Challenge)$/;
const NEXT_IN_CHAIN = /^(?:return |await )*(?:next\(|\w*[cC]hain\.doFilter\(|next\.ServeHTTP\()/;
/** The libraries' own ways to answer, after which the function runs on. */
const ONLY_SENDS =
  /^(?:await )?(?:(?:res|response|reply)\.(?:sendStatus|sendError|(?:status|code)\(.*\)\s*\.(?:send|json|end))|http\.Error)\(/;
const CATCHES_ALL = /^(?:except|catch)\s*:?\s*$|\b(?:(?:Base|Runtime|HTTP)?Exception|Throwable)\b/;

/** A `throw` or a `return` is missing before it, or the one stands for the other. */
export function isOnlyBuilt(statement: Expression | undefined): boolean {
  if (statement?.kind !== 'group') return false;
  const whole = valueOf(statement);
  // Flask's `body, status`.
  const [value] = whole?.kind === 'group' && whole.role === 'list' ? whole.items : [whole];
  if (value?.kind !== 'call') return false;
  const name = nameOfCall(value);
  if (statement.role === 'return') return /^[A-Z]\w*Exception$/.test(name) && value.callee.kind === 'name';
  const [first] = value.args;
  // A function of such a name that is given a variable may be given the response to write to.
  const mayWrite = value.callee.kind !== 'name' || (first?.kind === 'name' && /^[a-z]/.test(first.name));
  return statement.role === 'statement' && (value.form === 'new' || (BUILDS.test(name) && !mayWrite));
}

/** Whether a branch that does not leave sends its answer, and the request goes on to `next` all the same. */
export function goesOnAfter(branch: Expression, next: Expression, codeOf: CodeOf): boolean {
  if (/abort|throw|assert/i.test(codeOf(branch))) return false;
  if (NEXT_IN_CHAIN.test(codeOf(next))) return true;
  const last = statementsOf(branch).at(-1);
  // Another condition may do the work of an `else`.
  const acts =
    next.kind === 'conditional'
      ? leaves(statementsOf(next.then).at(-1))
      : !logs(next) && !(leaves(next) && childrenOf(next).length === 0);
  return acts && !!last && ONLY_SENDS.test(codeOf(last));
}

/** Nothing waits for it, and it is not given what comes next either. */
export function isUnawaited(statement: Expression, { form, start, args }: Call): boolean {
  const isHandedOn = args.some(
    (each) => each.kind === 'lambda' || (each.kind === 'name' && /^(?:next|done|cb|callback)$/.test(each.name)),
  );
  // Else a word such as `yield` or `go` stands before it.
  return form !== 'awaited' && statement.start === start && !isHandedOn;
}

const isQuiet = (node: Expression): boolean =>
  node.kind === 'group' && (node.role === 'block' || node.role === 'other')
    ? node.items.every(isQuiet)
    : node.kind === 'name' || logs(node);

/** The last statement of a `try`, if nothing depends on whether that throws. */
export function swallowedIn({ items }: Group): Expression | undefined {
  const [tried, ...handlers] = items;
  const catches = handlers.map((each) => (each.kind === 'group' && isQuiet(each) ? each.catches : undefined));
  const isSwallowed =
    !catches.includes(undefined) && catches.some((head = '') => CATCHES_ALL.test(head) || REFUSES.test(wordsIn(head)));
  return tried && isSwallowed ? statementsOf(tried).at(-1) : undefined;
}

/** Without what stands behind a `return`. A function may be declared there, and called above. */
export function withoutDeadCode(items: readonly Expression[]): readonly Expression[] {
  const end = items.findIndex((item) => item.kind === 'group' && item.role === 'return');
  const declares = (item: Expression): boolean =>
    item.kind === 'lambda' || (item.kind === 'binding' && item.value?.kind === 'lambda');
  // Go's labels and a switch's cases are ways in.
  const isDead = (item: Expression): boolean => !declares(item) && !(item.kind === 'group' && item.role === 'other');
  return end < 0 || end === items.length - 1 ? items : items.filter((item, at) => at <= end || !isDead(item));
}
