/** Whether code refuses something for a reason of security. Most conditions that throw only guard against mistakes. */
import { wordsInCode } from '../support/words.ts';
import { chainOf, childrenOf, type Expression } from '../syntax/expression.ts';
import { REFUSAL, SECURITY } from '../vocabulary/denial.ts';
/** What a programmer got wrong, and not a caller who may be hostile. */
const MISTAKE =
  /\b(?:type error|range error|null pointer|argument null|illegal state|invalid operation|not (?:implemented|supported)|unsupported operation|config\w*|options?|deprecated|assertion)\b/;
/** An error that advises whoever sets a library up. */
const ADVICE = /\b(?:misconfigur\w+|settings?|warning|consider|instance|integer)\b/;
/** A condition that asks only for a type or a switch. */
const PLUMBING = /^(?:[!( ]*(?:[\w.]+ instanceof [\w. ]*\w|[\w.]*Enabled\([\w, ]*\))[) ]*(?:\|\||&&|$))+$/;
const WIRING = /\b(?:manager|service|factory|resolver|provider|type|set)(?: null)?$/;
const MISSING_ARGUMENT = /\b(?:illegal argument|argument exception|be null|null \w+ (?:is|are))\b/;
const BAD_ARGUMENT =
  /\b(?:illegal argument|argument exception|requires?|must (?:be|have)|(?:cannot|can t|not) be (?:null|empty))\b/;
/** A variable of such a name holds the answer of a check. */
const ANSWER =
  /^(?:is|has|can) |\b(?:equal|valid|verified|matches|allowed|permitted|granted|ok|passed|approved|confirmed|trusted|authenticated|authori[sz]ed|active|locked|banned|blocked|revoked|expired|suspended|denied)$/;
/** A function of such a name refuses by answering yes. */
const ASKS_IF_REFUSED =
  /^(?:requires|needs)\b|^(?:is|are|has|should|must)\b(?!.*\b(?:not|non)\b).*\b(?:den(?:y|ied)|block(?:ed)?|reject(?:ed)?|forbidden|revoked|expired|locked|banned|limited|throttled|exceeded|invalid|unauth\w+|(?:black|block|deny) ?listed)\b/;
const DECIDES =
  /^(?:is|can|may|has|verif|check|validat|match|authori[sz]|authenticat|permit|implie|allow|do credentials)/;
const CHECKING_CALL =
  /^(?:(?:check|assert|require|ensure|verify|validate|enforce|demand) |authori[sz]e$|authenticate$|deny)/;

export const speaksOfSecurity = (name: string): boolean => SECURITY.test(wordsInCode(name));

export interface Surroundings {
  text: string;
  /** The name of the function around, and of the file. */
  routine: string;
  file: string;
  /** A control names the file, so it is about security whatever its words. */
  isControlCode: boolean;
  /** Where the function around ends. */
  routineEnd: number;
  /** The file's functions, by name. */
  functions: ReadonlyMap<string, Expression>;
}

export const statementsOf = (branch: Expression): readonly Expression[] =>
  branch.kind === 'group' && branch.role === 'block' ? branch.items : [branch];

export const leaves = (statement: Expression | undefined): boolean =>
  statement?.kind === 'group' && (statement.role === 'throw' || statement.role === 'return');

/** It only asks whether something is there. */
export function isPresenceTest(test: Expression): boolean {
  if (test.kind === 'name') return !ANSWER.test(wordsInCode(test.name));
  if (test.kind === 'call')
    return /^(?:is(?:Null|Empty|Blank)\w*|has(?:Text|Length))$/i.test(chainOf(test).links.at(-1)?.name ?? '');
  if (test.kind !== 'group') return false;
  const isNothing = (item: Expression): boolean =>
    /^(?:null|undefined)$/.test(item.kind === 'literal' ? item.text : item.kind === 'name' ? item.name : '');
  const [size, bound] = test.items.map((item) =>
    item.kind === 'literal' ? item.text : chainOf(item).links.at(-1)?.name,
  );
  if (/^(?:length|size)$/.test(size ?? '') && bound === '0' && test.operator === '>') return true;
  if (/^[=!]==?$/.test(test.operator ?? ''))
    return test.items.some((item) => isNothing(item) || (item.kind === 'group' && item.operator === 'typeof'));
  return /^(?:!|&&|\|\|)$/.test(test.operator ?? '') && test.items.every(isPresenceTest);
}

