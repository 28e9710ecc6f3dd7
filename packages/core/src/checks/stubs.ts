/** Answers that a test has laid down itself. To check one says nothing of the code. */
import { type Binding, chainOf, childrenOf, type Expression, type Lambda, type Link } from '../syntax/expression.ts';
import { isCapitalised, lookUp, type Scope, type Variable } from '../syntax/scope.ts';

const UNDOES = /restore|reset|^clear\w*Mocks|^unmockk|^stop(?:all)?$/i;
/** Words of a library that stand between a mock and its method. */
const BETWEEN = /^(?:this|Object)$/;

function isFixed(value: Expression, scope: Scope): boolean {
  if (value.kind === 'literal') return true;
  if (value.kind === 'name') return lookUp(scope, value.name)?.value?.kind === 'literal' && /^\p{Lu}/u.test(value.name);
  if (value.kind !== 'member') return false;
  const { links, head } = chainOf(value);
  return (
    !head &&
    links.every(({ call }) => !call) &&
    isCapitalised(value.name) &&
    !lookUp(scope, links[0]?.name ?? '')?.value &&
    /^\p{Lu}|^https?$|^status$/u.test(links[0]?.name ?? '')
  );
}

/** The names by which an argument picks a call: `auth.login(…)`, `a => a.Login(…)`, `auth`, `"login"`. */
function namesIn(argument: Expression): string[] {
  if (argument.kind === 'literal') return [argument.text];
  if (argument.kind === 'lambda' || argument.kind === 'group') return childrenOf(argument).slice(0, 1).flatMap(namesIn);
  return chainOf(argument).links.map(({ name }) => name);
}

/** What a function gives, if that is one constant and it does nothing else. */
const givesConstant = ({ body: [only, ...rest] }: Lambda): boolean =>
  rest.length === 0 &&
  only?.kind === 'group' &&
  (only.role === 'return' || only.role === 'statement') &&
  only.items[0]?.kind === 'literal';

/** Follows one function in order. */
export class Stubs {
  /** For each stubbed call, the names that spell it. */
  private calls: Set<string>[] = [];
  private readonly answered = new Set<Variable>();
  private readonly constantFunctions = new Set<Variable>();

  constructor(private readonly givesAnswer: (name: string) => boolean) {}

  /** `holder` is the variable that gets the chain's value. */
  noteChain(links: readonly Link[], scope: Scope, holder?: string): void {
    if (this.calls.length > 0 && links.some(({ name, call }) => call && UNDOES.test(name))) this.calls = [];
    const at = links.findIndex(({ name, call }) => call && this.givesAnswer(name));
    const values = links[at]?.call?.args ?? [];
    if (values.length === 0 || !values.every((value) => isFixed(value, scope))) return;
    // With a further answer, such as the real method's, the value depends on the number of calls.
    if (
      at > 0 &&
      at < links.length - 1 &&
      !/^(?:Times|Once|once|anyTimes|AnyTimes|Verifiable)$/.test(links[at + 1]?.name ?? '')
    )
      return;
    const names = links.flatMap(({ name, call }, index) =>
      index === at ? [] : [name, ...(call?.args.slice(0, 2).flatMap(namesIn) ?? [])],
    );
    this.calls.push(new Set(holder ? [holder, ...names] : names));
  }

  noteBinding({ targets, value }: Binding, scope: Scope): void {
    const [target] = targets;
    if (!target || !value) return;
    const path = target.name.split('.');
    if (path.length > 1 && this.givesAnswer(path.at(-1) ?? '') && isFixed(value, scope)) this.calls.push(new Set(path));
    if (value.kind === 'call') this.noteChain(chainOf(value).links, scope, target.name);
    const variable = lookUp(scope, target.name);
    if (!variable) return;
    const note = (variables: Set<Variable>, holds: boolean): void => {
      if (holds && targets.length === 1) variables.add(variable);
      else variables.delete(variable);
    };
    note(this.answered, this.isAnswer(value, scope));
    note(this.constantFunctions, value.kind === 'lambda' && !value.isDecorated && givesConstant(value));
  }

  /** Whether a check compares nothing but constants and the test's own answers. */
  areAllLaidDown(links: readonly Link[], at: number, scope: Scope): boolean {
    if (this.calls.length + this.constantFunctions.size === 0) return false;
    const split = (value: Expression): Expression[] =>
      value.kind === 'group' && value.operator ? value.items.flatMap(split) : [value];
    const operands = links.slice(at).flatMap(({ call }) => call?.args.flatMap(split) ?? []);
    const open = operands.filter((value) => !isFixed(value, scope));
    if (!open.every((value) => this.isAnswer(value, scope))) return false;
    // In `auth.login() shouldBe 401` the value under test comes first.
    const receiver = links.slice(0, at);
    return /^should/i.test(links[at]?.name ?? '') && at > 0
      ? this.isAnswerOf(receiver, scope)
      : open.length > 0 && receiver.every(({ call }) => !call);
  }

  private isAnswer(value: Expression, scope: Scope): boolean {
    return (value.kind === 'call' || value.kind === 'name') && this.isAnswerOf(chainOf(value).links, scope);
  }

  private isAnswerOf(written: readonly Link[], scope: Scope): boolean {
    const links = written.filter(({ name }) => !BETWEEN.test(name));
    const [first] = links;
    const variable = first && lookUp(scope, first.name);
    if (links.length === 1 && variable && (first.call ? this.constantFunctions : this.answered).has(variable))
      return true;
    return !!links.at(-1)?.call && this.calls.some((names) => links.every(({ name }) => names.has(name)));
  }
}
