/** Whether a branch refuses, and whether a condition is about security. */
import { wordsIn, wordsInCode } from '../../support/words.ts';
import { type Call, chainOf, childrenOf, type Expression } from '../../syntax/expression.ts';
import * as SAYS from '../../vocabulary/guards.ts';

/** How a branch ends. */
export interface Ending {
  /** `refuses` is plain by itself, and `rejects` is about a credential. The others depend on what was asked. */
  says: 'refuses' | 'rejects' | 'turns-down' | 'answers-no' | 'leaves';
  /** What it throws or calls last, which another file may show to be a refusal. */
  last?: Call;
  throws?: true;
  /** The constant that it throws, which another file may define. */
  thrown?: string;
}

/** The latest value of a variable. */
export type Values = (name: string) => Expression | undefined;

const LOGS = /^_?(?:console|s?log(?:ger|ging|rus)?|debug|trace|metrics?|print\w*)$|^Log[A-Z]/i;
const LONGEST_STATEMENT = 600;
const DEEPEST = 8;

export const statementsOf = (branch: Expression): readonly Expression[] =>
  branch.kind === 'group' && branch.role === 'block' ? branch.items : [branch];

export const leaves = (statement: Expression | undefined): boolean =>
  statement?.kind === 'group' && (statement.role === 'throw' || statement.role === 'return');

export const nameOfCall = ({ callee }: Call): string => ('name' in callee ? callee.name : '');

/** What a statement, a `return` or a `throw` consists of. */
export function valueOf(statement: Expression | undefined): Expression | undefined {
  const isWrapper = statement?.kind === 'group' && /^(?:statement|return|throw)$/.test(statement.role);
  return isWrapper ? valueOf(statement.items.at(-1)) : statement;
}

export function logs(statement: Expression): boolean {
  const value = valueOf(statement);
  return !leaves(statement) && value?.kind === 'call' && chainOf(value).links.some(({ name }) => LOGS.test(name));
}

const branches = (expression: Expression): boolean =>
  expression.kind === 'conditional' ||
  (expression.kind === 'group' &&
    (expression.role === 'block' || expression.isIrregular === true) &&
    expression.role !== 'choice');

/** Reads the branches and conditions of one file. */
export class RefusalReader {
  constructor(
    private readonly text: string,
    private readonly constants: Values,
  ) {}

  wordsOf({ start, end }: Expression): string {
    return wordsInCode(this.text.slice(start, Math.min(end, start + LONGEST_STATEMENT)));
  }

  endingOf(statements: readonly Expression[], variables: Values): Ending | undefined {
    const values: Values = (name) => variables(name) ?? this.constants(name);
    const last = statements.at(-1);
    if (!last || branches(last)) return undefined;
    // What is only logged refuses nothing.
    const acting = statements.slice(-6).filter((each) => !branches(each) && !logs(each) && !this.declares(each));
    const value = valueOf(last);
    const held = value?.kind === 'name' && !/^(?:e|ex|err|error)$/.test(value.name) ? values(value.name) : undefined;
    const isPassedOn = held?.kind === 'call' && held.form !== 'new' && !/error|exception/i.test(nameOfCall(held));
    // A status code may be chosen first, and sent last.
    const codes = acting
      .flatMap((each) => childrenOf(valueOf(each) ?? each))
      .flatMap((each) => (each.kind === 'property' ? each.value : each))
      .flatMap((each) => {
        const code = each.kind === 'name' ? values(each.name) : undefined;
        const isStatus = code?.kind === 'literal' && /^4\d\d$/.test(code.text);
        return code && each.kind === 'name' && (isStatus || /status|code/i.test(each.name)) ? code : [];
      });
    const said = [...acting, ...codes.filter(({ kind }) => kind !== 'call'), ...(held && !isPassedOn ? [held] : [])]
      .map((each) => this.outerWords(each))
      .join(' ');
    const throws = (last.kind === 'group' && last.role === 'throw') || /^panic\b/.test(said) || undefined;
    const final = [value, valueOf(acting.at(-2))].find((each) => each?.kind === 'call');
    const thrown = throws && value && 'name' in value && !held ? value.name : undefined;
    const ending = (says: Ending['says']): Ending => ({ says, last: final, throws, thrown });

    const isSent =
      leaves(last) ||
      /\b(?:40[13]|429|abort\w*|redirect\w*|send|next|status|error|throw|fail|reject|forbid\w*|unauthori[sz]ed)\b/.test(
        said,
      );
    if (SAYS.OWN_FAULT.test(said) && !/\b(?:40[13]|429)\b/.test(said)) return undefined;
    if (isSent && SAYS.REFUSES.test(said) && !this.onlyNames(last, acting)) return ending('refuses');
    if (isSent && SAYS.REJECTS_CREDENTIAL.test(said) && !/\btoken (?:response|endpoint)\b/.test(said))
      return ending('rejects');
    if (SAYS.CLASHES.test(said)) return undefined;
    if (throws ?? (isSent && SAYS.TURNS_DOWN.test(said))) return ending('turns-down');
    if (!leaves(last)) return final && acting.length === 1 ? ending('leaves') : undefined;
    return ending(value?.kind === 'literal' && value.text === 'false' ? 'answers-no' : 'leaves');
  }

