/** ASP.NET Core: controllers, minimal APIs, and what is set for a whole application. */
import type { Term } from '../../../model/outline.ts';
import type { Argument, Blanket, Framework, Route, Step, Use, Web, WebSupport } from '../../../model/wiring.ts';
import { joinedPath, printed, printedStep } from '../../../support/values.ts';
import { MARKER } from '../names.ts';

function coverAll(step: Step, uses: Use[], web: Web, unless?: Blanket['unless']): void {
  web.blankets.push(...uses.map((use) => ({ file: step.file, line: step.line, at: step.at, use, unless })));
}

/** The type that a call names in its type argument, or else its first argument. */
function namedBy(step: Step, web: Web): Argument[] {
  const { typeArguments, file, line, at, args = [] } = step;
  const name = typeArguments?.replace(/[<>]/g, '');
  const term = { is: 'name', name: printedStep(step), line, at } as const;
  if (!name) return args.slice(0, 1).map((each) => ({ ...each, term }));
  const [type] = web.typesNamed(name, file);
  return [
    {
      file,
      term,
      value: type ? { kind: 'type', ...type } : { kind: 'foreign', from: '', steps: [{ file, line, at, name }] },
    },
  ];
}

const aspNetCore: Framework = {
  guards:
    /^(?:Authorize|(?:AutoValidate|Validate)Anti[fF]orgeryToken|EnableRateLimiting|RequiredScope|ServiceFilter|TypeFilter)$/,
  isGuard: ({ name, text }, _, web, file) =>
    !name.endsWith('Filter') ||
    web
      .typesNamed(/(?:typeof\(|<)([\w.]+)/.exec(text)?.[1] ?? '', file)
      .some((type) => web.canRefuse({ kind: 'type', ...type })),
  exemptions: [
    [/^AllowAnonymous\b/, /Authoriz|FallbackPolicy/],
    [/^IgnoreAntiforgeryToken\b/, /Anti[fF]orgery/],
    [/^DisableRateLimiting\b/, /RateLimit(?:ing|er)\b/],
  ],
  router: {
    creates: /^WebApplication\.Create(?:\w*Builder\.Build)?$/,
    types: /^(?:WebApplication|IEndpointRouteBuilder|RouteGroupBuilder)$/,
    evident: /^Map(?:Get|Post|Put|Patch|Delete|Methods|Group)$/,
    actions: [
      [/^Map(?:Get|Post|Put|Patch|Delete|Methods|Hub|)$/, 'route'],
      [/^MapGroup$/, 'group'],
      [/^AddEndpointFilter$/, 'use'],
      [/^Require(?:Authorization|RateLimiting)$/, 'guard'],
      [/^(?:AllowAnonymous|DisableAntiforgery|DisableRateLimiting)$/, 'exempt'],
    ],
    options: { methods: /^httpMethods$/ },
    givesRoute: true,
  },
  controllers: {
    path: /^Route$/,
    verb: /^Http(Get|Post|Put|Patch|Delete|Head|Options)$/,
    byConvention: ({ name, markings }, { isPublic, markings: own = [], name: action }) =>
      isPublic &&
      name.endsWith('Controller') &&
      !own.some((each) => each.name === 'NonAction') &&
      !/^(?:OnAction|Dispose)/.test(action)
        ? `${markings.some((each) => each.name === 'Area') ? '[area]/' : ''}[controller]/[action]/{id?}`
        : undefined,
    pathsOf(prefix, own, { type, routine }) {
      const argument = (markings: typeof type.markings | undefined, name: string): string | undefined => {
        const [first] = markings?.find((each) => each.name === name)?.args ?? [];
        return first?.is === 'text' ? first.text : undefined;
      };
      const tokens: Record<string, string | undefined> = {
        controller: type.name.replace(/Controller$/, ''),
        action: argument(routine.markings, 'ActionName') ?? routine.name.replace(/Async$/, ''),
        area: argument(type.markings, 'Area'),
      };
      const path = /^~?\//.test(own) ? joinedPath('', own.replace('~', '')) : joinedPath(prefix.replace(/^~/, ''), own);
      return [
        path.replace(/\[(controller|action|area)\]/gi, (token, name: string) => tokens[name.toLowerCase()] ?? token),
      ];
    },
  },
  onRouterCall(router, step, web) {
    const [path, methods, ...rest] = step.args ?? [];
    if (step.name === 'MapMethods' && path && methods)
      return web.call(router, { ...step, args: [path, { ...methods, name: 'httpMethods' }, ...rest] });
    return /^Map(?:Controllers|(?:Default|Area)?ControllerRoute|RazorPages|HealthChecks)$/.test(step.name)
      ? { kind: 'foreign', steps: [step] }
      : undefined;
  },
  onCall({ steps }, web, within) {
    const step = steps.at(-1);
    if (!step) return undefined;
    const { name, file, line, at } = step;
    const own = (text = printedStep(step)): Use[] => [
      web.declare({ file, line, at, kind: 'middleware', text, within }),
    ];
    const isAfter = (pattern: RegExp): boolean => steps.slice(0, -1).some((each) => pattern.test(each.name));
    if (
      name === 'UseMiddleware' ||
      (/^Add(?:Service)?$/.test(name) && steps.at(-2)?.name === 'Filters') ||
      (name === 'Use' && step.args?.[0]?.term.is === 'function')
    )
      coverAll(
        step,
        namedBy(step, web).flatMap((each) => web.useOf(each, 'middleware', within)),
        web,
      );
    else if (/^Use(?:Ip|Client)RateLimiting$/.test(name)) coverAll(step, own(), web);
    else if (name === 'RequireAuthorization' && isAfter(/^Map\w*Controller/))
      coverAll(step, own(), web, ({ handlers }) => !handlers[0]?.routine.owner?.endsWith('Controller'));
    else if (name === 'SetFallbackPolicy') coverAll(step, own(), web, hasPolicy);
    else if (name === 'MapRazorPages') web.note(step, 'mount');
    return undefined;
  },
  onFile(file, web) {
    const assignments = (terms: readonly Term[]): Term[] =>
      terms.flatMap((term) =>
        term.is === 'binding'
          ? term.targets[0]?.name.endsWith('.FallbackPolicy')
            ? [term]
            : []
          : 'items' in term
            ? assignments(term.items)
            : [],
      );
    for (const term of file.functions.flatMap(({ body = [] }) => assignments(body))) {
      if (term.is !== 'binding' || !term.value || term.value.is === 'constant') continue;
      const use = web.declare({
        file,
        line: term.line,
        at: term.at,
        kind: 'rule',
        text: `FallbackPolicy = ${printed(term.value)}`,
        within: '',
      });
      web.blankets.push({ ...use, use, unless: hasPolicy });
    }
  },
};

const hasPolicy = ({ uses }: Route): boolean => uses.some(({ text }) => text.includes('Authoriz'));

export const web: WebSupport = {
  frameworks: [aspNetCore],
  setUp:
    /\b(?:WebApplication|IApplicationBuilder|IEndpointRouteBuilder|RouteGroupBuilder|FallbackPolicy|SetFallbackPolicy)\b|\.Map(?:Get|Post|Put|Patch|Delete|Methods|Group|Controllers)\b|\.Filters\.Add|\bapp\.Use/,
  unread: /^(?:FastEndpoints|Carter|ServiceStack|Nancy|HotChocolate|System\.Web\.(?:Http|Mvc))(?:\.|$)/,
  buildFile: /\.csproj$/,
  startsApplication: /(?:^|\/)(?:Program|Startup)\.cs$/,
  annotatesRoutes: /\b(?:Http(?:Get|Post|Put|Patch|Delete)|Route)[(\]]/,
  marksTest: MARKER,
  sharesTypes: true,
  resolver: () => () => [],
};
