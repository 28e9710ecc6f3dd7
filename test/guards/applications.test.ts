/**
 * A miniature application for each framework. Its `truth.json` says which of its routes refused an anonymous request
 * when it was run. That of the Kotlin one is taken from Spring's documentation.
 */
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Project } from '../support/project.ts';

const APPLICATIONS = join(import.meta.dirname, 'applications');

function application(name: string) {
  const project = new Project();
  cpSync(join(APPLICATIONS, name), project.dir, { recursive: true });
  return project;
}

/** Where the listing differs from the truth, as the documentation says under "Limits". */
const LIMITS: Record<string, string[]> = {
  // Permissions that a method chooses.
  django: ['GET /api/users/'],
  // Guards that look at a route's own settings.
  fastify: ['GET /team/logo'],
  nestjs: ['GET /api/noroles'],
  // A resource below another.
  'jax-rs': ['GET /api/notes/{id}/comments'],
};

it.each(readdirSync(APPLICATIONS))('lists the routes of %s, and guards for those that refuse', async (name) => {
  const project = application(name);
  const { entry_points: listed } = JSON.parse((await project.cli('guards', '-json')).stdout);
  const isGuarded = new Map<string, boolean>(
    listed.map(({ method, path, guards }) => [`${method} ${path}`, guards.length > 0]),
  );
  const truth = Object.entries(JSON.parse(project.read('truth.json')));
  const wrong = truth.filter(
    ([route, refuses]) => (isGuarded.get(route) ?? isGuarded.get(route.replace(/^\w+/, 'ANY'))) !== refuses,
  );
  expect(wrong.map(([route]) => route)).toEqual(LIMITS[name] ?? []);
});

it('says under which condition a guard is set up, and keeps each method of a NestJS middleware to its path', async () => {
  const project = application('nestjs').edit(
    'main.ts',
    /consumer\.apply.*/,
    `if (process.env.KEY) consumer.apply(KeyMiddleware).forRoutes(
      { path: 'hooks/ping', method: RequestMethod.POST }, { path: 'health', method: RequestMethod.GET });`,
  );
  const { stdout, stderr } = await project.cli('guards', '-json');
  expect(JSON.parse(stdout).guards.filter(({ guard }) => guard.startsWith('KeyMiddleware'))).toMatchObject([
    { guard: 'KeyMiddleware (only if process.env.KEY)', entry_points: ['GET /health'] },
  ]);
  expect(stderr).toMatch(/^\d+ guards and 10 entry points, \d of them without a guard/m);
});

type Edit = [application: string, file: string, from: string | RegExp, to: string];

async function rulesAfter([name, file, from, to]: Edit) {
  const project = application(name);
  await project.cli('baseline');
  const findings = await project.edit(file, from, to).findings('-baseline', 'methodatlas-baseline.json');
  return [...new Set(findings.map((finding) => finding.split(' ')[0]))];
}

const SPRING = 'src/main/java/demo/App.java';
const KOTLIN = 'src/main/kotlin/demo/Security.kt';

describe('the gate', () => {
  it.each<Edit>([
    ['express', 'app.js', '.all(requireUser)', ''],
    ['express', 'auth.js', 'return res', 'res'],
    ['express', 'app.js', "methods: ['GET']", "methods: ['GET', 'POST']"],
    ['fastify', 'notes.js', /^.*addHook.*$/m, ''],
    ['django', 'views.py', '[IsStaff()]', '[AllowAny()]'],
    ['django', 'views.py', '= [IsStaff]', '= [IsStaff | AllowAny]'],
    ['chi', 'main.go', 'r.Use(auth.Require)', ''],
    ['gin', 'auth/auth.go', 'AbortWithStatus', 'Status'],
    ['aspnet', 'Program.cs', '[Authorize] ', ''],
    ['aspnet', 'Program.cs', '(int id) => "ok")', '(int id) => "ok").AllowAnonymous()'],
    ['spring', SPRING, /^@EnableMethodSecurity.*/m, ''],
    ['spring-kotlin', KOTLIN, '"/open/**"', '"/**"'],
    ['spring-kotlin', KOTLIN, 'anyRequest, authenticated', 'anyRequest, permitAll'],
  ])('fails in %s when %s loses %s', async (...edit) => {
    expect(await rulesAfter(edit)).toContain('guard/removed');
  });

  const ADMIN = "app.use('/admin', requireRole('admin'));";
  it.each<[...Edit, string]>([
    ['express', 'app.js', ADMIN, `if (process.env.AUTH) ${ADMIN}`, 'changed'],
    ['express', 'app.js', ADMIN, `process.env.AUTH && ${ADMIN}`, 'changed'],
    ['express', 'app.js', ADMIN, `if (isDev) {} else { ${ADMIN} }`, 'changed'],
    ['express', 'app.js', ADMIN, `if (false) ${ADMIN}`, 'removed'],
    ['express', 'app.js', ADMIN, `if (false && isLive) ${ADMIN}`, 'removed'],
    ['chi', 'main.go', 'r.Use(auth.Require)', 'if secure {\nr.Use(auth.Require)\n}', 'changed'],
    ['nestjs', 'main.ts', 'consumer.apply', 'if (process.env.KEY) consumer.apply', 'changed'],
    ['spring-kotlin', KOTLIN, /authorize\(anyRequest, authenticated\)/, 'if (isLive) { $& }', 'changed'],
  ])('in %s, notices that %s puts %s under a condition: %s', async (name, file, from, to, rule) => {
    expect(await rulesAfter([name, file, from, to])).toEqual([`guard/${rule}`]);
  });

  it.each<Edit>([
    ['express', 'app.js', /^app\.use\('\/admin'.*\n.*$/m, 'if (hasAdmin) { $& }'],
    ['express', 'app.js', /^app\.get\('\/me'.*$/m, ''],
    ['chi', 'main.go', '"/notes"', '"/v2/notes"'],
    ['chi', 'main.go', /\bid\b(?!["}])/g, 'noteID'],
    ['chi', 'main.go', 'r.With(auth.Require).Post', '\n\nr.With(\n\tauth.Require,\n).\n\tPost'],
    ['spring-kotlin', KOTLIN, 'authorize("/open/**", permitAll)', ''],
    ['spring-kotlin', KOTLIN, 'fun web', 'fun everythingElse'],
  ])('passes in %s when %s changes %s', async (...edit) => {
    expect(await rulesAfter(edit)).toEqual([]);
  });
});
