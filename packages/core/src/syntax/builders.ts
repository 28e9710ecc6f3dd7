/** Short ways for a front end to make expressions that the source only implies. */
import { type Call, type Expression, group, type Literal, type Name, type Span } from './expression.ts';

export const nameAt = ({ start, end }: Span, name: string): Name => ({ kind: 'name', start, end, name });

export const literalAt = ({ start, end }: Span, text: string, isString = false): Literal => ({
  kind: 'literal',
  start,
  end,
  text,
  isString,
});

export const memberOf = ({ start, end }: Span, object: Expression, name: string): Expression => ({
  kind: 'member',
  start,
  end,
  object,
  name,
});

export const callOf = ({ start, end }: Span, callee: Expression, args: Expression[]): Call => ({
  kind: 'call',
  start,
  end,
  callee,
  args,
});

/** `a[key]` */
export const elementOf = (span: Span, object: Expression, key: Expression | undefined): Expression =>
  memberOf(span, object, key?.kind === 'literal' && key.isString ? key.text : '[]');

/** A block that may run any number of times. */
export const repeated = (span: Span, items: Expression[]): Expression => ({
  ...group('block', span, items),
  isIrregular: true,
});

/** A string, of which `parts` are the fixed and the computed pieces. */
export function textFrom(span: Span, parts: Expression[]): Expression {
  const fixed = parts.flatMap((part) => (part.kind === 'literal' && part.isString ? part.text : []));
  return fixed.length === parts.length ? literalAt(span, fixed.join(''), true) : group('text', span, parts);
}

/** The named argument of a call. */
export function namedIn(args: readonly Expression[], name: RegExp): Expression | undefined {
  const found = args.find((argument) => argument.kind === 'property' && name.test(argument.name));
  return found?.kind === 'property' ? found.value : undefined;
}
