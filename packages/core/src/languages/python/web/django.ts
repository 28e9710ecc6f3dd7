/** Django and its REST framework. */
import type { Outline, Term } from '../../../model/outline.ts';
import type {
  Argument,
  Framework,
  FunctionRef,
  Route,
  Router,
  RouterTable,
  Step,
  TypeRef,
  Value,
  Web,
} from '../../../model/wiring.ts';
import { lastPart } from '../../../support/text.ts';
import { flattened, methodsIn, optionsIn, positional, textIn, textsIn, together } from '../../../support/values.ts';
import { basesOf, methodsOf, ruleOf, UNSAFE, viewProtection, type ViewRoute, viewRoute, viewRoutes } from './views.ts';

const table: RouterTable = { creates: /^(?:routers\.)?(?:Default|Simple)Router$/, actions: [], concatenates: true };

/** The actions of a view set: their HTTP method, whether they are about one object, and the bases that bring them. */
const ACTIONS: [name: string, method: string, isDetail: boolean, bases: RegExp][] = [
  ['list', 'get', false, /ModelViewSet$|^ListModelMixin$/],
  ['create', 'post', false, /^ModelViewSet$|^CreateModelMixin$/],
  ['retrieve', 'get', true, /ModelViewSet$|^RetrieveModelMixin$/],
  ['update', 'put', true, /^ModelViewSet$|^UpdateModelMixin$/],
  ['partial_update', 'patch', true, /^ModelViewSet$|^UpdateModelMixin$/],
  ['destroy', 'delete', true, /^ModelViewSet$|^DestroyModelMixin$/],
];
const RULES = /^(?:permission|throttle)_classes$/;
const REST_VIEW = /APIView$|ViewSet$|^ObtainAuthToken$/;

const plainPath = (pattern: string): string =>
  pattern
    .replace(/^\^|\$$/g, '')
    .replace(/\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)/g, '<$1>')
    .replace(/\\(?=\W)/g, '')
    .replace(/\/\?$/, '/');

const argumentsOf = ({ file, routine }: FunctionRef, name: RegExp, web: Web): Argument[] | undefined =>
  routine.markings?.find((each) => name.test(each.name))?.args.map((term) => web.evaluate(term, file));

/** The handlers of the REST framework's routes. It has defaults of its own, and Django's middleware leaves them alone. */
const restRoutes = new WeakSet<Route['handlers']>();
const asRest = <T extends ViewRoute>(route: T): T => {
  restRoutes.add(route.handlers);
  return route;
};

function viewSetRoutes(view: TypeRef, web: Web): (ViewRoute & { path: string })[] {
  const methods = methodsOf(view, web);
  const bases = basesOf(view, web);
  const lookup = web
    .lineage(view)
    .flatMap(({ type }) => type.fields)
    .find(({ name, value }) => /^lookup_(?:url_kwarg|field)$/.test(name) && value?.is === 'text')?.value;
  const detail = `<${lookup?.is === 'text' ? lookup.text : 'pk'}>/`;
  const shared = viewProtection(view, web);
  const usual = ACTIONS.filter(
    ([name, , , from]) => bases.some((base) => from.test(base)) || methods.some(({ routine }) => routine.name === name),
  ).map(([name, method, isDetail]) => ({
    path: isDetail ? detail : '',
    ...viewRoute(view, method, name, web, shared),
  }));
  const extra = methods
    .filter((each, at) => methods.findIndex(({ routine }) => routine.name === each.routine.name) === at)
    .flatMap((handler) => {
      const args = argumentsOf(handler, /^action$/, web);
      if (!args) return [];
      const { name, owner = '' } = handler.routine;
      const rules = optionsIn(args, RULES);
      const protection = together([
        viewProtection(
          view,
          web,
          rules.map((each) => each.name ?? ''),
        ),
        ...rules.map((each) => ruleOf(each.name ?? '', each.term, each.file, `${owner}.${name}`, web)),
      ]);
      const isDetail = optionsIn(args, /^detail$/).some(({ term }) => term.is === 'constant' && term.text === 'true');
      const path = `${isDetail ? detail : ''}${plainPath(textsIn(optionsIn(args, /^url_path$/))[0] ?? name)}/`;
      const verbs = methodsIn([...positional(args), ...optionsIn(args, /^methods$/)]);
      return (verbs.length > 0 ? verbs : ['GET']).map((method) => ({
        path,
        ...viewRoute(view, method, name, web, protection),
      }));
    });
  return [...usual, ...extra].map(asRest);
}

