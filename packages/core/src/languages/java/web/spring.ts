/** Spring MVC and WebFlux with annotations, and Spring Security. */
import type { FunctionOutline, Marking } from '../../../model/outline.ts';
import type { Argument, Blanket, Framework, Step, Web } from '../../../model/wiring.ts';
import { sha256 } from '../../../support/text.ts';
import { COMPUTED, flattened, methodsIn, namesIn, printedStep, textIn } from '../../../support/values.ts';

const MATCHER = /^(?:(?:request|ant|mvc|regex|path)Matchers|any(?:Request|Exchange)|matchers|dispatcherTypeMatchers)$/;
const DECISION =
  /^(?:has(?:Any)?(?:Role|Authority)|hasIpAddress|(?:fullyA|a)uthenticated|rememberMe|access|denyAll|permitAll|anonymous)$/;
/** What the framework answers by itself. */
const BUILT_IN = /^(?:EndpointRequest|PathRequest|DispatcherType|CorsUtils)$/;

const METHOD_SECURITY = 'method security';
/** Each annotation does nothing unless it is switched on so. */
const SWITCHES: [annotation: RegExp, setting: RegExp][] = [
  [
    /^@(?:Pre|Post)(?:Authorize|Filter)\b/,
    /^@Enable(?:Reactive)?MethodSecurity(?!.*prePostEnabled ?= ?false)|prePostEnabled ?= ?true/,
  ],
  [/^@Secured\b/, /securedEnabled ?= ?true/],
  [/^@(?:RolesAllowed|DenyAll)\b/, /jsr250Enabled ?= ?true/],
];

/** Patterns are texts, or stand in calls that make a matcher of one. */
function patternsIn(args: readonly Argument[]): { paths: string[]; methods: string[] } {
  const parts = flattened(args).map((each) => {
    const { value } = each;
    const methods = methodsIn([each]);
    if (methods.length > 0 || namesIn(value).some((name) => BUILT_IN.test(name))) return { paths: [], methods };
    const inner = value.kind === 'foreign' ? value.steps.at(-1)?.args : undefined;
    return inner?.length ? patternsIn(inner) : { paths: [textIn(value)], methods: [] };
  });
  return { paths: parts.flatMap(({ paths }) => paths), methods: parts.flatMap(({ methods }) => methods) };
}

/** The method that a call stands in, and the annotations on that and on its class. */
function homeOf({ file, at }: Step): { routine?: FunctionOutline; markings: Marking[] } {
  const holds = (each: { at: number; end: number }): boolean => each.at <= at && at < each.end;
  const routine = file.functions.find((each) => !each.isNested && holds(each));
  return {
    routine,
    markings: [...(routine?.markings ?? []), ...file.types.filter(holds).flatMap((type) => type.markings)],
  };
}

/** Without its `@Bean`, nothing calls the method that builds a chain. */
function isNeverCalled(routine: FunctionOutline | undefined, web: Web): boolean {
  return (
    !!routine &&
    !routine.markings &&
    routine.parameters.flat().some(({ type = '' }) => type.endsWith('HttpSecurity')) &&
    !/^(?:configure|init|customize|accept)$/.test(routine.name) &&
    !web.files.some(({ calls }) => calls.some(({ name }) => name === routine.name))
  );
}

/** Each function that builds a filter chain has one list of rules. */
function addRule(matcher: Step, decision: string, text: string, web: Web, within: string): void {
  const { file, line, at, args = [] } = matcher;
  const { routine, markings } = homeOf(matcher);
  if (isNeverCalled(routine, web)) return;
  const { paths, methods } = patternsIn(args);
  const limits = web.settings.filter((each) => each.name === within && each.file === file).map(({ value }) => value);
  const isAll = args.length === 0 || (paths.length === 0 && methods.length > 0);
  const use = /^(?:permitAll|anonymous)$/.test(decision)
    ? undefined
    : web.declare({
        file,
        line,
        at,
        kind: 'rule',
        text,
        within,
        onlyIf: markings.find(({ name }) => /^(?:Profile|ConditionalOn(?:Property|Expression))$/.test(name))?.text,
        digest: sha256([paths, methods, text.slice(text.lastIndexOf(decision))].join()).slice(0, 12),
      });
  if (paths.some((path) => path.includes(COMPUTED)) || matcher.name === 'regexMatchers') web.note(matcher, 'rule');
  const rule = {
    file,
    line,
    at,
    use,
    paths: isAll ? undefined : paths,
    methods,
    only: limits.length > 0 ? limits : undefined,
    list: 'Spring Security',
  };
  // A chain for some paths is asked before one for all.
  const before = rule.only
    ? web.blankets.findIndex(({ list, only, isFirst }) => list === rule.list && !only && !isFirst)
    : -1;
  web.blankets.splice(before < 0 ? web.blankets.length : before, 0, rule);
}

