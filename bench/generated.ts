import { folderOf } from './measure.ts';

const CLAIMS = ['rejectsWrongPassword', 'formatsTheDate', 'deniesAccessToGuests', 'sortsByName', 'keepsTheTotal'];
const CHECKS = { Java: 'assertEquals(401, result.status());', Cs: 'Assert.Equal(401, result.Status);' };

/** A project with classes in all three languages, in which every test's text differs. */
export function generatedProject(classes: number, testsPerClass: number, others: [string, string][] = []): string {
  return folderOf([
    ...others,
    ...Array.from({ length: classes }, (_, number): [string, string] => {
      const tests = (write: (name: string, act: string) => string): string =>
        Array.from({ length: testsPerClass }, (_, at) =>
          write(
            `${CLAIMS[at % CLAIMS.length] ?? ''}${at}`,
            `var user = users.find("u${number}");\n    var result = service.handle(user, ${at});`,
          ),
        ).join('\n');
      const path = `part${number % 50}/Case${number}`;
      if (number % 3 === 0)
        return [
          `${path}.java`,
          `class Case${number} {\n${tests((name, act) => `  @Test\n  void ${name}() {\n    ${act}\n    ${CHECKS.Java}\n  }`)}\n}`,
        ];
      if (number % 3 === 1)
        return [
          `${path}.cs`,
          `class Case${number} {\n${tests((name, act) => `  [Fact]\n  void ${name}() {\n    ${act}\n    ${CHECKS.Cs}\n  }`)}\n}`,
        ];
      return [
        `${path}.test.ts`,
        tests((name, act) => `it('${name}', () => {\n    ${act}\n    expect(service.log).toHaveBeenCalled();\n});`),
      ];
    }),
  ]);
}

/** The files of an Express application. Each router has ten routes, with two guards each. */
export function generatedRoutes(routers: number): [string, string][] {
  const route = (at: number): string =>
    `router.get('/${at}/:id', admin, (req, res) => {\n  if (find(req).ownerId !== req.user.id) return res.sendStatus(404);\n  res.end();\n});\n`;
  const routes = Array.from({ length: 10 }, (_, at) => route(at)).join('');
  const names = Array.from({ length: routers }, (_, at) => `r${at}`);
  const mounts = names.map((name) => `app.use('/${name}', require('./${name}'));\n`).join('');
  return [
    ['auth.js', 'exports.admin = (req, res, next) => (req.user.admin ? next() : res.sendStatus(403));'],
    ['app.js', `const app = require('express')();\n${mounts}`],
    ...names.map((name): [string, string] => [
      `${name}.js`,
      `const router = require('express').Router();\nconst { admin } = require('./auth');\n${routes}module.exports = router;`,
    ]),
  ];
}
