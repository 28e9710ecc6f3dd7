/** What counts as a guard, and what becomes of guards in reports, baselines and packs. */
import { describe, expect, it } from 'vitest';
import { parseCsv, Project } from '../support/project.ts';

const listed = async (project: Project, ...args: string[]) => parseCsv((await project.cli('guards', ...args)).stdout);
const BASELINE = ['-baseline', 'methodatlas-baseline.json'];
const OVERRIDES = '.methodatlas-overrides.yaml';

/** Lines 2 and 3 are guards inside a function of an unhelpful name, line 4 is input validation, and line 6 calls it. */
it.each([
  [
    'A.java',
    'class A { void peek(User u, Doc d) {\nif (!u.isStaff()) throw new ResponseStatusException(HttpStatus.FORBIDDEN);\nif (!d.getOwnerId().equals(u.getId())) throw new NotFoundException();\nif (d.getName().isEmpty()) throw new BadRequestException("name"); }\nvoid read(User u, Doc d) {\npeek(u, d); send(d); } }',
  ],
  [
    'A.kt',
    'class A { fun peek(u: User, d: Doc) {\nif (!u.isStaff) throw AccessDeniedException("no")\nif (d.ownerId != u.id) throw NotFoundException()\nif (d.name.isEmpty()) throw BadRequestException("name") }\nfun read(u: User, d: Doc) {\npeek(u, d); send(d) }\n}',
  ],
  [
    'A.cs',
    'class A { void Peek(User u, Doc d) {\nif (!u.IsStaff) throw new UnauthorizedAccessException();\nif (d.TenantId != u.TenantId) throw new NotFoundException();\nif (d.Name == "") throw new BadRequestException("name"); }\nvoid Read(User u, Doc d) {\nPeek(u, d); Send(d); } }',
  ],
  [
    'a.ts',
    'function peek(u, d) {\nif (!u.staff) throw createError(403);\nif (d.ownerId !== u.id) throw createError(404);\nif (!d.name) throw createError(400, "name"); }\nexport function read(u, d) {\npeek(u, d); send(d); }',
  ],
  [
    'a.py',
    'def peek(u, d):\n  if not u.staff: abort(403)\n  if d.owner_id != u.id: abort(404)\n  if not d.name: abort(400)\ndef read(u, d):\n  peek(u, d)\n  send(d)\n',
  ],
  [
    'a.go',
    'package a; func peek(u User, d Doc) {\nif !u.Staff { panic(ErrForbidden) }\nif d.OwnerID != u.ID { panic(ErrNotFound) }\nif d.Name == "" { panic(ErrBadName) } }\nfunc read(u User, d Doc) {\npeek(u, d); send(d) }',
  ],
])('finds conditions and calls by what they do, in %s', async (file, source) => {
  const rows = await listed(new Project({ [file]: source, [`test/${file}`]: source }));
  expect(rows.map((row) => `${row.file}:${row.line} ${row.kind} ${row.state}`)).toEqual([
    `${file}:2 condition unknown`,
    `${file}:3 condition unknown`,
    `${file}:6 call unknown`,
  ]);
});

it.each([
  ['A.java', '@Test void', 'void', 'if (!u.isStaff()) throw new AccessDeniedException("no");'],
  ['A.cs', '[Fact] void', 'void', 'if (!u.IsStaff) throw new UnauthorizedAccessException();'],
])('lists nothing in the tests of %s, and still what stands beside them', async (file, test, plain, guard) => {
  const source = `class A {\n${test} tried() { ${guard} }\n${plain} used(User u) { ${guard} } }`;
  expect((await listed(new Project({ [file]: source }))).map(({ line }) => line)).toEqual(['3']);
});

const shop = () =>
  new Project({
    '.gitignore': 'reports\npack\n',
    'auth.js':
      'exports.role = (name) => (req, res, next) => {\n  if (req.user.role !== name) return res.sendStatus(403);\n  next();\n};',
    'app.js': `const express = require('express');
const { role } = require('./auth');
const app = express();
app.get('/', (req, res) => res.end());
app.delete('/users/:name', role('secret-admin'), (req, res) => res.end());
app.get('/orders/:id', role('clerk'), (req, res) => {
  const order = find(req.params.id);
  if (order.ownerId !== req.user.id) return res.sendStatus(404);
  res.json(order);
});`,
  });