function routesTo(handler: Value, web: Web): ViewRoute[] {
  if (handler.kind === 'type') {
    const actions = optionsIn(
      handler.madeBy?.args.filter(({ name }) => !name),
      /^(?:get|post|put|patch|delete)$/,
    );
    const routes =
      actions.length > 0
        ? actions.map(({ name = '', value }) =>
            viewRoute(handler, name, textIn(value), web, viewProtection(handler, web)),
          )
        : viewRoutes(handler, web);
    return basesOf(handler, web).some((base) => REST_VIEW.test(base)) ? routes.map(asRest) : routes;
  }
  if (handler.kind !== 'function') return [{ methods: ['ANY'], handlers: [], uses: [], exemptions: [] }];
  const rest = argumentsOf(handler, /^api_view$/, web);
  const only = handler.routine.markings?.flatMap(({ name }) => /^require_(GET|POST)$/.exec(name)?.[1] ?? []) ?? [];
  const methods = [...only, ...methodsIn(rest ?? argumentsOf(handler, /^require_http_methods$/, web) ?? [])];
  const route = {
    methods: methods.length > 0 ? methods : [rest ? 'GET' : 'ANY'],
    handlers: [handler],
    ...web.protectionOf(handler),
  };
  return [rest ? asRest(route) : route];
}

function mountAll(router: Router, path: string, items: readonly Argument[]): boolean {
  const inner = flattened(items).flatMap(({ value }) => (value.kind === 'router' ? value.router : []));
  for (const each of inner) {
    each.isMounted = true;
    router.steps.push({ is: 'mount', path, router: each, uses: [], exemptions: [] });
  }
  return inner.length > 0;
}

function pathCall(step: Step, web: Web): Value | undefined {
  const { file, line, at, name, args } = step;
  const [pattern, view = optionsIn(args, /^view$/)[0]] = positional(args);
  if (!pattern || !view) return undefined;
  const router = web.newRouter(table);
  const path = name === 'path' ? textIn(pattern.value) : plainPath(textIn(pattern.value));
  if (mountAll(router, path, [view])) return { kind: 'router', router };
  const { handler, ...wrappers } = web.unwrap(view, path);
  if (handler.kind === 'foreign' && handler.steps.at(-1)?.name === 'urls') web.note(step, 'mount');
  else
    for (const route of routesTo(handler, web))
      router.steps.push({ is: 'route', route: { file, line, at, path, ...route, ...together([wrappers, route]) } });
  return { kind: 'router', router };
}

function includeCall(step: Step, web: Web): Value {
  const router = web.newRouter(table);
  const [first] = step.args ?? [];
  const [named] = first ? flattened([first]) : [];
  const module = named?.value.kind === 'text' ? web.imported(named.value.text, '*', step.file) : named?.value;
  const patterns = module?.kind === 'module' ? web.imported(module.from, 'urlpatterns', module.importer) : first?.value;
  if (!first || !patterns || !mountAll(router, '', [{ ...first, value: patterns }])) web.note(step, 'mount');
  return { kind: 'router', router };
}

const termsIn = (term: Term): Term[] => [
  term,
  ...('items' in term ? term.items : 'value' in term && term.value ? [term.value] : []).flatMap(termsIn),
];

