import { describe, expect, it } from 'vitest';
import { committed, expectStates, guardsOf, prove } from '../support/watched.ts';

const APP = `const express = require('express');
const USERS = { alice: { role: 'admin' }, bob: { role: 'member' } };
const notes = new Set(['1']);
function requireLogin(req, res, next) {
  req.user = USERS[req.get('authorization')];
  if (!req.user) return res.sendStatus(401); // is defended
  next();
}
function requireAdmin(req, res, next) {
  if (req.user.role !== 'admin') return res.sendStatus(403); // is defended
  next();
}
const csrf = (req, res, next) => (req.get('x-csrf') === 'ok' ? next() : res.sendStatus(403)); // is unnoticed
function verifyToken(req) {
  if (req.get('token') !== 'good') throw Object.assign(new Error('Unauthorized'), { status: 401 }); // is never-refused
  req.user = { name: 'alice' };
}
const staffOnly = (handler) => (req, res) => {
  if (req.get('role') !== 'staff') return res.sendStatus(403); // is defended
  return handler(req, res);
};
const app = express();
app.get('/stats', requireLogin, requireAdmin, (req, res) => res.json({ users: 2 })); // is defended defended
app.get('/profile', requireLogin, (req, res) => res.json({ role: req.user.role })); // is never-refused
app.get('/export', requireLogin, (req, res) => res.json({})); // is unreached
app.post('/refund', csrf, requireLogin, (req, res) => res.json({})); // is unnoticed shadowed
app.delete('/notes/:id', requireLogin, (req, res) => res.sendStatus(notes.delete(req.params.id) ? 204 : 404)); // is defended
app.get('/wrapped', staffOnly((req, res) => res.json({}))); // is defended
app.get('/me', (req, res) => {
  verifyToken(req); // is never-refused
  res.json({ name: req.user.name });
});
module.exports = { app, notes };
`;
const TESTS = `const { app, notes } = require('../src/app.js');
let server;
beforeAll(() => new Promise((done) => (server = app.listen(0, '127.0.0.1', done))));
afterAll(() => { server.closeAllConnections(); server.close(); });
const status = async (path, headers, method) => (await fetch('http://127.0.0.1:' + server.address().port + path, { headers, method })).status;
describe('stats', () => {
  it('are for admins alone', async () => {
    expect(await status('/stats', { authorization: 'alice' })).toBe(200);
    expect(await status('/stats', { authorization: 'bob' })).toBe(403);
  });
  it.each(['', 'eve', 'mallory'])('give 401 to "%s"', async (authorization) => expect(await status('/stats', { authorization })).toBe(401));
});
it('shows a profile', async () => expect(await status('/profile', { authorization: 'bob' })).toBe(200));
it('forbids strangers to refund', async () => expect(await status('/refund', {}, 'POST')).toBeGreaterThan(400));
it('keeps a note', async () => {
  await status('/notes/1', {}, 'DELETE');
  expect(notes.size).toBe(1);
});
it('authenticates with a valid token', async () => expect(await status('/me', { token: 'good' })).toBe(200));
describe('a guest', () => {
  let answer;
  beforeAll(async () => { answer = await status('/wrapped'); });
  it('is answered', () => expect(answer).toBeGreaterThan(0));
  it('is turned away', () => expect(answer).toBe(403));
});
`;
const CONFIGS = {
  jest: { 'jest.config.js': 'module.exports = { transform: {} };', 'package.json': '{}' },
  vitest: { 'vitest.config.mjs': 'export default { test: { globals: true } };', 'package.json': '{}' },
};

