import { type Call, chainOf, childrenOf, type Expression, type Span } from '../syntax/expression.ts';
import { lookUp, type Scope } from '../syntax/scope.ts';

const ARRANGES = /^(?:when|given|Setup\w*|expect\w*)$/;

/** What a test puts in by itself: the constants and names in its inputs and stubs. */
export class Given {
  private readonly texts = new Set<string>();
  private readonly members = new Set<string>();
  private readonly names = new Set<string>();
  private readonly actions = new Set<string>();
  private readonly expected: Call[] = [];

  /** `laysDown` names the calls whose arguments are what a mock expects, and so no input. */
  constructor(
    private readonly laysDown: readonly string[],
    private readonly outer?: Given,
  ) {}

  /** Takes in some code but for its checks. A variable's value counts once the variable is used. */
  read(code: readonly Expression[], scope: Scope, checks: readonly Span[]): this {
    const ends = new Map(checks.map(({ start, end }) => [start, end]));
    const declared = new Map<string, Expression>();
    const isCheck = ({ kind, start, end }: Expression): boolean => kind !== 'name' && ends.get(start) === end;
    const visit = (expression: Expression): void => {
      if (isCheck(expression)) return;
      if (expression.kind === 'call' && 'name' in expression.callee && this.laysDown.includes(expression.callee.name)) {
        this.expected.push(expression);
        return;
      }
      this.noteAction(expression, isCheck);
      if (expression.kind === 'literal') this.texts.add(expression.text);
      else if (expression.kind === 'member' || expression.kind === 'property') this.members.add(expression.name);
      else if (expression.kind === 'name' && !this.names.has(expression.name)) {
        this.names.add(expression.name);
        const value = declared.get(expression.name) ?? lookUp(scope, expression.name)?.value;
        if (value && value.kind !== 'lambda') visit(value);
      } else if (
        expression.kind === 'binding' &&
        expression.declares &&
        expression.value &&
        !isAction(expression.value)
      ) {
        for (const { name } of expression.targets) declared.set(name, expression.value);
        return;
      }
      for (const child of childrenOf(expression)) visit(child);
    };
    for (const expression of code) visit(expression);
    return this;
  }

  private noteAction(statement: Expression, isCheck: (expression: Expression) => boolean): void {
    const isStatement = statement.kind === 'group' && (statement.role === 'statement' || statement.role === 'return');
    const value = statement.kind === 'binding' ? statement.value : isStatement ? statement.items[0] : undefined;
    const links = value?.kind === 'call' && !isCheck(value) ? chainOf(value).links : [];
    if (!links.some(({ name }) => ARRANGES.test(name))) this.actions.add(links.at(-1)?.name ?? '');
  }

  /** Whether the test itself calls a function of this name. */
  runs(name: string): boolean {
    return this.actions.has(name) || (this.outer?.runs(name) ?? false);
  }

  expectations(): Call[] {
    return [...this.expected, ...(this.outer?.expectations() ?? [])];
  }

  hasText(text: string): boolean {
    return this.texts.has(text) || (this.outer?.hasText(text) ?? false);
  }

  hasName(name: string): boolean {
    return this.names.has(name) || this.members.has(name) || (this.outer?.hasName(name) ?? false);
  }
}

/** It may run the code under test, whether or not its result is used. */
const isAction = (value: Expression): boolean =>
  value.kind === 'call' && value.form !== 'new' && value.callee.kind !== 'group';