  private declares(statement: Expression): boolean {
    return (
      statement.kind === 'binding' &&
      statement.declares &&
      !/\berr|exception/i.test(this.text.slice(statement.start, statement.end))
    );
  }

  /** `return 'Forbidden'` gives a label. */
  private onlyNames(last: Expression, acting: readonly Expression[]): boolean {
    const value = valueOf(last);
    return (
      acting.length === 1 &&
      value?.kind === 'literal' &&
      value.isString &&
      last.kind === 'group' &&
      last.role === 'return'
    );
  }

  /** Without the callbacks in it, which run later if at all. */
  private outerWords(statement: Expression): string {
    const callback = (each: Expression): Expression | undefined =>
      each.kind === 'lambda' ? each : childrenOf(each).map(callback).find(Boolean);
    return this.wordsOf({ ...statement, end: callback(statement)?.start ?? statement.end });
  }

  sortsFailure(test: Expression): boolean {
    return SAYS.SORTS_FAILURE.test(this.wordsOf(test));
  }

  /** Whether a condition asks who somebody is, what they may do, or whose something is. `refusesIf` is its value when it refuses. */
  asksAccess(test: Expression, refusesIf: boolean, values: Values, depth = 0): boolean {
    const asks = (inner: Expression | undefined, when = refusesIf): boolean =>
      !!inner && depth < DEEPEST && this.asksAccess(inner, when, values, depth + 1);
    if (test.kind === 'name')
      return (
        isRefusedBy(wordsIn(test.name), refusesIf) ||
        asks(values(test.name)) ||
        (!refusesIf && this.isHiddenFromStrangers(values(test.name)))
      );
    if (test.kind === 'group') {
      const { operator = '', items } = test;
      const [left, right] = items;
      if (operator === '!') return asks(left, !refusesIf);
      if (/^(?:not )?in$/.test(operator))
        return (
          refusesIf === (operator !== 'in') &&
          /\b(?:roles|permissions|scopes|members|admins|owners|permitted)\b/.test(this.wordsOf(test))
        );
      if (!/^[=!]==?$/.test(operator) || !left || !right)
        return !/^[<>]/.test(operator) && items.some((item) => asks(item));
      const ifEqual = refusesIf === operator.startsWith('=');
      if (right.kind === 'literal' && /^(?:true|false|1)$/.test(right.text))
        return asks(left, ifEqual === (right.text !== 'false'));
      if (!isNothing(right))
        return (
          this.comparesOwners(left, right, ifEqual) ||
          (/\b(?:failed|failure|success)$/.test(this.wordsOf(right)) && asks(left, false))
        );
      // An error that a check has given, or nothing that was found for a secret.
      return (
        left.kind === 'name' &&
        (left.name.startsWith('err')
          ? !ifEqual && asks(values(left.name), false)
          : ifEqual && this.isHiddenFromStrangers(values(left.name)))
      );
    }
    if (test.kind !== 'call' && test.kind !== 'member') return false;
    const { links, head } = chainOf(test);
    const name = links.at(-1)?.name ?? '';
    const [first, second] = test.kind === 'call' ? test.args : [];
    if (test.kind === 'call' && first && /^equals(?:IgnoreCase)?$/i.test(name) && test.callee.kind === 'member')
      return this.comparesOwners(second ?? test.callee.object, first, refusesIf);
    if (first?.kind === 'lambda' && /^(?:any|all|some|every|(?:any|all)Match)$/i.test(name))
      return asks(valueOf(first.body.at(-1)));
    const subject = links.length < 3 ? (head ?? values(links[0]?.name ?? '')) : undefined;
    if (/^is(?:Present|Empty)$/.test(name))
      return refusesIf === (name === 'isEmpty') && this.isHiddenFromStrangers(subject);
    // Of `result.Succeeded`, what gave the result.
    const isOutcome = /^(?:succe(?:ss|eded)|ok|valid|is_?(?:valid|success))$/i.test(name);
    return (
      isRefusedBy(
        wordsIn(
          links
            .slice(-3)
            .map((link) => link.name)
            .join(' '),
        ),
        refusesIf,
      ) ||
      (isOutcome && asks(subject))
    );
  }

