/** Whether a check on a mock fixes what the code decided, or shows only that the mock was consulted. */
import { lookUp } from '../model/scope.ts';
import { chainOf, childrenOf } from '../model/syntax.ts';
import { shorten } from '../support/text.ts';
import type { Given } from './given.ts';
import type { Matcher } from './matcher.ts';
import { type Probe, throughHelpers, type Value } from './probe.ts';
import type { VerifiedCall } from './verified-call.ts';

export interface PinningContext {
  given: () => Given;
  match: Matcher;
  /** Callees that the user named as granting or denying. */
  isDecisive: (name: string) => boolean;
}

/** Words of a call that is itself the grant or the denial. */
const DECIDES =
  /^(?:next|do ?filter|proceed|commence|forward|redirect|send (?:error|redirect|status)|(?:set )?status|abort|close|disconnect|destroy|terminate|kill|error|fail|failure|login$|consent$)\b|\b(?:den(?:y|ied)|reject\w*|refus\w+|forbid\w*|unauthori[sz]ed|challenge|revoke|invalidate|evict|expire|(?:un)?lock|block|ban|disable|(?:log|sign) ?out|sign ?in|grant|delete|remove|clear|on \w* ?(?:failure|success|error))\b/;
/** Words of a call that only asks. What matters is what the code makes of the answer. */
const ASKS =
  /^(?:get|find|load|read|fetch|lookup|resolve|query|is|has|can|exists?|check|verify|validate|matches|compare|authenticate|authorize|en(?:code|crypt)|de(?:code|crypt)|hash|generate|convert|parse)\b/;
/** A callback through which the code gives its result. */
const ANSWERS = /^(?:on|callback|cb|done|json|send|end|write|emit)\b/;
const SEVERAL = 3;
/** Objects of the request at hand, which code passes along as they are. */
const AMBIENT = /^(?:undefined|null|default|this|None|Empty|CancellationToken|_?ct)$/;
const DEEPEST = 6;

const wordsOf = (name: string): string =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
    .toLowerCase()
    .replace(/^(?:mock|spy|fake|stub) /, '');

type Origin = 'chosen' | 'predicate' | 'own' | 'any';

/** Where each part of an expected value comes from. */
function originsOf(written: Value, context: PinningContext, depth = 0): [Origin, string][] {
  const value = throughHelpers(written);
  const { expression, scope } = value;
  const inside = (parts = childrenOf(expression), site = value): [Origin, string][] =>
    depth > DEEPEST ? [] : parts.flatMap((part) => originsOf({ ...site, expression: part }, context, depth + 1));
  if (expression.kind === 'lambda') return [['predicate', '']];
  if (expression.kind === 'property' && !context.given().hasName(expression.name)) {
    const inner = inside();
    return inner.some(([origin]) => origin === 'chosen') ? inner : [['chosen', `\`${expression.name}\``]];
  }
  if (expression.kind === 'literal') {
    if (expression.text === 'null' || expression.text === '') return [];
    return [
      [
        context.given().hasText(expression.text) ? 'own' : 'chosen',
        expression.isString ? `"${expression.text}"` : expression.text,
      ],
    ];
  }
  if (expression.kind !== 'name' && expression.kind !== 'member' && expression.kind !== 'call') return inside();

  const { links, head } = chainOf(expression);
  const [root = '', last = ''] = [links[0]?.name, links.at(-1)?.name];
  const variable = lookUp(scope, root);
  const args = links.flatMap(({ call }) => call?.args ?? []);
  if (context.match({ links }).isWildcard) return [['any', '']];
  if (head) return inside([head, ...args]);
  if (AMBIENT.test(root) || AMBIENT.test(last) || last === 'class') return [];
  const isConstant = /^\p{Lu}/u.test(root) && !variable?.value && links.every(({ call }) => !call);
  if (isConstant) return [[context.given().hasName(last) ? 'own' : 'chosen', last]];
  // A matcher or a constructor only wraps its arguments.
  if (!variable?.value && !variable?.type && args.length > 0) return inside(args);
  if (variable?.value && !context.given().hasName(root))
    return inside([variable.value], { ...value, scope: variable.scope });
  return [['own', '']];
}

/** `why` is a clause about the check. */
export function pinningOf(
  probe: Probe,
  call: VerifiedCall,
  context: PinningContext,
): { isPinned: boolean; why: string } {
  const { callee, values, isCount, isCaptured } = call;
  const name = callee && !/^verify(?:All)?$/i.test(callee) ? `\`${callee}\`` : 'a mock';
  const pinned = (why: string): { isPinned: boolean; why: string } => ({ isPinned: true, why });
  const hollow = (why: string): { isPinned: boolean; why: string } => ({ isPinned: false, why });
  const words = wordsOf(callee);

  const isNone = isCount && values.some((value) => value.kind === 'literal' && /^(?:0|false)$/.test(value.text));
  const saysNone =
    !probe.isVerification &&
    probe.chain.links.some(
      (link) => /False|Falsy|^false$|Empty|^empty$|Null|Undefined|Zero/.test(link.name) && !/Not/.test(link.name),
    );
  if (probe.check.never === true || isNone === true || saysNone) return pinned(`it shows that ${name} is never called`);
  if (context.isDecisive(callee) || DECIDES.test(words)) return pinned(`calling ${name} is itself the decision`);

  if (probe.library?.effects?.some((each) => context.given().hasName(each)))
    return pinned('the mock is told which effects to expect');

  const origins = isCount ? [] : values.flatMap((expression) => originsOf({ ...probe, expression }, context));
  const has = (origin: Origin): [Origin, string] | undefined => origins.find(([each]) => each === origin);
  const chosen = has('chosen');
  if (has('predicate')) return pinned(`what ${name} is given must meet a condition`);
  if (chosen) return pinned(`${name} must get ${shorten(chosen[1], 40)}, which the test did not put in`);
  // To look inside what the code handed over is to look at what it built.
  if (isCaptured) return pinned('it asserts on a value that the code handed over');
  const own = origins.filter(([origin]) => origin === 'own').length;
  const isBuilt = values.some((value) => value.kind === 'call' && value.form === 'new');
  if (own > 0 && ANSWERS.test(words)) return pinned(`${name} gets the code's answer`);
  if (!ASKS.test(words) && (own >= SEVERAL || (isBuilt && own > 0)))
    return pinned(`${name} is the code's effect, and all that it gets is fixed`);
  if (has('own')) return hollow(`${name} is only checked with the test's own input`);
  return hollow(has('any') ? `${name} is only checked with wildcards` : `it only shows that ${name} was called`);
}
