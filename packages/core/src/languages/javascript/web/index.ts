import type { WebSupport } from '../../../model/wiring.ts';
import { moduleResolver } from './modules.ts';
import { nest } from './nest.ts';
import { express, fastify, hono, koa } from './routers.ts';

export const web: WebSupport = {
  frameworks: [express, koa, hono, fastify, nest],
  setUp:
    /[rR]out(?:er|es)\b|\b(?:express|[fF]astify|Hono|Koa|NestFactory|forRoutes|APP_GUARD|RouterModule|controllers)\b|\b(?:app|server)\s*[,).]|\.(?:get|post|put|patch|delete|use|route|register|addHook)\(\s*['"`]\//,
  validatesInput: /^(?:express-validator|celebrate)$/,
  unread:
    /^(?:@hapi\/hapi|restify|next\/server|@trpc\/server|@apollo\/server|apollo-server.*|@adonisjs\/.*|elysia|h3|routing-controllers|tsoa)$/,
  buildFile: /^package\.json$/,
  isClient: (file, text) =>
    (/\.js$/.test(file) &&
      /(?:^|\/)(?:assets|static|public|wwwroot)\//.test(file) &&
      !/\brequire\(['"](?:express|koa|fastify)/.test(text) &&
      /\b(?:window|document)\./.test(text)) ||
    /\.d\.[cm]?ts$|\.stories\./.test(file) ||
    (/from ['"](?:react|react-dom|preact|vue|svelte|solid-js|@angular\/[\w/]+)['"]|\b(?:window\.location|localStorage|sessionStorage)\.\w/.test(
      text,
    ) &&
      !/['"](?:express|hono|koa|fastify|use server)['"]/.test(text)),
  buildsClient: (manifest) =>
    !manifest.includes('"workspaces"') &&
    /"(?:react|preact|vue|svelte|solid-js|lit|@angular\/core)"\s*:/.test(manifest) &&
    !/"(?:express|koa|hono|fastify|@nestjs\/\w+|@hapi\/\w+|next|nuxt|astro|@remix-run\/\w+|@react-router\/\w+|@sveltejs\/kit|@trpc\/server|h3|elysia|graphql-yoga|@apollo\/server|better-call)"\s*:/.test(
      manifest,
    ) &&
    !/"peerDependenc/.test(manifest),
  resolver: moduleResolver,
};