describe.each(['jest', 'vitest'] as const)('under %s', (runner) => {
  it('gives each guard of an Express application its state, and leaves the tree as it was', async () => {
    const project = await committed(
      { ...CONFIGS[runner], 'src/app.js': APP, 'test/app.test.js': TESTS },
      runner,
      'express',
    );
    const { code, output, stderr } = await prove(project, '-fail-on', 'unproven');
    expectStates(project, output);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^MethodAtlas: recording .* against whatever databases and services they use/);
    expect(guardsOf(project).find(({ line }) => line === '28')).toMatchObject({
      defended_by: '"a guest > is turned away"',
      failure: expect.stringMatching(/403/),
    });
    expect(project.csv().find(({ method }) => method === 'keeps a note')).toMatchObject({
      ai_security_relevant: 'true',
      classified_by: 'experiment',
    });
    expect((await project.run('git', ['status', '--short'])).stdout).toBe('');
  });

  it('takes no flaky, leaning or hanging test for a defender, and finds those that need the tests before them', async () => {
    const door = (name: string, state: string) =>
      `exports.${name} = (user) => {\n  if (!user.isAdmin) throw new Error('Forbidden'); // is ${state}\n  exports.opened.push('${name}');\n};\n`;
    const project = await committed(
      {
        ...CONFIGS[runner],
        'src/doors.js': `exports.opened = [];\n${door('flaky', 'unknown')}${door('once', 'unknown')}${door('first', 'defended')}${door('second', 'unnoticed')}${door('leaning', 'defended')}${door('broken', 'unknown')}`,
        'test/doors.test.js': `const doors = require('../src/doors.js');
const fs = require('node:fs');
const knock = (name) => { try { doors[name]({}); } catch {} };
const runs = (name) => { fs.appendFileSync('../' + name, '.'); return fs.statSync('../' + name).size; };
let prepared = false;
it('fails every other time', () => { knock('flaky'); expect(runs('flaky') % 2).toBe(1); });
it('passes only once', () => { knock('once'); expect(runs('once')).toBe(1); });
it('leaves something behind', () => { knock('first'); expect(doors.opened).not.toContain('first'); });
it('minds what is left', () => { knock('second'); expect(doors.opened).not.toContain('first'); });
it('prepares', () => { prepared = true; });
it('leans on that', () => { expect(() => doors.leaning({})).toThrow(); expect(prepared).toBe(true); });
it('fails anyway', () => { knock('broken'); expect(1).toBe(2); });`,
      },
      runner,
    );
    const { output } = await prove(project);
    expectStates(project, output);
  });

  it('takes no test for a defender that would pass in the real run, after a retry, another test or an update', async () => {
    const remover = (name: string) => `exports.${name} = (user) => {
  if (!notes.has('${name}')) return 404;
  if (!user.isAdmin) return notFound(); // is unknown
  notes.delete('${name}');
  return 204;
};\n`;
    const project = await committed(
      {
        ...CONFIGS[runner],
        'src/notes.js': `const notes = new Set(['retried', 'shared']);
const notFound = () => 404;
${remover('retried')}${remover('shared')}exports.shown = (user) => {
  if (!user.isAdmin) return { status: 403 }; // is unknown
  return { status: 200 };
};`,
        'test/retried.test.js': `const notes = require('../src/notes.js');
${runner === 'jest' ? "jest.retryTimes(1);\nit('hides it'," : "it('hides it', { retry: 1 },"} () => { expect(notes.retried({})).toBe(404); });`,
        'test/notes.test.js': `const notes = require('../src/notes.js');
it('answers', () => { expect(notes.shared({})).toBeGreaterThan(0); });
it('hides it', () => { expect(notes.shared({})).toBe(404); });
it('looks the same', () => { expect(notes.shown({}).status).toMatchInlineSnapshot(\`403\`); });`,
      },
      runner,
    );
    const { output } = await prove(
      project,
      '--',
      process.execPath,
      ...(runner === 'jest'
        ? ['node_modules/jest/bin/jest.js', '-u']
        : ['node_modules/vitest/vitest.mjs', 'run', '-u']),
    );
    expectStates(project, output);
    expect(guardsOf(project).map(({ cause }) => /steady|snapshot/.exec(cause)?.[0])).toEqual([
      'steady',
      'steady',
      'snapshot',
    ]);
  });

  it('counts a server that the suite starts', async () => {
    const project = await committed(
      {
        ...CONFIGS[runner],
        'src/server.mjs': `import { createServer } from 'node:http';
const server = createServer((req, res) => {
  if (req.headers.role !== 'admin') return res.writeHead(403).end();
  res.end();
}).listen(0, '127.0.0.1', () => console.log(server.address().port));`,
        'test/server.test.js': `let child, port;
beforeAll(() => new Promise((done) => {
  child = require('node:child_process').spawn(process.execPath, ['src/server.mjs'], { env: {} });
  child.stdout.once('data', (text) => done((port = parseInt(text))));
}));
afterAll(() => { child.kill(); });
it('says no', async () => expect((await fetch('http://127.0.0.1:' + port)).status).toBe(403));`,
      },
      runner,
    );
    const { output } = await prove(project);
    expect(guardsOf(project), output).toMatchObject([{ state: 'defended' }]);
  });
});