function onCall(steps: readonly Step[], step: Step, web: Web, within: string): void {
  const { name, args = [], file, line, at } = step;
  const before = steps.at(-2);
  const limits = (): string[] =>
    web.settings.filter((each) => each.name === within && each.file === file).map(({ value }) => value);
  const blanketOf = (registration: Step | undefined): Blanket | undefined =>
    web.blankets.findLast(
      ({ use }) =>
        use?.file === file && use.line >= (registration?.line ?? 0) && use.at === startOf(registration?.args?.[0]),
    );
  if (DECISION.test(name) && before?.args && MATCHER.test(before.name))
    addRule(before, name, `${printedStep(before)}.${printedStep(step)}`, web, within);
  else if (
    name === 'authorize' &&
    args.length > 1 &&
    DECISION.test(namesIn(args.at(-1)?.value ?? { kind: 'unknown' }).at(-1) ?? '')
  )
    addRule(
      { ...step, args: args.slice(0, -1).filter(({ value }) => !namesIn(value).some((each) => MATCHER.test(each))) },
      namesIn(args.at(-1)?.value ?? { kind: 'unknown' }).at(-1) ?? '',
      printedStep(step),
      web,
      within,
    );
  else if (MATCHER.test(name) && steps.some((each) => each.name === 'ignoring'))
    web.blankets.unshift({ file, line, at, ...patternsIn(args), list: 'Spring Security', isFirst: true });
  else if (
    /^(?:security|ant|mvc)Matcher$/.test(name) &&
    !before?.name.endsWith('Matchers') &&
    (steps.length === 1 || steps.some((each) => /Security$|^http$/.test(each.name)))
  )
    web.settings.push(...patternsIn(args).paths.map((value) => ({ file, line, at, name: within, value })));
  else if (/^add(?:Filter(?:Before|After|At)?|Interceptor)$|^setFilter$|^FilterRegistrationBean$/.test(name))
    web.blankets.push(
      ...args
        .slice(0, 1)
        .flatMap((each) => web.useOf(each, 'middleware', within))
        .map((use) => ({ ...use, use, only: limits().length > 0 ? limits() : undefined })),
    );
  else if (/^(?:add|exclude)(?:Path|Url)Patterns$/.test(name)) {
    const blanket =
      blanketOf(
        steps.findLast((each) => /^addInterceptor$|^FilterRegistrationBean$/.test(each.name) && each.args?.length),
      ) ?? (name === 'addUrlPatterns' ? web.blankets.findLast(({ use }) => use?.within === within) : undefined);
    const paths = patternsIn(args).paths.map((path) =>
      name === 'addUrlPatterns' ? path.replace(/\/\*$/, '/**') : path,
    );
    if (blanket && name.startsWith('add')) blanket.paths = [...(blanket.paths ?? []), ...paths];
    else if (blanket) blanket.except = [...(blanket.except ?? []), ...paths];
  }
}

function startOf(argument: Argument | undefined): number | undefined {
  let term = argument?.term;
  while (term?.is === 'member') term = term.object;
  return term?.at;
}

export const spring: Framework = {
  module: /^org\.springframework\.(?:web|security)\b/,
  guards: /^(?:PreAuthorize|PostAuthorize|PreFilter|PostFilter|Secured|RolesAllowed|DenyAll)$/,
  exemptions: [
    [/^PermitAll\b/, /^@(?:RolesAllowed|DenyAll)/],
    [/^PreAuthorize\("permitAll(?:\(\))?"\)/, /^@PreAuthorize/],
  ],
  controllers: {
    marker: /^(?:Rest)?Controller$/,
    client: /^FeignClient$/,
    path: /^RequestMapping$/,
    verb: /^(Get|Post|Put|Patch|Delete)Mapping$/,
    resolver: /^(Query|Mutation|Subscription)Mapping$/,
    methodWins: /^(?:PreAuthorize|PostAuthorize|Secured|RolesAllowed)$/,
  },
  onCall({ steps }, web, within) {
    const step = steps.at(-1);
    if (step) onCall(steps, step, web, within);
    return undefined;
  },
  isInForce({ text }, web) {
    const [, setting] = SWITCHES.find(([annotation]) => annotation.test(text)) ?? [];
    const isOwn =
      !text.startsWith('@RolesAllowed') ||
      !web.files.some(({ imports }) => imports.some(({ from }) => from.includes('.ws.rs')));
    return (
      !setting || !isOwn || web.settings.some(({ name, value }) => name === METHOD_SECURITY && setting.test(value))
    );
  },
  // Spring Boot puts a filter that is a bean before every request.
  onFile(file, web) {
    for (const type of file.types) {
      const { name, line, at, markings, bases } = type;
      for (const marking of markings.filter((each) => /^Enable\w*MethodSecurity$/.test(each.name)))
        web.settings.push({ file, line, at, name: METHOD_SECURITY, value: marking.text });
      const isBean =
        markings.some((each) => /^(?:Component|WebFilter)$/.test(each.name)) &&
        bases.some((base) => /^(?:OncePerRequest|Web|Http|)Filter$|^GenericFilterBean$/.test(base.name));
      if (!isBean || web.blankets.some(({ use }) => use?.text.toLowerCase().includes(name.toLowerCase()))) continue;
      const uses = web.useOf(
        { value: { kind: 'type', file, type }, term: { is: 'name', name, line, at }, file },
        'middleware',
        name,
      );
      web.blankets.push(...uses.map((use) => ({ ...use, use })));
    }
  },
};
