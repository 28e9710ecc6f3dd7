/**
 * The small expression tree that every front end produces. Check analysis and the built-in
 * classifier read only this, so they are written once for all languages.
 */

/**
 * UTF-16 offsets into the file's text, after line ends are normalised. Lines and columns are the same
 * before and after, so `LineIndex` carries a span over to the text as it was saved.
 */
export interface Span {
  start: number;
  end: number;
}

export interface Name extends Span {
  kind: 'name';
  name: string;
}

export interface Literal extends Span {
  kind: 'literal';
  /** A string's value, else the source text. */
  text: string;
  isString: boolean;
}

export interface Member extends Span {
  kind: 'member';
  object: Expression;
  /** For `a[key]`, the key if it is a string, else `[]`. */
  name: string;
}

export interface Call extends Span {
  kind: 'call';
  callee: Expression;
  args: Expression[];
  typeArguments?: string;
  /** `reference` is a method passed by name, whose arguments are unknown. */
  form?: 'new' | 'awaited' | 'reference';
}

export interface Parameter extends Target {
  type?: string;
  /** Where its type may make it more than a value. */
  start?: number;
  /** What it is when none is given. */
  value?: Expression;
  decorators?: Decorator[];
}

export interface Lambda extends Span {
  kind: 'lambda';
  /** One list for each position, as a destructured parameter binds several names. */
  parameters: Parameter[][];
  body: Expression[];
  /** Calling it only starts it, and gives something to wait for. */
  isAsync?: true;
  /** What is called under its name is whatever a decorator made of it. */
  isDecorated?: true;
  /** Those of a function that is defined inside another. */
  decorators?: Decorator[];
}

export interface Target {
  name: string;
  /** The property that destructuring takes from the value. */
  property?: string;
  /** The position that it takes from a list. */
  index?: number;
  /** It gathers the remaining arguments. */
  isRest?: true;
}

/** A declaration or an assignment. */
export interface Binding extends Span {
  kind: 'binding';
  targets: Target[];
  value?: Expression;
  declares: boolean;
  type?: string;
}

export interface Property extends Span {
  kind: 'property';
  name: string;
  value: Expression;
}

/**
 * `statement` discards its value, `block` opens a scope, and `choice` yields one of its items.
 * `unheeded` is a block whose failure has no effect. No front end makes one; a pass may.
 */
export type GroupRole =
  'statement' | 'block' | 'unheeded' | 'return' | 'throw' | 'assert' | 'choice' | 'text' | 'list' | 'other';

export interface Group extends Span {
  kind: 'group';
  role: GroupRole;
  items: Expression[];
  /** What stands between its items, or before its only one: `&&`, `==`, `!`. */
  operator?: string;
  /** It may run any number of times, as a loop or a case of a `switch` does. */
  isIrregular?: true;
  /** It runs only if something was thrown. */
  isHandler?: true;
  /** For a handler: its head as written, which says what it catches. */
  catches?: string;
  /** So many of its first items are resources, which are held while the others run. */
  resources?: number;
  /** It yields its items only when they are asked for. */
  isGenerator?: true;
  /** A loop over a collection. Its first item binds the variable to the collection, and its second is the body. */
  isLoop?: true;
  /** Its items are the elements of an array. */
  isArray?: true;
  /** It starts its item beside the code that follows. */
  isConcurrent?: true;
}

/** An `if` statement. */
export interface Conditional extends Span {
  kind: 'conditional';
  test: Expression;
  then: Expression;
  otherwise?: Expression;
}

export type Expression = Name | Literal | Member | Call | Lambda | Binding | Property | Group | Conditional;

/** A `catch` clause. */
export const handling = (clause: Expression, catches: string): Expression => ({
  ...group('other', clause, [clause]),
  isHandler: true,
  catches,
});

/** `for (x of xs) body`, from the binding and what follows it. */
export const loop = (span: Span, items: Expression[]): Group => ({
  ...group('block', span, items),
  isIrregular: true,
  isLoop: true,
});

/** From the condition and the branches, in order. Code with a syntax error may lack some. */
export function conditional(span: Span, parts: Expression[]): Expression {
  const [test, then, otherwise] = parts;
  if (!test || !then || parts.length > 3) return group('other', span, parts);
  return { kind: 'conditional', start: span.start, end: span.end, test, then, otherwise };
}

export function group(role: GroupRole, { start, end }: Span, items: Expression[]): Group {
  return { kind: 'group', role, start, end, items };
}

export function operation(
  span: Span,
  operator: string | undefined,
  items: Expression[],
  role: GroupRole = 'other',
): Group {
  return { kind: 'group', role, start: span.start, end: span.end, items, operator };
}

export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'name':
    case 'literal':
      return [];
    case 'member':
      return [expression.object];
    case 'call':
      return [expression.callee, ...expression.args];
    case 'lambda':
      return expression.body;
    case 'binding':
    case 'property':
      return expression.value ? [expression.value] : [];
    case 'group':
      return expression.items;
    case 'conditional':
      return [expression.test, expression.then, ...(expression.otherwise ? [expression.otherwise] : [])];
  }
}

/** One step of a fluent chain such as `expect(x).not.toBe(y)`. */
export interface Link {
  name: string;
  call?: Call;
}

export interface Chain {
  links: Link[];
  /** What the chain starts from, when that is not a name. The first link is then nameless. */
  head?: Expression;
}

export function chainOf(expression: Expression): Chain {
  const links: Link[] = [];
  let call: Call | undefined;
  for (let current = expression; ;) {
    if (current.kind === 'call') {
      if (call) links.push({ name: '', call });
      call = current;
      current = current.callee;
    } else if (current.kind === 'member') {
      links.push({ name: current.name, call });
      call = undefined;
      current = current.object;
    } else {
      links.push({ name: current.kind === 'name' ? current.name : '', call });
      return { links: links.reverse(), head: current.kind === 'name' ? undefined : current };
    }
  }
}

/** A decorator, an annotation or an attribute. */
export interface Decorator extends Span {
  /** The simple name, as the framework's documentation gives it. */
  name: string;
  /** The longer name, where the source or an import gives one. */
  qualified?: string;
  args: Expression[];
  /** The whole of it, in a language where it is an expression. */
  value?: Expression;
  /** The annotations among its arguments. */
  nested?: Decorator[];
}

/** A name in another file: a module's export, or a class's static member. */
export interface Import {
  from: string;
  /** `*` for the whole module. */
  name: string;
}
