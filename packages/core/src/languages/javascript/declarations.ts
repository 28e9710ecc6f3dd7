/** Sorts a program's statements into imports, exports, classes, functions and the rest. */
import type * as Babel from '@babel/types';
import { nameAt } from '../../syntax/builders.ts';
import { type Binding, childrenOf, type Expression, type Lambda } from '../../syntax/expression.ts';
import {
  decoratorOf,
  emptyModule,
  type ExportedName,
  type Field,
  type ImportedName,
  membersOf,
  type Module,
  noMembers,
  type Routine,
  type TypeDeclaration,
} from '../../syntax/module.ts';
import { JavaScriptLowering, keyName, spanOf, targetsOf } from './lower.ts';

type Node = Babel.Node;

function importsIn(node: Node): ImportedName[] {
  const span = spanOf(node);
  if (node.type === 'TSImportEqualsDeclaration' && node.moduleReference.type === 'TSExternalModuleReference')
    return [{ ...span, from: node.moduleReference.expression.value, name: '*', local: node.id.name }];
  if (node.type !== 'ImportDeclaration') return [];
  const from = node.source.value;
  if (node.specifiers.length === 0) return [{ ...span, from, name: '*', isForEffect: true }];
  return node.specifiers.map((specifier) => {
    const name =
      specifier.type === 'ImportSpecifier'
        ? keyName(specifier.imported)
        : specifier.type === 'ImportDefaultSpecifier'
          ? 'default'
          : '*';
    return { ...span, from, name, local: specifier.local.name };
  });
}

function exportsIn(node: Node): ExportedName[] {
  const local = (name: string, variable: string): ExportedName => ({ name, value: nameAt(spanOf(node), variable) });
  if (node.type === 'ExportAllDeclaration') return [{ name: '*', imported: { from: node.source.value, name: '*' } }];
  if (node.type === 'ExportDefaultDeclaration') {
    const named =
      node.declaration.type === 'FunctionDeclaration' || node.declaration.type === 'ClassDeclaration'
        ? node.declaration.id
        : node.declaration;
    return [local('default', named?.type === 'Identifier' ? named.name : 'default')];
  }
  if (node.type !== 'ExportNamedDeclaration') return [];
  const { declaration, source, specifiers } = node;
  const patterns =
    declaration?.type === 'VariableDeclaration'
      ? declaration.declarations.map(({ id }) => id)
      : [declaration && 'id' in declaration ? declaration.id : undefined];
  return [
    ...patterns.flatMap((pattern) => targetsOf(pattern)).map(({ name }) => local(name, name)),
    ...specifiers.flatMap((specifier) => {
      if (specifier.type !== 'ExportSpecifier') return [];
      const name = keyName(specifier.exported);
      return source
        ? { name, imported: { from: source.value, name: specifier.local.name } }
        : local(name, specifier.local.name);
    }),
  ];
}

/** `module.exports = …` and `exports.name = …`. */
function assignedExports(statement: Expression): ExportedName[] {
  return (statement.kind === 'group' ? statement.items : []).flatMap((item) => {
    const target = item.kind === 'binding' && /^(?:module\.)?exports(?:\.(\w+))?$/.exec(item.targets[0]?.name ?? '');
    if (!target || !item.value) return [];
    const members = target[1] ? [] : childrenOf(item.value).filter((member) => member.kind === 'property');
    return [
      { name: target[1] ?? 'default', value: item.value },
      ...members.map(({ name, value }) => ({ name, value })),
    ];
  });
}

class ClassReader {
  constructor(
    private readonly lowering: JavaScriptLowering,
    private readonly text: string,
  ) {}