/** Whether these statements deny, when they follow from `test`. */
export function denies(statements: readonly Expression[], test: Expression, around: Surroundings): boolean {
  const { text, routine, file, isControlCode } = around;
  const wordsOf = ({ start, end }: Expression): string => wordsInCode(text.slice(start, end));
  const last = statements.at(-1);
  // A branch that decides again is no refusal itself, and what is only logged refuses nothing.
  if (!last || (!leaves(last) && statements.some((each) => each.kind === 'conditional'))) return false;
  const acting = statements.filter(
    (each) => each.kind !== 'conditional' && !/^\s*(?:this )?(?:log(?:ger)?|console|try)\b/.test(wordsOf(each)),
  );
  const told = [...acting.filter((each) => !holdsFunction(each)), ...refusalMaker(last, around)];
  const said = told.map(wordsOf).join(' ');
  const asked = wordsOf(test);
  const [value] = last.kind === 'group' && last.role === 'return' ? last.items : [];
  const isSent =
    leaves(last) ||
    (last.kind === 'group' &&
      last.role === 'statement' &&
      !/^[\w.]+(?<![sS]tatus|[cC]ode)\s*=[^=]/.test(text.slice(last.start, last.end)) &&
      /\b(?:40[13]|429|send error|redirect|abort|forbid\w*|unauthori[sz]ed|deny|throw)\b/.test(wordsOf(last)));
  // To read a message from the options is not to complain of them.
  const complaint = wordsInCode(text.slice(last.start, last.end).replace(/\b(?:options?|config)\??\.(?=\w)/g, ''));
  if (!isSent || (MISTAKE.test(complaint) && !/\b(?:40[13]|429)\b/.test(said))) return false;
  if (isPresenceTest(test) && (MISSING_ARGUMENT.test(said) || WIRING.test(asked.trim()))) return false;
  if (PLUMBING.test(text.slice(test.start, test.end)) && !/\b(?:40[13]|unauth\w+|forbid\w*)\b/.test(said)) return false;
  if (REFUSAL.test(said)) return !/\bwarning\b/.test(complaint);
  if (ADVICE.test(complaint)) return false;

  const isAsked = SECURITY.test(asked) && !isPresenceTest(test);
  const isAbout = isControlCode || SECURITY.test(`${asked} ${wordsInCode(routine)} ${wordsInCode(file)}`);
  if (last.kind === 'group' && last.role === 'throw')
    return BAD_ARGUMENT.test(said) || /^\s*throw \w+\s*$/.test(wordsOf(last))
      ? isAsked
      : isAbout || SECURITY.test(said);
  if (value?.kind === 'literal' && value.text === String(ASKS_IF_REFUSED.test(wordsInCode(routine))))
    return isAsked || (isAbout && DECIDES.test(wordsInCode(routine)) && !isPresenceTest(test));
  if (isAsked && /\b(?:ok|valid|success|allowed) false\b/.test(said)) return true;
  if (isAsked && value?.kind === 'literal' && value.text === 'null' && routine.startsWith('verify')) return true;
  // It stops a chain: it returns nothing where it could have gone on, or hands on an error.
  const stops =
    last.kind === 'group' && last.role === 'return' && (!value || (value.kind === 'literal' && value.text === 'null'));
  return (
    (stops && isAsked && /\b(?:next|chain)\b/.test(text.slice(last.end, last.end + 300))) ||
    (isAbout && /\b(?:next new \w*|reject|status 4\d\d|bad request)\b/.test(said))
  );
}

/** In `throw blockError(c)`, the function of the same file that only builds the refusal. */
function refusalMaker(last: Expression, { functions }: Surroundings): Expression[] {
  const [value] = last.kind === 'group' && leaves(last) ? last.items : [];
  const maker = value?.kind === 'call' && value.callee.kind === 'name' ? functions.get(value.callee.name) : undefined;
  return maker && childrenOf(maker).every(({ kind }) => kind !== 'conditional') ? [maker] : [];
}

/** Whether these statements go on with a chain and leave, in a function that refuses further down. */
export function admits(statements: readonly Expression[], test: Expression, around: Surroundings): boolean {
  const { text, routineEnd, functions } = around;
  const last = statements.at(-1);
  if (!last || !leaves(last) || isPresenceTest(test)) return false;
  const goesOn = ({ kind, start, end }: Expression): boolean =>
    kind !== 'conditional' &&
    /^(?:return )?(?:await )?(?:next\(\)|\w*[cC]hain\.(?:doF|f)ilter\()/.test(text.slice(start, end));
  const below = text.slice(last.end, routineEnd);
  const thrown = Array.from(below.matchAll(/\bthrow (\w+)\(/g), ([, name = '']) => functions.get(name) ?? []).flat();
  const refusals = [below, ...thrown.map(({ start, end }) => text.slice(start, end))];
  return statements.some(goesOn) && refusals.some((code) => REFUSAL.test(wordsInCode(code)));
}

const holdsFunction = (expression: Expression): boolean =>
  expression.kind === 'lambda' || childrenOf(expression).some(holdsFunction);

/** A call that stands alone and throws if it is not content: `checkPermission(user)`. */
export function checkingCallee(statement: Expression): string | undefined {
  const [call] = statement.kind === 'group' && statement.role === 'statement' ? statement.items : [];
  const name = call?.kind === 'call' ? (chainOf(call).links.at(-1)?.name ?? '') : '';
  const words = wordsInCode(name);
  return CHECKING_CALL.test(words) && SECURITY.test(words) && !MISTAKE.test(words) && !WIRING.test(words)
    ? name
    : undefined;
}
