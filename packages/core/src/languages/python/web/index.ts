import { posix } from 'node:path';
import type { Framework, WebSupport } from '../../../model/wiring.ts';
import { append, best, memoize } from '../../../support/collections.ts';
import { sharedFolders } from '../../../support/paths.ts';
import { lastPart } from '../../../support/text.ts';
import { textIn } from '../../../support/values.ts';
import { dottedName } from '../paths.ts';
import { django } from './django.ts';
import { UNSAFE, viewRoutes } from './views.ts';

const flask: Framework = {
  module: /^(?:flask(?:_restful|_restx|_smorest)?|quart)(?:\.|$)/,
  exemptions: [
    [/^(?:\w+\.)?csrf\w*\.exempt\b/, /csrf/i],
    [/^(?:\w+\.)?limiter\.exempt\b/, /limit/i],
  ],
  router: {
    creates: /^(?:Flask|Quart|Blueprint|Api|Namespace)$/,
    actions: [
      [/^(?:route|get|post|put|patch|delete|add_url_rule)$/, 'route'],
      [/^(?:before_request|register_blueprint|add_namespace)$/, 'use'],
    ],
    options: {
      prefix: /^(?:url_prefix|prefix|path)$/,
      methods: /^methods$/,
      handler: /^view_func$/,
      path: /^rule$/,
      guards: /^decorators$/,
    },
    usualMethod: 'GET',
    keepsSlash: true,
    mountReplacesPrefix: true,
    decoratesInOrder: true,
    viewOf: viewRoutes,
  },
  onRouterCall(router, step, web) {
    const { name, args = [] } = step;
    const [view, ...paths] = args;
    if (name === 'before_app_request' && view)
      web.blankets.push(...web.useOf(view, 'middleware', name).map((use) => ({ ...use, use })));
    else if (name === 'add_resource' && view?.value.kind === 'type')
      for (const { value } of paths.filter((each) => each.name === undefined))
        for (const route of viewRoutes(view.value, web))
          router.steps.push({
            is: 'route',
            route: { file: step.file, line: step.line, at: step.at, path: textIn(value), ...route },
          });
    else if (name === 'add_namespace' && view?.value.kind === 'router' && paths[0])
      view.value.router.prefix = textIn(paths[0].value);
    return name === 'add_namespace' && view && paths[0] ? web.call(router, { ...step, args: [view] }) : undefined;
  },
  // An extension adds its routes to the application or blueprint that it is given.
  onCall({ from = '', steps }, web) {
    const [first] = steps.at(-1)?.args ?? [];
    const step = steps.at(-1);
    if (!step || first?.value.kind !== 'router') return undefined;
    if (from.startsWith('flask_wtf') && steps[0]?.name === 'CSRFProtect') {
      const use = web.declare({ ...step, kind: 'middleware', text: 'CSRFProtect', within: '' });
      web.blankets.push({ ...use, use, methods: UNSAFE });
    }
    return step.name === 'Api' ? first.value : undefined;
  },
};

const fastapi: Framework = {
  module: /^fastapi(?:\.|$)/,
  dependency: /^(?:Depends|Security)$/,
  router: {
    creates: /^(?:FastAPI|APIRouter)$/,
    actions: [
      [/^(?:get|post|put|patch|delete|head|options|api_route|add_api_route|websocket)$/, 'route'],
      [/^(?:include_router|mount|add_middleware|middleware)$/, 'use'],
    ],
    options: {
      prefix: /^prefix$/,
      methods: /^methods$/,
      path: /^path$/,
      handler: /^endpoint$/,
      guards: /^dependencies$/,
    },
    mountsApart: /^mount$/,
    usualMethod: 'GET',
    keepsSlash: true,
    decoratesInOrder: true,
  },
  // Its first argument is the kind of middleware, and no path.
  onRouterCall: (router, step, web) =>
    step.name === 'middleware' ? web.call(router, { ...step, args: step.args?.slice(1) }) : undefined,
};

export const web: WebSupport = {
  frameworks: [flask, fastapi, django],
  setUp:
    /[rR]outer\b|\b(?:Flask|Quart|FastAPI|Blueprint|Namespace|urlpatterns|get_permissions|register_blueprint|add_url_rule|add_resource|before_(?:app_)?request)\b|\.(?:route|get|post|put|patch|delete)\(\s*['"](?:\/|['"])|\b(?:app|api|bp)\./,
  unread:
    /^(?:aiohttp\.web|tornado\.web|sanic|falcon|bottle|pyramid|litestar|ninja|graphene|strawberry|starlette\.routing)(?:\.|$)/,
  buildFile: /^(?:pyproject\.toml|setup\.py|manage\.py)$/,
  submodule: (from, name) => (from.endsWith('.') ? from + name : `${from}.${name}`),
  resolver(files) {
    const byName = new Map<string, string[]>();
    const packages = new Set(files.flatMap(({ file }) => (file.endsWith('/__init__.py') ? posix.dirname(file) : [])));
    for (const { file } of files) append(byName, lastPart(dottedName(file)), file);
    const resolveIn = memoize((folder: string) =>
      memoize((from: string): string[] => {
        const dots = /^\.*/.exec(from)?.[0].length ?? 0;
        const path =
          dots > 0
            ? posix.join(folder, '../'.repeat(dots - 1), from.slice(dots).replaceAll('.', '/')).replace(/\/$/, '')
            : from.replaceAll('.', '/');
        const found = (byName.get(posix.basename(path)) ?? []).filter((file) => {
          const stem = file.replace(/(?:\/__init__)?\.py$/, '');
          // An absolute name starts at a folder that is no package itself.
          return (
            stem === path || (dots === 0 && stem.endsWith(`/${path}`) && !packages.has(stem.slice(0, -path.length - 1)))
          );
        });
        return best(found, (file) => 1 + sharedFolders(file, `${folder}/`)).slice(0, 1);
      }),
    );
    return (from, importer) => resolveIn(posix.dirname(importer))(from);
  },
};