it('gives the columns of the contract, and ids that survive new lines and other quotes', async () => {
  const project = shop();
  const before = await listed(project);
  expect(Object.keys(before[0]).slice(0, 8).join()).toBe(
    'file,line,kind,state,guard,entry_points,defended_by,guard_id',
  );
  expect(before.map((row) => `${row.kind} ${row.entry_points}`)).toEqual([
    'middleware DELETE /users/:name',
    'middleware GET /orders/:id',
    'condition GET /orders/:id',
    'condition ',
  ]);
  project.edit('app.js', /'/g, '"').edit('app.js', /, /g, ',\n  ').edit('app.js', ' !== ', '\n!==');
  expect((await listed(project)).map((row) => row.guard_id)).toEqual(before.map((row) => row.guard_id));
  expect(await listed(project, 'auth.js')).toHaveLength(1);
});

it('takes names from the configuration, and says what it cannot follow', async () => {
  const project = shop().edit('app.js', "app.get('/',", "app.get(process.env.HOME_PATH, require('wall').brick,");
  expect((await project.cli('guards')).stderr).toContain('a part of the path is computed: app.js:4');
  project.write({ 'methodatlas.yaml': "guards: ['*brick']\nnotGuards: [role]" });
  expect((await listed(project, 'app.js')).map((row) => row.line)).toEqual(['4', '8']);
  await project.findings();
  expect(project.read('reports/methodatlas/methodatlas.md')).toContain('Guards not followed');
});

describe('with a baseline', () => {
  const known = async () => {
    const project = shop();
    await project.cli('baseline');
    return project;
  };
  const OWNER = '  if (order.ownerId !== req.user.id) return res.sendStatus(404);\n';

  it('shows what a guard asked for before, and after', async () => {
    const project = (await known()).edit('app.js', 'secret-admin', 'guest');
    expect(await project.findings(...BASELINE)).toEqual(['guard/changed app.js:5']);
    expect(project.json().findings[0].message).toContain('Before: `role("secret-admin")`. After: `role("guest")`');
  });

  it('minds no new name and no other file', async () => {
    const project = await known();
    project
      .write({ 'lib/rights.js': project.read('auth.js').replace('exports.role', 'exports.only') })
      .remove('auth.js');
    project
      .edit('app.js', './auth', './lib/rights')
      .edit('app.js', /role/g, 'only')
      .edit('app.js', /order\b/g, 'found');
    expect(await project.findings(...BASELINE)).toEqual([]);
  });

  it('does not take a new guard before everything for one that a route has lost', async () => {
    const project = (await known())
      .edit('app.js', "role('secret-admin'), ", '')
      .edit('app.js', "app.get('/',", "app.use(require('express-rate-limit')());\napp.get('/',");
    expect(await project.findings(...BASELINE)).toEqual(['guard/removed app.js:6']);
  });

  it('fails when the file of a guard is excluded, or no longer parses', async () => {
    const project = await known();
    expect(await project.findings(...BASELINE, '-exclude', 'app.js')).toContain('guard/removed app.js:1');
    expect(await project.write({ 'app.js': 'app.get(((' }).findings(...BASELINE)).toContain('guard/removed app.js:1');
  });

  it('fails in the scanner and in a merge, until the loss is accepted or the guard renewed', async () => {
    const project = await known();
    const { guard_id: id } = (await listed(project))[2];
    await project.edit('app.js', OWNER, '').edit('app.js', 'clerk', 'clerk ').cli('report', '-out', 'reports/part');
    const gate = [...BASELINE, '-fail-on', 'high'];
    expect(await project.cli(...gate)).toMatchObject({ code: 1, stderr: expect.stringContaining(`guardId: "${id}"`) });
    expect((await project.cli('merge', 'reports/part', '-out', 'reports/all', ...gate)).code).toBe(1);
    expect(project.json('reports/all').survey).toEqual(project.json('reports/part').survey);

    project.write({
      [OVERRIDES]: `overrides: [{ guardId: '${id}', accept: [guard/removed], by: Security team, justification: Orders are shared. }]`,
    });
    expect(await project.findings(...gate)).toContain('guard/removed app.js:6 accepted');
    project.remove(OVERRIDES);
    await project.cli('baseline', '-update', id);
    expect(await project.findings(...gate)).toEqual(['guard/changed app.js:6']);
  });
});

it('lets a person dismiss a guard, and tells of an entry for none', async () => {
  const project = shop();
  const { guard_id: id } = (await listed(project))[0];
  project.write({
    [OVERRIDES]: `overrides:\n- { guardId: '${id}', securityRelevant: false }\n- { guardId: gone, securityRelevant: false }`,
  });
  expect(await listed(project)).toHaveLength(3);
  expect(await project.findings()).toEqual([`override/stale ${OVERRIDES}:3`]);
  expect(project.read('reports/methodatlas/methodatlas.md')).toMatch(/without a guard[^]*DELETE \/users/);
});

it('packs the guards and their count, and none of their code without the source', async () => {
  const project = shop();
  await project.commit();
  await project.findings();
  await project.cli('pack', 'reports/methodatlas', '-out', 'pack', '-no-source');
  expect(parseCsv(project.read('pack/methodatlas-guards.csv'))).toHaveLength(4);
  expect((await project.run('grep', ['-rlE', 'secret-admin|ownerId', 'pack'])).stdout).toBe('');
  expect((await project.cli('verify', 'pack')).stdout).toContain('Guards: 4 unknown; no guard was tried');
});

it('follows the export of a long class', async () => {
  const project = new Project({
    'wall.ts': `export class Wall { use(req, res, next) { if (!req.user) throw new UnauthorizedException(); ${'count++;\n'.repeat(1000)} } }`,
    'app.ts':
      "import express from 'express';\nimport { Wall } from './wall';\nconst app = express();\napp.get('/a', new Wall().use, answer);",
  });
  expect((await listed(project)).map((row) => row.entry_points)).toEqual(['GET /a', '']);
});

it('reads a string of many escapes that the end of an excerpt cuts off', async () => {
  const source = `function f(u) {\n  check('${'\\\\'.repeat(2000)}');\n  if (!u.staff) throw new ForbiddenError();\n}`;
  expect((await listed(new Project({ 'a.js': source }))).map(({ line }) => line)).toEqual(['3']);
});

it.each([
  [
    'a module of NestJS',
    'GET /api/v2/notes',
    {
      'app.ts': `import { Controller, Get, Module } from '@nestjs/common';\nimport { RouterModule } from '@nestjs/core';
      @Controller('notes') class Notes { @Get() all() {} }
      @Module({ controllers: [Notes] }) class Api {}
      @Module({ imports: [RouterModule.register([{ path: 'api', children: [{ path: 'v2', module: Api }] }])] }) class App {}`,
    },
  ],
  [
    'a Go type that is mounted by a method',
    'GET /api/notes',
    {
      'go.mod': 'module m',
      'main.go': `package main\nimport ("path"; "net/http"; "github.com/go-chi/chi/v5")
      type Api struct { http.Handler }
      type Server struct { router chi.Router }
      func newApi() *Api { a := &Api{}; r := chi.NewRouter(); r.Get("/notes", all); a.Handler = r; return a }
      func (s *Server) add(at string, h http.Handler) { s.router.Mount(path.Join(conf.Base, at), h) }
      func main() { s := &Server{router: chi.NewRouter()}; s.add("/api", newApi()) }`,
    },
  ],
])('gives the whole path under %s', async (_, route, files) => {
  const { entry_points: found } = JSON.parse((await new Project(files).cli('guards', '-json')).stdout);
  expect(found.map(({ method, path }) => `${method} ${path}`)).toEqual([route]);
});

it('takes no decorator for a guard that only hands its function to a library', async () => {
  const project = new Project({
    'app.py': `from flask import Flask
from flask_httpauth import HTTPBasicAuth
app, auth = Flask(__name__), HTTPBasicAuth()
@auth.verify_password
def known(name, password): return find(name, password)
@app.get('/a')
@auth.login_required
def show(): return ''
`,
  });
  expect((await listed(project)).map((row) => row.guard)).toEqual(["'@auth.login_required"]);
});

it('takes a gin middleware for a guard if a helper of its own stops the chain', async () => {
  const project = new Project({
    'main.go': `package main\nimport "github.com/gin-gonic/gin"
      func answer(c *gin.Context, code int) { c.JSON(code, nil); c.Abort() }
      func known(c *gin.Context) { if c.GetHeader("User") == "" { answer(c, 401); return } }
      func main() { r := gin.New(); r.GET("/a", known, show) }`,
  });
  expect((await listed(project)).map((row) => row.entry_points)).toEqual(['', 'GET /a']);
});

it('goes on where modules load each other more deeply than can be followed, and says so', async () => {
  const links = Array.from({ length: 3000 }, (_, at) => [
    `m${at}.js`,
    `const next = require('./m${at + 1}').path;\nexports.path = next;`,
  ]);
  const project = new Project({
    ...Object.fromEntries(links),
    'app.js':
      "const app = require('express')();\napp.get(require('./m0').path, (req, res) => {\n  if (!req.user) return res.sendStatus(401);\n});",
  });
  const { code, stdout, stderr } = await project.cli('guards');
  expect({ code, rows: parseCsv(stdout).length }).toEqual({ code: 0, rows: 1 });
  expect(stderr).toContain('Not followed');
});
