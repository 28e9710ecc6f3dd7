import { expect, it } from 'vitest';
import { LANGUAGES } from '../../packages/core/src/languages/index.ts';
import type { Expression } from '../../packages/core/src/syntax/expression.ts';
import type { Module, Routine } from '../../packages/core/src/syntax/module.ts';

const PROGRAMS = {
  java: [
    'Vault.java',
    `import auth.Roles;
    class Vault {
      Store store;
      Vault(Store given) { connect(given); }
      @Requires("admin")
      Item open(User user, String id) {
        if (!Roles.allows(user, "read")) { throw new Denied(403); }
        var item = load(id);
        return item;
      }
    }`,
  ],
  csharp: [
    'Vault.cs',
    `using Roles = auth.Roles;
    class Vault {
      Store store;
      Vault(Store given) { connect(given); }
      [Requires("admin")]
      Item open(User user, string id) {
        if (!Roles.allows(user, "read")) { throw new Denied(403); }
        var item = load(id);
        return item;
      }
    }`,
  ],
  kotlin: [
    'Vault.kt',
    `import auth.Roles
    class Vault {
      lateinit var store: Store
      constructor(given: Store) { connect(given) }
      @Requires("admin")
      fun open(user: User, id: String): Item {
        if (!Roles.allows(user, "read")) { throw Denied(403) }
        val item = load(id)
        return item
      }
    }`,
  ],
  javascript: [
    'vault.ts',
    `import { Roles } from 'auth';
    class Vault {
      store: Store;
      constructor(given: Store) { connect(given); }
      @Requires('admin')
      open(user: User, id: string): Item {
        if (!Roles.allows(user, 'read')) { throw new Denied(403); }
        const item = load(id);
        return item;
      }
    }`,
  ],
  python: [
    'vault.py',
    `from auth import Roles
class Vault:
    store: Store
    def __init__(self, given: Store):
        connect(given)
    @Requires("admin")
    def open(self, user: User, id: str) -> Item:
        if not Roles.allows(user, "read"):
            raise Denied(403)
        item = load(id)
        return item
`,
  ],
  go: [
    'vault.go',
    `package vault
    import Roles "auth"
    type Vault struct { store Store }
    func (self *Vault) open(user User, id string) Item {
      if !Roles.allows(user, "read") { panic(Denied(403)) }
      item := load(id)
      return item
    }`,
  ],
} as const;

function show(expression: Expression | undefined): string {
  const all = (items: Expression[]) => items.map(show).join(', ');
  switch (expression?.kind) {
    case 'name':
      return expression.name;
    case 'literal':
      return expression.isString ? JSON.stringify(expression.text) : expression.text;
    case 'member':
      return `${show(expression.object)}.${expression.name}`;
    case 'call':
      return `${show(expression.callee)}(${all(expression.args)})`;
    case 'binding':
      return `${expression.targets.map(({ name }) => name).join()} = ${show(expression.value)}`;
    case 'conditional':
      return `if ${show(expression.test)} then ${show(expression.then)}`;
    case 'group':
      return `${expression.operator ?? (/^(?:return|throw)$/.test(expression.role) ? `${expression.role} ` : '')}${all(expression.items)}`;
    default:
      return '?';
  }
}

const routine = ({ kind, name, decorators, lambda }: Routine) => ({
  name: kind === 'constructor' ? kind : name,
  decorators: decorators.map((each) => `${each.name}(${each.args.map(show).join()})`),
  parameters: lambda.parameters.flat().flatMap(({ name }) => (name === 'self' ? [] : name)),
  body: lambda.body.map(show),
});

const summary = ({ imports, types, routines }: Module) => ({
  imports: imports.map(({ local, from }) => `${local} from ${from.split('.')[0]}`),
  types: types.map((type) => ({
    name: type.name,
    fields: type.fields.map(({ binding }) => `${binding.targets[0].name}: ${binding.type}`),
    routines: [...type.routines, ...routines.filter(({ receiver }) => receiver === type.name)].map(routine),
  })),
});

const MADE = { name: 'constructor', decorators: [], parameters: ['given'], body: ['connect(given)'] };
const OPEN = {
  name: 'open',
  decorators: ['Requires("admin")'],
  parameters: ['user', 'id'],
  body: ['if !Roles.allows(user, "read") then throw Denied(403)', 'item = load(id)', 'return item'],
};

it.each(Object.entries(PROGRAMS))('lowers the same program in %s', async (language, [file, text]) => {
  const parse = await LANGUAGES[language as keyof typeof PROGRAMS].loadParser();
  // Go has no constructors and no decorators, and throws by a call.
  const body = OPEN.body.map((statement) => statement.replace(/throw (.*)/, 'panic($1)'));
  const routines = language === 'go' ? [{ ...OPEN, decorators: [], body }] : [MADE, OPEN];
  expect(summary(parse({ file, text }))).toEqual({
    imports: ['Roles from auth'],
    types: [{ name: 'Vault', fields: ['store: Store'], routines }],
  });
});

it('reads a Kotlin annotation class, and a class with many annotations around syntax that it does not know', async () => {
  const parse = await LANGUAGES.kotlin.loadParser();
  expect(
    parse({ file: 'A.kt', text: '@Target(F.G)\n@Tag("a")\nannotation class A\n\nclass B {\n}\n' }).types.map(
      ({ name, decorators }) => name + decorators.length,
    ),
  ).toEqual(['A2', 'B0']);
  const methods = Array.from({ length: 40 }, (_, at) => `  @Get("/${at}")\n  @Doc(a = "b")\n  fun f${at}() {}\n`).join(
    '',
  );
  const { types } = parse({
    file: 'B.kt',
    text: `@Route("/")\nclass B {\n${methods}  fun g() {\n    a b c d %\n  }\n}\n`,
  });
  expect(types[0].routines).toHaveLength(41);
});