function readSettings(file: Outline, web: Web): void {
  const bindings = file.statements.flatMap(termsIn).filter((term) => term.is === 'binding');
  const setting = (name: string): Term[] =>
    bindings.filter(({ targets }) => targets[0]?.name === name).flatMap(termsIn);
  for (const term of setting('MIDDLEWARE')) {
    if (term.is !== 'text') continue;
    const name = lastPart(term.text);
    const value = web.imported(term.text.slice(0, -name.length - 1), name, file);
    if (
      value.kind === 'foreign'
        ? !/^(?:CsrfView|LoginRequired|Axes|Ratelimit)Middleware$/.test(name)
        : !web.canRefuse(value)
    )
      continue;
    const use = web.declare({
      file,
      line: term.line,
      at: term.at,
      kind: 'middleware',
      text: term.text,
      within: 'MIDDLEWARE',
    });
    const methods = name.startsWith('Csrf') ? UNSAFE : undefined;
    web.blankets.push({
      ...use,
      use,
      methods,
      unless: ({ handlers }) => value.kind === 'foreign' && restRoutes.has(handlers),
    });
  }
  for (const term of setting('REST_FRAMEWORK')) {
    if (term.is !== 'property' || !/^DEFAULT_(?:PERMISSION|THROTTLE)_CLASSES$/.test(term.name)) continue;
    if (textsIn([web.evaluate(term.value, file)]).every((name) => name.endsWith('.AllowAny'))) continue;
    const own = term.name.slice('DEFAULT_'.length).toLowerCase();
    for (const use of ruleOf(term.name, term.value, file, 'REST_FRAMEWORK', web).uses)
      web.blankets.push({
        ...use,
        use,
        unless: ({ handlers, uses }) => !restRoutes.has(handlers) || uses.some(({ text }) => text.includes(own)),
      });
  }
}

export const django: Framework = {
  module: /^(?:django|rest_framework)(?:\.|$)/,
  router: table,
  guards: /^(?:method_decorator|permission_classes|throttle_classes)$/,
  isGuard: ({ name }, args, web) => name !== 'method_decorator' || args.some(({ value }) => web.canRefuse(value)),
  reachOf: (_, args) =>
    methodsIn(optionsIn(args, /^name$/)).length > 0 ? { methods: methodsIn(optionsIn(args, /^name$/)) } : undefined,
  exemptions: [
    [/^(?:method_decorator\()?csrf_exempt\b/, /csrf/i],
    [/^(?:method_decorator\()?login_not_required\b/, /LoginRequiredMiddleware/],
    [/^permission_classes\([[(]\s*(?:(?:\w+\.)?AllowAny,?)?[\])]\)/, /^DEFAULT_PERMISSION/],
  ],
  onCall({ from, steps }, web) {
    const step = steps.at(-1);
    if (!step || !from?.startsWith('django')) return undefined;
    if (/^(?:path|re_path|url)$/.test(step.name)) return pathCall(step, web);
    if (step.name === 'i18n_patterns') return { kind: 'list', items: positional(step.args) };
    return step.name === 'include' ? includeCall(step, web) : undefined;
  },
  onRouterCall(router, step, web) {
    const [prefix, view] = [...positional(step.args), ...optionsIn(step.args, /^(?:prefix|viewset)$/)];
    if (step.name !== 'register') return undefined;
    if (view?.value.kind !== 'type') web.note(step, 'mount');
    else
      for (const route of viewSetRoutes(view.value, web))
        router.steps.push({
          is: 'route',
          route: {
            file: step.file,
            line: step.line,
            at: step.at,
            ...route,
            path: `${plainPath(textIn(prefix?.value))}/${route.path}`,
          },
        });
    return { kind: 'router', router };
  },
  onFile(file, web) {
    readSettings(file, web);
    // A view's rules are guards even where no route to it is found.
    for (const type of file.types) viewProtection({ file, type }, web);
  },
};