it('tries the middleware of Hono and Fastify, and the decorators of NestJS, in TypeScript and in projects', async () => {
  const project = await committed(
    {
      'package.json': '{ "type": "module" }',
      'vitest.config.mjs': "export default { test: { projects: [{ test: { name: 'one', globals: true } }] } };",
      'tsconfig.json': '{ "compilerOptions": { "experimentalDecorators": true } }',
      'src/hono.ts': `import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';
export const hono = new Hono();
hono.use('/api/*', bearerAuth({ token: 't' })); // is defended
hono.get('/api/a', (c) => c.text('a'));
hono.get('/b', bearerAuth({ token: 't' }), (c) => c.text('b')); // is never-refused`,
      'src/fastify.ts': `import Fastify from 'fastify';
async function authenticate(request, reply) {
  if (!request.headers.user) return reply.code(401).send(); // is defended
}
export const fastify = Fastify();
fastify.get('/a', { preHandler: authenticate }, async () => 'a'); // is defended
fastify.get('/b', { onRequest: [authenticate] }, async () => 'b'); // is never-refused`,
      'src/nest.ts': `import 'reflect-metadata';
import { Controller, Get, Injectable, Module, SetMetadata, UseGuards } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
export const Roles = (role: string) => SetMetadata('role', role);
@Injectable()
export class RolesGuard {
  canActivate(context) {
    const role = new Reflector().get('role', context.getHandler());
    if (role && context.switchToHttp().getRequest().headers.role !== role) return false; // is defended
    return true;
  }
}
@Controller()
export class Pages {
  @UseGuards(RolesGuard) // is defended
  @Roles('admin') // is defended
  @Get('a') a() { return 'a'; }
  @UseGuards(RolesGuard) // is never-refused
  @Roles('admin') // is never-refused
  @Get('b') b() { return 'b'; }
  @UseGuards(RolesGuard) // is unknown
  @Get('c') c() { return 'c'; }
}
@Module({ controllers: [Pages] })
export class App {}`,
      'test/all.test.ts': `import { NestFactory } from '@nestjs/core';
import { fastify } from '../src/fastify';
import { hono } from '../src/hono';
import { App, Pages } from '../src/nest';
it('declares', () => expect(Reflect.getMetadata('__guards__', Pages.prototype.c)).toHaveLength(1));
it('hono', async () => {
  expect((await hono.request('/b', { headers: { authorization: 'Bearer t' } })).status).toBe(200);
  expect((await hono.request('/api/a')).status).toBe(401);
});
it('fastify', async () => {
  expect((await fastify.inject({ url: '/b', headers: { user: 'u' } })).statusCode).toBe(200);
  expect((await fastify.inject('/a')).statusCode).toBe(401);
});
it('nest', async ({ onTestFinished }) => {
  const app = await NestFactory.create(App, { logger: false, forceCloseConnections: true });
  onTestFinished(() => app.close());
  await app.listen(0, '127.0.0.1');
  expect((await fetch((await app.getUrl()) + '/b', { headers: { role: 'admin' } })).status).toBe(200);
  expect((await fetch((await app.getUrl()) + '/a')).status).toBe(403);
});`,
    },
    'vitest',
    'hono',
    'fastify',
    '@nestjs',
    'reflect-metadata',
  );
  const { output } = await prove(project);
  expectStates(project, output);
});