  /** `statement` declares the class, and holds its methods as they are lowered already. */
  read(node: Babel.ClassDeclaration, statement: Binding): TypeDeclaration {
    const { superClass } = node;
    const type: TypeDeclaration = {
      ...this.headOf(node),
      ...noMembers(),
      kind: 'type',
      form: 'class',
      name: node.id?.name ?? 'default',
      namespace: '',
      bases: [superClass ?? [], node.implements ?? []]
        .flat()
        .map((base) => ({ name: this.text.slice(base.start ?? 0, base.end ?? 0).replace(/[<(][^]*/, ''), args: [] })),
      statement,
    };
    const lowered = new Map<number, Expression>();
    // `export default class` binds `default` to the class's own binding.
    const { value: members } = statement.value?.kind === 'binding' ? statement.value : statement;
    const body = members?.kind === 'group' ? members.items : [];
    for (const member of body) lowered.set(member.start, member);
    for (const member of node.body.body) {
      const own = lowered.get(member.start ?? 0);
      if (
        (member.type === 'ClassMethod' || member.type === 'ClassPrivateMethod') &&
        own?.kind === 'property' &&
        own.value.kind === 'lambda'
      )
        this.addMethod(member, own.value, type);
      else if (member.type === 'ClassProperty') {
        const value = member.value && own && childrenOf(own).find(({ end }) => end === member.value?.end);
        type.fields.push(this.fieldOf(member, keyName(member.key), value ?? undefined, member.typeAnnotation));
      }
    }
    return type;
  }

  private addMethod(node: Babel.ClassMethod | Babel.ClassPrivateMethod, lambda: Lambda, type: TypeDeclaration): void {
    const kind = node.kind === 'constructor' ? 'constructor' : node.kind === 'get' ? 'getter' : 'function';
    type.routines.push({ ...this.headOf(node), kind, name: keyName(node.key), nameStart: node.key.start ?? 0, lambda });
    node.params.forEach((written, at) => {
      const [parameter] = lambda.parameters[at] ?? [];
      if (parameter && 'decorators' in written && written.decorators?.length)
        parameter.decorators = this.headOf(written).decorators;
      // `constructor(private users: Users)` declares a field.
      if (written.type === 'TSParameterProperty' && written.parameter.type === 'Identifier')
        type.fields.push(this.fieldOf(written, written.parameter.name, undefined, written.parameter.typeAnnotation));
    });
  }

  private fieldOf(node: Node, name: string, value: Expression | undefined, annotation: Node | null | undefined): Field {
    const type = annotation
      ? /[\w$]+(?=[^.\w$]|$)/.exec(this.text.slice(annotation.start ?? 0, annotation.end ?? 0))?.[0]
      : undefined;
    return {
      ...this.headOf(node),
      kind: 'field',
      binding: { kind: 'binding', ...spanOf(node), targets: [{ name }], value, declares: true, type },
    };
  }

  private headOf(node: Node): Pick<Routine, 'start' | 'end' | 'decorators' | 'modifiers'> {
    const written = 'decorators' in node ? (node.decorators ?? []) : [];
    const modifiers = [
      'accessibility' in node && node.accessibility,
      'static' in node && node.static && 'static',
      'abstract' in node && node.abstract && 'abstract',
    ];
    return {
      ...spanOf(node),
      decorators: written.map((each) => decoratorOf(spanOf(each), this.lowering.one(each.expression))),
      modifiers: modifiers.filter((each) => typeof each === 'string'),
    };
  }
}

export function moduleOf(program: Babel.Program, text: string): Module {
  const module = emptyModule();
  const lowering = new JavaScriptLowering(text);
  const classes = new ClassReader(lowering, text);
  const assigned: ExportedName[] = [];
  for (const node of program.body) {
    module.imports.push(...importsIn(node));
    module.exports.push(...exportsIn(node));
    const declaration =
      node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration' ? node.declaration : node;
    for (const statement of lowering.all([node])) {
      const { start, end } = statement;
      if (statement.kind === 'binding' && declaration?.type === 'ClassDeclaration')
        module.types.push(classes.read(declaration, statement));
      else if (statement.kind === 'binding' && statement.value?.kind === 'lambda' && statement.targets[0])
        module.routines.push({
          kind: 'function',
          start,
          end,
          decorators: [],
          modifiers: [],
          name: statement.targets[0].name,
          nameStart: start,
          lambda: statement.value,
          statement,
        });
      else module.statements.push(statement);
      assigned.push(...assignedExports(statement));
    }
  }
  module.exports.push(...assigned);
  return module;
}

/** All that runs when the module is loaded, with its declarations, in order. */
export function programOf(module: Module): Expression[] {
  const declarations = membersOf(module).flatMap(({ statement }) => statement ?? []);
  return [...module.statements, ...declarations].sort((a, b) => a.start - b.start || startOfValue(a) - startOfValue(b));
}

/** Variables that one statement declares share its span. */
const startOfValue = (statement: Expression): number =>
  statement.kind === 'binding' ? (statement.value?.start ?? 0) : 0;
