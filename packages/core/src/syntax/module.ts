/**
 * One file as its code has it, in the same terms for every language. It is plain data that depends on the file's
 * path and text alone, and knows nothing of tests or guards: those are found by passes over it.
 */
import { reachable } from '../support/collections.ts';
import {
  type Binding,
  chainOf,
  childrenOf,
  type Decorator,
  type Expression,
  type Import,
  type Lambda,
  type Span,
} from './expression.ts';

/** One name that a file takes from elsewhere. */
export interface ImportedName extends Span, Import {
  /** What the file calls it. Absent where all of the module's names come into scope, or none does. */
  local?: string;
  /** It is a member of the type `from`, or all of them. */
  isStatic?: true;
  /** It holds for every file of the project. */
  isGlobal?: true;
  /** It stands inside a function. */
  isLocal?: true;
  /** The module is only run. */
  isForEffect?: true;
  /** The namespace in which it stands, to which `from` may be relative. */
  within?: string;
}

/** What a file offers under a name, in a language that says so: a value of its own, or another module's. */
export interface ExportedName {
  /** `*` for all of another module's. */
  name: string;
  value?: Expression;
  imported?: Import;
}

interface Declaration extends Span {
  decorators: Decorator[];
  /** Its keywords, such as `public` and `abstract`. */
  modifiers: string[];
  /** It is declared only if a condition holds. */
  isConditional?: true;
  /** In a language where a declaration is also a statement: that statement. */
  statement?: Expression;
}

export interface Routine extends Declaration {
  /** A `getter` computes a property, and an `initializer` runs when its type is loaded or made. */
  kind: 'function' | 'constructor' | 'getter' | 'initializer';
  name: string;
  nameStart: number;
  lambda: Lambda;
  /** The type that it is called on, if it is declared outside that type. */
  receiver?: string;
  /** The type of its value, as written. Absent if it has none, or states none. */
  returns?: string;
}

export interface Field extends Declaration {
  kind: 'field';
  binding: Binding;
}

export interface Base {
  /** As written. Where type arguments tell types apart, a backtick and their number stand for them. */
  name: string;
  /** What is passed to its constructor. */
  args: Expression[];
}

export interface Members {
  types: TypeDeclaration[];
  routines: Routine[];
  fields: Field[];
}

export interface TypeDeclaration extends Declaration, Members {
  kind: 'type';
  /** `other` is an enumeration, a record, a singleton or an annotation. */
  form: 'class' | 'interface' | 'other';
  name: string;
  /** Its package or namespace, in a language that has them. */
  namespace: string;
  arity?: number;
  bases: Base[];
}

export interface Module extends Members {
  /** The package or namespace that the file declares first. */
  namespace: string;
  imports: ImportedName[];
  exports: ExportedName[];
  /** What stands outside all declarations. */
  statements: Expression[];
  /** Where the parser has them at no cost. */
  comments?: readonly Span[];
  /** Where the first syntax error starts. */
  errorAt?: number;
  /** Statements that had to be left out for the rest to parse. */
  unread?: readonly Span[];
}

export const noMembers = (): Members => ({ types: [], routines: [], fields: [] });

export const emptyModule = (): Module => ({ namespace: '', imports: [], exports: [], statements: [], ...noMembers() });

export const byStart = (a: Span, b: Span): number => a.start - b.start;

/** In the order of the source. */
export function membersOf({ types, routines, fields }: Members): (TypeDeclaration | Routine | Field)[] {
  return [...types, ...routines, ...fields].sort(byStart);
}

/** The types at any depth, each before those inside it. */
export const allTypes = ({ types }: Members): TypeDeclaration[] => types.flatMap((type) => [type, ...allTypes(type)]);

/** A decorator that is an expression: `@a.b` or `@a.b(c)`. */
export function decoratorOf({ start, end }: Span, value: Expression): Decorator {
  const names = chainOf(value).links.map(({ name }) => name);
  const args = value.kind === 'call' ? value.args : [];
  return {
    start,
    end,
    name: names.at(-1) ?? '',
    qualified: names.length > 1 ? names.join('.') : undefined,
    args,
    value,
  };
}

/** Every expression of the file, each before those inside it. */
export function expressionsOf(module: Module): Expression[] {
  const ofDecorators = (decorators: readonly Decorator[] = []): Expression[] =>
    decorators.flatMap(({ value, args }) => value ?? args);
  const roots = [module, ...allTypes(module)]
    .flatMap(membersOf)
    .flatMap((member) => [
      ...ofDecorators(member.decorators),
      ...(member.kind === 'type'
        ? member.bases.flatMap(({ args }) => args)
        : [member.kind === 'field' ? member.binding : member.lambda]),
    ]);
  const inner = (node: Expression): readonly Expression[] =>
    node.kind === 'lambda'
      ? [
          ...node.body,
          ...ofDecorators(node.decorators),
          ...node.parameters
            .flat()
            .flatMap(({ value, decorators }) => [...(value ? [value] : []), ...ofDecorators(decorators)]),
        ]
      : childrenOf(node);
  return [...reachable([...module.statements, ...module.exports.flatMap(({ value }) => value ?? []), ...roots], inner)];
}