it.each([{}, { tsconfig: '<rootDir>/tsconfig.json' }])(
  'tries guards under ts-jest, where a type error stops the build, with %j',
  async (options) => {
    const project = await committed(
      {
        'package.json': JSON.stringify({ jest: { transform: { '\\.ts$': ['ts-jest', options] } } }),
        'tsconfig.json': '{ "compilerOptions": { "strict": true, "noEmitOnError": true, "outDir": "build" } }',
        'src/door.ts': `export function open(user?: { isAdmin: boolean; name: string }): string {
  if (!user || !user.isAdmin) throw new Error('Forbidden'); // is defended
  return user.name;
}`,
        'test/door.test.js': `it('denies a guest', () => {
  expect(() => require('../src/door').open({ isAdmin: false })).toThrow('Forbidden');
});`,
      },
      'jest',
      'ts-jest',
      'typescript',
    );
    expectStates(project, (await prove(project)).output);
  },
);

it("raises no alarm where Jest's transformer reads the file by itself", async () => {
  const project = await committed(
    {
      'package.json': JSON.stringify({ jest: { transform: { '\\.js$': './plain.cjs' } } }),
      'plain.cjs': "exports.process = (_, path) => ({ code: require('node:fs').readFileSync(path, 'utf8') });",
      'src/door.js': "exports.open = (user) => {\n  if (!user.isAdmin) throw new Error('Forbidden'); // is unknown\n};",
      'test/door.test.js': "it('denies', () => { expect(() => require('../src/door').open({})).toThrow(); });",
    },
    'jest',
  );
  expectStates(project, (await prove(project)).output);
});

it.each([
  ['an object', '{ sub: token.sub }', 'it'],
  ['text', 'token.sub', 'it'],
  ['a value that no test ever gets', '{ sub: token.sub }', 'it.skip'],
])(
  'raises no alarm for a call that gives %s, without which the request fails all the same',
  async (_, value, accepts) => {
    const project = await committed(
      {
        ...CONFIGS.jest,
        'src/auth.js': `function verifyToken(token) {
  if (!token.isSigned) throw new Error('Unauthorized'); // is defended
  return ${value};
}
exports.handle = (token) => {
  try {
    const claims = verifyToken(token); // is unknown
    return { status: 200, user: claims.sub };
  } catch {
    return { status: 401 };
  }
};`,
        'test/auth.test.js': `const { handle } = require('../src/auth.js');
it('rejects a forged token', () => expect(handle({ sub: 'admin' }).status).toBe(401));
${accepts}('accepts a signed token', () => expect(handle({ sub: 'alice', isSigned: true }).status).toBe(200));`,
      },
      'jest',
    );
    const { output } = await prove(project, '-guard', 'src/auth.js:2', '-guard', 'src/auth.js:7');
    expectStates(project, output);
    expect(output).toMatch(/^ {2}src\/auth.js:2 is defended$/m);
  },
);

it('says that nobody notices a call whose value is not used', async () => {
  const project = await committed(
    {
      ...CONFIGS.jest,
      'src/auth.js': `async function requireAdmin(user) {
  if (!user.isAdmin) throw new Error('Forbidden'); // is unnoticed
  return user;
}
exports.wipe = async (user) => {
  await requireAdmin(user); // is unnoticed
  return 'wiped';
};`,
      'test/auth.test.js': `const { wipe } = require('../src/auth.js');
it('rejects a guest', async () => expect(await wipe({}).catch(String)).toBeDefined());
it('accepts an admin', async () => expect(await wipe({ isAdmin: true })).toBe('wiped'));`,
    },
    'jest',
  );
  expectStates(project, (await prove(project)).output);
});
