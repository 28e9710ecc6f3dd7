/** The frameworks whose routes are added by calls. */
import type { Framework } from '../../../model/wiring.ts';
import { flattened, textIn } from '../../../support/values.ts';

const VERBS = /^(?:get|post|put|patch|delete|del|head|options|all)$/;

export const express: Framework = {
  module: /^express(?:-promise-router)?$/,
  router: {
    creates: /^(?:default|Router|)$/,
    actions: [
      [VERBS, 'route'],
      [/^use$/, 'use'],
      [/^route$/, 'group'],
    ],
    isOrdered: true,
    middlewareArity: 3,
  },
};

const koaRouter: NonNullable<Framework['router']> = {
  creates: /^(?:default|Router|)$/,
  actions: [
    [VERBS, 'route'],
    [/^use$/, 'use'],
    [/^prefix$/, 'prefix'],
  ],
  isOrdered: true,
  options: { prefix: /^prefix$/ },
};

export const koa: Framework = {
  module: /^(?:koa|koa-router|@koa\/router)$/,
  router: koaRouter,
  onCall({ from, steps }, web) {
    if (from !== 'koa-mount') return undefined;
    const args = steps.at(-1)?.args ?? [];
    const router = web.newRouter(koaRouter);
    const path = args.length > 1 ? textIn(args[0]?.value) : '';
    const last = args.slice(-1);
    // `compose([…])` runs its items in order.
    const [composed] = last.flatMap(({ value }) =>
      value.kind === 'foreign' && value.from === 'koa-compose' ? [value.steps.at(-1)?.args ?? []] : [],
    );
    for (const item of flattened(composed ?? last)) {
      if (item.value.kind === 'router') {
        item.value.router.isMounted = true;
        router.steps.push({ is: 'mount', path, router: item.value.router, uses: [], exemptions: [] });
      } else
        router.steps.push({ is: 'use', path, uses: web.useOf(item, 'middleware', `mount ${path}`), exemptions: [] });
    }
    router.isTransparent = true;
    return { kind: 'router', router };
  },
};

export const hono: Framework = {
  module: /^(?:hono(?:\/(?:tiny|quick))?|@hono\/zod-openapi)$/,
  router: {
    creates: /^(?:OpenAPI)?Hono$/,
    actions: [
      [VERBS, 'route'],
      [/^on$/, 'route-by-method'],
      [/^(?:use|route)$/, 'use'],
      [/^basePath$/, 'group'],
    ],
    isOrdered: true,
    usesExactPaths: true,
    mountIsTransparent: true,
    middlewareArity: 2,
  },
};

export const fastify: Framework = {
  module: /^fastify(?:-plugin)?$/,
  router: {
    creates: /^(?:default|[fF]astify|)$/,
    actions: [
      [VERBS, 'route'],
      [/^route$/, 'route'],
      [/^addHook$/, 'use'],
      [/^register$/, 'group'],
      [/^decorate$/, 'decorate'],
    ],
    options: {
      prefix: /^prefix$/,
      path: /^(?:url|path)$/,
      methods: /^method$/,
      handler: /^handler$/,
      guards: /^(?:onRequest|preParsing|preValidation|preHandler)$/,
    },
    hooks: /^(?:onRequest|preParsing|preValidation|preHandler)$/,
    takesCallbacks: /^register$/,
    sharing: /^fastify-plugin$/,
  },
  // The package that only wraps plugins makes no server.
  onCall: (chain) => (chain.from === 'fastify-plugin' ? chain : undefined),
};
