/** The text that makes a guard switchable. `hooks/jvm/methodatlas/Guards.java` is what it calls. */
import { posix } from 'node:path';
import type { Switcher, SwitchRequest, Wrapping } from '../../model/switch.ts';
import { best } from '../../support/collections.ts';
import type { Call } from '../../syntax/expression.ts';
import { expressionsOf } from '../../syntax/module.ts';
import {
  around,
  type ConditionCalls,
  decoratorAt,
  guardingCall,
  isPartial,
  ofCondition,
  standsAlone,
  testOf,
  textOf,
  valueOf,
} from '../shared/switches.ts';

export const RUNTIME = 'methodatlas.Guards';
export const CONDITION: ConditionCalls = {
  when: `${RUNTIME}.condition`,
  isSkipped: `${RUNTIME}.isSkipped`,
  answered: `${RUNTIME}.answered`,
  brackets: ['', ''],
};

/** Both this annotation and `@PreAuthorize` are switched on. */
const heeding = (setting: string): string =>
  String.raw`@EnableMethodSecurity\((?![^)]*prePostEnabled ?= ?false)[^)]*${setting} ?= ?true`;

const quoted = (roles: string): string =>
  Array.from(roles.matchAll(/"([\w:.-]+)"/g), ([, role = '']) => `'${role}'`).join(', ');

function expressionFor(name: string, written: string, { findAnywhere }: SwitchRequest): string | undefined {
  if (/^@(?:Secured|RolesAllowed)\([\s{[]*(?:"[\w:.-]+"[\s,]*)+[}\]\s]*\)$/.test(written))
    return (
      findAnywhere(heeding(name === 'Secured' ? 'securedEnabled' : 'jsr250Enabled')) &&
      `${name === 'Secured' ? 'hasAnyAuthority' : 'hasAnyRole'}(${quoted(written)})`
    );
  // The project's own, where it only stands for an expression.
  const others = String.raw`(?:@(?:Target|Retention|Documented|Inherited|MustBeDocumented)\b(?:\([^)]*\))?\s+)*`;
  const definition = String.raw`(?:^|[;}]|import \S+)\s*${others}@PreAuthorize\("([^"\\{]*)"\)\s+${others}(?:public )?(?:@interface|annotation class) ${name}\b`;
  return written === `@${name}` ? findAnywhere(definition)?.[1] : undefined;
}

/** Spring evaluates an expression, which can call the switch. An annotation that has none is written as one. */
export function ofAnnotation(request: SwitchRequest): Wrapping[] | undefined {
  const { number, source } = request;
  const annotation = decoratorAt(request);
  if (!annotation) return undefined;
  const call = `T(${RUNTIME}).allows(${number}, `;
  const written = textOf(request, annotation);
  const [, lead, value] =
    /^(@(?:[\w.]+\.)?(?:Pre|Post)Authorize\s*\(\s*(?:value\s*=\s*)?)([^]*)\)$/.exec(written) ?? [];
  if (lead && value)
    return around({ start: annotation.start + lead.length, end: annotation.end - 1 }, `"${call}" + `, ' + ")"');
  // One on a method would replace another on its class.
  const test =
    written.includes('\n') || /^@PreAuthorize/m.test(source)
      ? undefined
      : expressionFor(annotation.name, written, request);
  const before = `@org.springframework.security.access.prepost.PreAuthorize("${call}${test ?? ''})")`;
  return test === undefined
    ? undefined
    : [{ start: annotation.start, end: annotation.end, replaces: true, before, after: '' }];
}

/** `requestMatchers(…).hasRole(…)` with all of the chain before it, which gives the list of rules. */
export function ofRule({ number, module, source, at }: SwitchRequest): Wrapping[] | undefined {
  const calls = expressionsOf(module).filter((each) => each.kind === 'call');
  // A member stands where its name does.
  const objectEnd = ({ callee }: Call): number =>
    callee.kind === 'member' && callee.object.end <= at && source.startsWith(`.${callee.name}`, at)
      ? callee.object.end
      : 0;
  const matcher =
    best(calls, objectEnd)[0] ?? calls.find(({ callee }) => callee.kind === 'name' && callee.start === at);
  const decision =
    matcher?.callee.kind === 'name' && matcher.callee.name === 'authorize'
      ? matcher.args.at(-1)
      : calls.find(({ callee }) => callee.kind === 'member' && callee.object === matcher);
  return decision && around(decision, `${RUNTIME}.rule(${number}, `);
}

/** A filter or an interceptor where it is registered. */
export function ofMiddleware(
  request: SwitchRequest,
  classOf = (type: string): string => `${type}.class`,
): Wrapping[] | undefined {
  const { number, source, at } = request;
  const [, method] =
    /\b(addFilter(?:Before|After|At)|addInterceptor)\(\s*$/.exec(source.slice(Math.max(0, at - 200), at)) ?? [];
  // Another filter may be placed by this one's class, which the switch would hide.
  const isLandmark = Array.from(
    source.matchAll(/addFilter\w+\([^;]*?(\w+)(?:\.|::)class/g),
    ([, name = '']) => name,
  ).some((name) => request.text.toLowerCase().includes(name.toLowerCase()));
  const value = method && !isLandmark ? valueOf(request) : undefined;
  const type =
    method === 'addInterceptor'
      ? 'org.springframework.web.servlet.HandlerInterceptor'
      : `${source.includes('WebSecurityConfigurerAdapter') ? 'javax' : 'jakarta'}.servlet.Filter`;
  return value && around(value, `${RUNTIME}.middleware(${number}, ${classOf(type)}, `);
}

function ofCall(request: SwitchRequest): Wrapping[] | undefined {
  const { number, nodes } = request;
  const call = guardingCall(request);
  const statement = call && standsAlone(request, call) && nodes.find((each) => textOf(request, each).endsWith(';'));
  if (!statement) return call && around(call, `${RUNTIME}.call(${number}, () -> `);
  const name = `methodatlas${number}`;
  return around(
    statement,
    `{ int ${name} = ${RUNTIME}.refusals(); try { `,
    ` ${RUNTIME}.returned(${number}, ${name}); } catch (Exception ${name}e) { if (${RUNTIME}.refuses(${number})) throw ${name}e; } }`,
  );
}

function switchOf(request: SwitchRequest): Wrapping[] | undefined {
  const { kind } = request;
  if (kind !== 'condition')
    return { annotation: ofAnnotation, rule: ofRule, call: ofCall, middleware: ofMiddleware }[kind](request);
  const test = testOf(request);
  // The code behind it needs the variable that a pattern declares.
  if (!test || /\binstanceof [\w.<>?]+(?: \w|\()/.test(textOf(request, test))) return undefined;
  return ofCondition(request, test, CONDITION);
}

export const companions: NonNullable<Switcher['companions']> = (file, { namespace }, shipped) => {
  const folder = posix.dirname(file);
  const own = `/${namespace.replaceAll('.', '/')}`;
  const sourceRoot =
    /^(?:.*\/)?src\/\w+\/(?:java|kotlin)/.exec(file)?.[0] ??
    (`/${folder}`.endsWith(own) ? folder.slice(0, -own.length) : folder);
  return [[posix.join(sourceRoot, 'methodatlas/Guards.java'), shipped('hooks/jvm/methodatlas/Guards.java')]];
};

export const switcher: Switcher = { switchOf, isPartial, companions };
