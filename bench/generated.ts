import { folderOf } from './measure.ts';

const CLAIMS = ['rejectsWrongPassword', 'formatsTheDate', 'deniesAccessToGuests', 'sortsByName', 'keepsTheTotal'];
const CHECKS = { Java: 'assertEquals(401, result.status());', Cs: 'Assert.Equal(401, result.Status);' };

/** A project with classes in all three languages, in which every test's text differs. */
export function generatedProject(classes: number, testsPerClass: number): string {
  return folderOf(
    Array.from({ length: classes }, (_, number) => {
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
  );
}
