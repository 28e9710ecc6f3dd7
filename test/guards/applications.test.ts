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
  // An exception for one method of a path is taken for all of them.
  express: ['POST /api/items'],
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

  it.each<Edit>([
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