  /** `findByResetKey(key)` and `find(id, currentUser)` find nothing for a stranger. */
  private isHiddenFromStrangers(value: Expression | undefined): boolean {
    if (value?.kind !== 'call') return false;
    const given = chainOf(value)
      .links.flatMap(({ call }) => call?.args ?? [])
      .flatMap((each) => (each.kind === 'group' && each.role === 'list' ? each.items : each));
    const words = this.wordsOf(value);
    return given.length > 0 && (SAYS.FINDS_BY_SECRET.test(words) || (given.length > 1 && SAYS.FINDS_OWN.test(words)));
  }

  /** A limit of a plan is no matter of security, whatever its status code. */
  isQuota(test: Expression): boolean {
    const words = this.wordsOf(test);
    if (SAYS.OF_A_PLAN.test(words) && !SAYS.ASKS_ACCESS.test(words)) return true;
    return (
      /[<>]=? /.test(this.text.slice(test.start, test.end)) &&
      /\b(?:count|usage|quota|seats?|size|length)\b/.test(words) &&
      !/\b(?:attempts?|rate|requests?|fail\w*|tries|hits|roles?|permissions?|scopes?|tokens?|parts)\b/.test(words) &&
      !/[<>]=? [012]\b/.test(this.text.slice(test.start, test.end))
    );
  }

  private comparesOwners(left: Expression, right: Expression, ifEqual: boolean): boolean {
    const sides = [left, right].map((side) =>
      side.kind === 'literal'
        ? ''
        : wordsIn(
            chainOf(side)
              .links.map(({ name }) => name)
              .join(' '),
          ).replace(/\bget | (?:value|to string|string)$/g, ''),
    );
    if (sides.some((side) => SAYS.NAMES_ROLE.test(side)))
      return /\b(?:user|actor|caller|member|current|session|principal|claims)\b/.test(sides.join(' '));
    if (
      ifEqual ||
      left.kind === 'literal' ||
      right.kind === 'literal' ||
      sides.some((side) => /\b(?:empty|default|nil|zero|length|count|size)$|^id$/.test(side))
    )
      return false;
    if (sides.some((side) => SAYS.NAMES_SECRET.test(side)))
      return !/\b(?:confirm\w*|repeat\w*|new|again)\b/.test(sides.join(' '));
    return sides.some((side) => SAYS.NAMES_OWNER.test(side)) && [left, right].some(({ kind }) => kind !== 'name');
  }
}

export const isNothing = (item: Expression): boolean =>
  item.kind === 'literal' ? /^(?:null|)$/.test(item.text) : item.kind === 'name' && item.name === 'undefined';

/** Whoever is an admin, or is not banned, is not refused for that. */
const isRefusedBy = (words: string, refusesIf: boolean): boolean =>
  SAYS.ASKS_ACCESS.test(words) &&
  !SAYS.OF_A_PLAN.test(words) &&
  refusesIf ===
    /\b(?:banned|suspended|revoked|locked|anonymous|lacks|not|cannot|un(?:auth\w+)|denied|forbidden)\b/.test(words);
