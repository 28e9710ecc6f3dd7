/** Turns the code that sets an application up into terms, which are kept. */
import type { Position, Term } from '../../model/outline.ts';
import type { LineIndex } from '../../support/lines.ts';
import type { Conditional, Expression, Group, Lambda } from '../../syntax/expression.ts';
import { onOneLine, shown } from '../spelling.ts';

const MOST_ITEMS = 2000;
const LONGEST_TEXT = 300;
const NEVER = /^\(?(?:[fF]alse|0)(?:\)?$| (?:&&|and) (?!.*(?:\|\||\bor\b)))/;

export class TermWriter {
  /** `indexOf` adds a function to the file's, and gives its number. */
  constructor(
    private readonly text: string,
    private readonly lines: LineIndex,
    private readonly indexOf: (lambda: Lambda, name?: string) => number,
  ) {}

  positionOf(at: number): Position {
    return { line: this.lines.line(at), at };
  }

  all(expressions: readonly Expression[]): Term[] {
    return expressions.map((each) => this.one(each));
  }

  /** `name` is that of the variable or property that gets it. */
  one(node: Expression, name?: string): Term {
    const position = this.positionOf(node.start);
    switch (node.kind) {
      case 'name':
        return { ...position, is: 'name', name: node.name };
      case 'literal':
        return { ...position, is: node.isString ? 'text' : 'constant', text: node.text.slice(0, LONGEST_TEXT) };
      case 'member': {
        const after = node.object.end < node.end ? node.object.end : node.start;
        const found = this.text.slice(after, after + LONGEST_TEXT * 3).indexOf(`.${node.name}`);
        return {
          ...this.positionOf(after + Math.max(found, 0)),
          is: 'member',
          object: this.one(node.object),
          name: node.name,
        };
      }
      case 'call': {
        const { callee, args, form, typeArguments } = node;
        if (form === 'reference') return this.one(callee);
        return {
          ...position,
          is: 'call',
          callee: this.one(callee),
          args: this.all(args),
          isNew: form === 'new' || undefined,
          typeArguments,
        };
      }
      case 'lambda':
        return { ...position, is: 'function', index: this.indexOf(node, name) };
      case 'property':
        return { ...position, is: 'property', name: node.name, value: this.one(node.value, node.name) };
      case 'binding': {
        const { targets, value, declares, type } = node;
        return {
          ...position,
          is: 'binding',
          targets,
          value: value && this.one(value, targets[0]?.name),
          declares: declares || undefined,
          type,
        };
      }
      case 'conditional':
        return this.branches(node, position);
      case 'group':
        return this.group(node, position);
    }
  }

  /** A branch that can never be taken is left out. */
  private branches(
    { test, then, otherwise }: Pick<Conditional, 'test' | 'then' | 'otherwise'>,
    position: Position,
  ): Term {
    const written = shown(onOneLine(this.text.slice(test.start, test.end)));
    const branch = (body: Expression | undefined, onlyIf?: string): Term[] =>
      body ? [{ ...position, is: 'block', items: [this.one(body)], onlyIf }] : [];
    const items = NEVER.test(written)
      ? branch(otherwise)
      : [...branch(then, written), ...branch(otherwise, `not (${written})`)];
    return { ...position, is: 'block', items };
  }

  private group({ role, operator, items, isLoop, isArray, start }: Group, position: Position): Term {
    const [first, second] = items;
    if (isLoop && first?.kind === 'binding' && first.value)
      return {
        ...position,
        is: 'loop',
        targets: first.targets,
        over: this.one(first.value),
        body: this.all(items.slice(1)),
      };
    if (operator === '++' && first?.kind === 'name' && second)
      return {
        ...position,
        is: 'binding',
        targets: [{ name: first.name }],
        value: { ...position, is: 'sum', items: this.all(items) },
      };
    if (role === 'statement' && first && items.length === 1) {
      const [test, then] =
        first.kind === 'group' && first.operator === '&&' && first.items.length === 2 ? first.items : [];
      return test && then?.kind === 'call' && test.kind !== 'call'
        ? this.branches({ test, then }, position)
        : this.one(first);
    }
    if (role === 'throw') return { ...position, is: 'block', items: [] };
    if (role === 'list' || isArray) return { ...position, is: 'list', items: this.all(items.slice(0, MOST_ITEMS)) };
    if (role === 'text' || operator === '+' || this.text.startsWith('$"', start))
      return { ...position, is: 'sum', items: this.all(items) };
    if (role === 'block' || role === 'return') return { ...position, is: role, items: this.all(items) };
    // The condition of a choice is none of its values.
    const values = role === 'choice' && !operator ? items.slice(1) : items;
    return { ...position, is: this.text.startsWith('...', start) ? 'spread' : 'any', items: this.all(values) };
  }
}
