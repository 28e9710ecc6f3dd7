/** One walk over a file's code, for the conditions and calls that may be guards, and for what each function calls. */
import type { Callee, Outline, Site } from '../../model/outline.ts';
import type { LineIndex } from '../../support/lines.ts';
import { wordsIn } from '../../support/words.ts';
import {
  type Call,
  chainOf,
  childrenOf,
  type Conditional,
  type Expression,
  type Group,
  type Lambda,
  type Span,
} from '../../syntax/expression.ts';
import { truthOf } from '../../syntax/flow.ts';
import { isCapitalised } from '../../syntax/scope.ts';
import { ASSERTS, CHECKS, CHECKS_ACCESS, DECIDES, REFUSES, REJECTS_CREDENTIAL } from '../../vocabulary/guards.ts';
import { onOneLine } from '../spelling.ts';
import { goesOnAfter, isOnlyBuilt, isUnawaited, swallowedIn, withoutDeadCode } from './disarmed.ts';
import { pathTestIn } from './path-tests.ts';
import { type Ending, leaves, logs, nameOfCall, RefusalReader, statementsOf, valueOf, type Values } from './refusal.ts';

/** What every language's library has. There are very many such calls, and none leads to a guard. */
const PLAIN =
  /^(?:|to[A-Z]\w*|push|append|add(?:All|Range)?|put|set|get|map|filter|for_?each|join|split|trim|includes|contains|equals|len|str|int|format|then|catch|any|select|where|first\w*|keys|values|stream|collect|of|build|next|json|send|status|print\w*|[se]?printf|errorf|nameof|typeof|isinstance|is(?:Null|Empty|Blank)\w*|close|super|this)$/i;

const MAY_REFUSE =
  /40[13]|429|auth|forbid|denied|permi|secur|credential|password|log_?in|sign_?in|too_?many|limit|csrf|privil/i;

export type Found = Pick<Outline, 'sites' | 'calls' | 'refusals' | 'pathTests' | 'callbacks'>;

interface Around {
  within: string;
  /** The words of the nearest function's name. */
  purpose: string;
  variables: Map<string, { type?: string; value?: Expression }>;
  values: Values;
  called: Set<string>;
  isInBranch?: boolean;
  /** It only turns a failure of other code into an answer. */
  isTranslating?: boolean;
}

export class SiteFinder {
  readonly found: Found = { sites: [], calls: [], refusals: [], pathTests: [], callbacks: [] };
  readonly reader: RefusalReader;
  private readonly swallowed = new Set<Expression | undefined>();

  constructor(
    private readonly text: string,
    private readonly lines: LineIndex,
    private readonly constants: Values,
  ) {
    this.reader = new RefusalReader(text, constants);
  }

  /** `fields` are the types of the fields that the code can see. */
  read(
    code: Pick<Lambda, 'parameters' | 'body'>,
    within: string,
    fields: ReadonlyMap<string, string | undefined>,
  ): void {
    const variables = new Map([...fields].map(([name, type]) => [name, { type }]));
    this.enter(code, { within, purpose: wordsIn(within.slice(within.lastIndexOf('.') + 1)), variables });
  }

  private enter(
    { parameters, body }: Pick<Lambda, 'parameters' | 'body'>,
    outer: Omit<Around, 'called' | 'values'>,
  ): void {
    const { variables } = outer;
    for (const { name, type } of parameters.flat()) variables.set(name, { type });
    this.statements(body, {
      ...outer,
      isInBranch: false,
      called: new Set(),
      values: (name) => variables.get(name)?.value,
    });
  }

  private statements(written: readonly Expression[], around: Around): void {
    const items = withoutDeadCode(written);
    const ending = items.length > 0 ? this.endingOf(items, around) : undefined;
    if (ending?.says === 'refuses' && !around.isTranslating) this.found.refusals.push(items.at(-1)?.start ?? 0);
    // In `if (mayPass) return; … throw forbidden`, what follows the last condition is the other branch of each.
    const lastCondition = items.findLastIndex(({ kind }) => kind === 'conditional');
    const tail =
      ending && items.length - lastCondition <= 4
        ? this.reader.endingOf(items.slice(lastCondition + 1), around.values)
        : undefined;
    items.forEach((item, at) => {
      if (item.kind === 'conditional') this.condition(item, around, items[at + 1], tail, at === lastCondition);
      else this.visit(item, around, items[at + 1]);
    });
  }

  /** Most blocks end in nothing that is worth reading. */
  private endingOf(items: readonly Expression[], around: Around): Ending | undefined {
    const { end } = items.at(-1) ?? { end: 0 };
    const start = Math.max(items.at(-6)?.start ?? items[0]?.start ?? 0, end - 1000);
    return MAY_REFUSE.test(this.text.slice(start, end)) ? this.endingOfBranch(items, around) : undefined;
  }

  private endingOfBranch(items: readonly Expression[], { values }: Around): Ending | undefined {
    return isOnlyBuilt(items.at(-1)) ? undefined : this.reader.endingOf(items, values);
  }

  private condition(
    node: Conditional,
    around: Around,
    next: Expression | undefined,
    tail?: Ending,
    isLast?: boolean,
  ): void {
    const { test, then, otherwise } = node;
    const { reader } = this;
    const [ifTrue, ifFalse] = [then, otherwise].map(
      (branch) => branch && this.endingOfBranch(statementsOf(branch), around),
    );
    const returns = leaves(statementsOf(then).at(-1)) || (tail?.says === 'refuses' && mayReturn(then));
    const admits = !otherwise && returns && (!ifTrue || ifTrue.says === 'leaves');
    const isAnswered =
      admits &&
      (tail?.says === 'refuses' || tail?.says === 'turns-down') &&
      (isLast === true || reader.asksAccess(test, false, around.values));
    const other = isAnswered ? tail : ifFalse;
    const rankOf = (each: Ending | undefined): number => (each ? STRONGEST_FIRST.indexOf(each.says) : Infinity);
    const ending = rankOf(ifTrue) <= rankOf(other) ? ifTrue : other;
    const isTranslating = around.isTranslating === true || reader.sortsFailure(test);
    const pathTest = pathTestIn(test, this.text, this.constants);
    if (pathTest)
      this.found.pathTests.push({
        at: node.start,
        paths: pathTest.paths,
        skips: pathTest.isMatch === (admits && !REFUSES.test(reader.wordsOf(then))),
      });
    const goesOn =
      !!ifTrue && !otherwise && !returns && !ifTrue.throws && !!next && goesOnAfter(then, next, this.codeOf);
    if (ending && !isTranslating && !goesOn) this.judge(node, test, ending, ending === ifTrue, around, next);
    this.visit(test, around);
    this.statements(statementsOf(then), { ...around, isInBranch: true, isTranslating: isTranslating || goesOn });
    if (otherwise) this.statements(statementsOf(otherwise), { ...around, isInBranch: true });
  }

  private judge(
    node: Expression,
    test: Expression,
    { says, last, throws, thrown = '' }: Ending,
    refusesIf: boolean,
    around: Around,
    next?: Expression,
  ): void {
    const { reader } = this;
    const add = (more: Partial<Site> = {}): void => {
      this.add('condition', node, `if (${this.codeOf(test).replace(/^\((.*)\)$/, '$1')})`, around, next, {
        refusesIf,
        ...more,
      });
    };
    if (truthOf(test) === !refusesIf || reader.sortsFailure(test) || reader.isQuota(test)) return;
    const asksAccess = (): boolean => reader.asksAccess(test, refusesIf, around.values);
    if (
      says === 'refuses' ||
      (says === 'rejects' &&
        !/^(?:!|not )?[\w.]+$|(?:null|nil|None|''|"")$/.test(
          this.codeOf(test).replace(/^err != nil$|.*(?:valid|ok|match).*/i, '?'),
        ))
    )
      add();
    else if (says !== 'leaves' && says !== 'answers-no' && asksAccess()) add();
    else if (
      says === 'answers-no' &&
      DECIDES.test(around.purpose) &&
      (/^(?:can activate|has (?:object )?permission$)/.test(around.purpose) || asksAccess())
    )
      add({ onlyAnswers: true });
    else {
      const checked = checkIn(test, around.values);
      // It is no guard, and shows the gate that a condition which was one still turns something down.
      if (
        says !== 'leaves' &&
        says !== 'answers-no' &&
        !(throws && last && isCapitalised(nameOfCall(last))) &&
        !/^err\b/.test(this.codeOf(test))
      )
        add({ needs: { name: thrown, at: node.start, toBe: 'exception' } });
      if (checked && !throws) add({ needs: { ...this.calleeOf(checked, around), toBe: 'check' } });
      if (last && (throws ?? !PLAIN.test(nameOfCall(last))))
        add({
          needs: {
            ...this.calleeOf(last, around),
            toBe: throws && isCapitalised(nameOfCall(last)) ? 'exception' : 'refusal',
          },
        });
    }
  }

  private visit(node: Expression, around: Around, next?: Expression): void {
    if (node.kind === 'conditional') this.condition(node, around, next);
    else if (node.kind === 'lambda') this.enter(node, around);
    else if (node.kind === 'call') this.call(node, around);
    else if (node.kind === 'group') this.group(node, around, next);
    else if (node.kind === 'binding' || node.kind === 'property') {
      const { value } = node;
      const name = node.kind === 'property' ? node.name : (node.targets[0]?.name ?? '');
      if (value?.kind === 'lambda') this.enter(value, this.inCallback(name, around, wordsIn(name)));
      else if (value) this.visit(value, around);
      if (node.kind === 'property') return;
      const isError = /^err/.test(node.targets.at(-1)?.name ?? '');
      if (value?.kind === 'call' && !isError) this.checkingCall(node, value, around, next, false);
      const made = value?.kind === 'call' && value.form === 'new' ? nameOfCall(value) : undefined;
      for (const target of node.targets)
        around.variables.set(target.name, {
          type: node.type ?? made ?? (node.declares ? undefined : around.variables.get(target.name)?.type),
          value: target.property ? undefined : value,
        });
    } else for (const child of childrenOf(node)) this.visit(child, around);
  }

  private group(node: Group, around: Around, next: Expression | undefined): void {
    const { role, items, operator } = node;
    const [first, second] = items;
    const last = items.at(-1);
    if (first?.kind === 'call' && (role === 'statement' || role === 'return'))
      this.checkingCall(node, first, around, next, role === 'statement');
    if ((role === 'choice' || role === 'other') && !operator)
      for (const item of items.slice(1))
        if (item.kind === 'call') this.checkingCall(item, item, around, undefined, false);
    // `found ?? throw forbidden`, `mayPass ? next() : forbid()`
    const isChoice = (role === 'choice' && !operator) || operator === '??' || operator === '?:';
    if (isChoice && first && second && last) {
      const endings = [last, second].map((each) =>
        each.kind === 'call' || leaves(each) ? this.endingOf([each], around) : undefined,
      );
      const ending = endings.find((each) => each?.says === 'refuses');
      if (ending) this.judge(node, valueOf(first) ?? first, ending, ending !== endings[0], around, next);
    }
    if (role === 'assert' && first && this.reader.asksAccess(first, false, around.values))
      this.add('condition', node, this.codeOf(node), around, next);
    if (items.some(isHandler)) {
      this.attempt(node, around);
      this.swallowed.add(swallowedIn(node));
      // What fails in the rest of the chain was refused there.
      const isTranslating =
        items.some(
          (item) => !isHandler(item) && /\b_?next\b|doFilter|proceed/i.test(this.text.slice(item.start, item.end)),
        ) &&
        !items.some(
          (item) => !isHandler(item) && /token|auth|session|jwt|key/i.test(this.text.slice(item.start, item.end)),
        );
      for (const item of items)
        this.visit(item, isHandler(item) && isTranslating ? { ...around, isTranslating } : around);
      return;
    }
    if (role === 'block') this.statements(items, around);
    else
      items.forEach((item, at) => {
        this.visit(item, around, items[at + 1]);
      });
  }

  /** `try { verify(token) } catch { 401 }`: the call is the guard. */
  private attempt({ items }: Group, around: Around): void {
    const lastBlock = (node: Expression): readonly Expression[] => {
      const inner = node.kind === 'group' && !leaves(node) && node.role !== 'statement' ? node.items.at(-1) : undefined;
      return inner?.kind === 'group' && (inner.role === 'block' || inner.role === 'other')
        ? lastBlock(inner)
        : statementsOf(node);
    };
    const refuses = items.some(
      (item) => isHandler(item) && /^re/.test(this.reader.endingOf(lastBlock(item), around.values)?.says ?? ''),
    );
    const verifying = (node: Expression): Call | undefined =>
      node.kind === 'call' &&
      /^(?:\w+ )?(?:verify|decode|validate|authenticate|parse (?:\w+ )?(?:claims|token|jw[st]))\b/.test(
        wordsIn(nameOfCall(node)),
      )
        ? node
        : childrenOf(node).map(verifying).find(Boolean);
    const call = refuses
      ? items
          .filter((item) => !isHandler(item))
          .map(verifying)
          .find(Boolean)
      : undefined;
    if (call) this.add('call', call, this.codeOf(call), around, undefined);
  }

  private checkingCall(
    statement: Expression,
    call: Call,
    around: Around,
    next: Expression | undefined,
    isAlone: boolean,
  ): void {
    const name = nameOfCall(call);
    // A client that signs itself in is given nobody to ask about.
    if (
      PLAIN.test(name) ||
      call.form === 'new' ||
      logs(statement) ||
      (isAlone && this.swallowed.has(statement)) ||
      (call.args.length === 0 && /^(?:authorize|authenticate)$/i.test(name))
    )
      return;
    const words = wordsIn(name);
    const [first, ...rest] = call.args;
    const said = (args: readonly Expression[]): string => args.map((each) => this.reader.wordsOf(each)).join(' ');
    const refuses = (args: readonly Expression[]): boolean =>
      REFUSES.test(said(args)) || REJECTS_CREDENTIAL.test(said(args));
    const isAssertion = ASSERTS.test(words) && !!first && rest.length > 0;
    if (isAssertion && this.reader.isQuota(first)) return;
    if (
      (isAssertion && (refuses(rest) || this.reader.asksAccess(first, false, around.values))) ||
      (words === 'or else throw' && refuses(call.args))
    )
      this.add('call', statement, this.codeOf(call), around, next);
    else if (!isAssertion && (CHECKS.test(words) || (isAlone && !/^(?:set|add|log|on|register|use|map)\b/.test(words))))
      this.add('call', statement, this.codeOf(call), around, next, {
        needs: { ...this.calleeOf(call, around), toBe: 'check' },
        onlyAnswers: !isAlone || undefined,
        isUnawaited: (isAlone && isUnawaited(statement, call)) || undefined,
      });
  }

  private call(node: Call, around: Around): void {
    const name = nameOfCall(node);
    if (!PLAIN.test(name)) {
      const callee = this.calleeOf(node, around);
      const key = `${callee.on ?? '-'}.${name}`;
      if (!around.called.has(key)) this.found.calls.push(callee);
      around.called.add(key);
    }
    this.visit(node.callee, around);
    const [first] = node.args;
    const label = first?.kind === 'literal' && first.isString ? `${name} ${first.text}` : undefined;
    // A check may give what it has checked, and stand among the arguments.
    for (const argument of node.args)
      if (argument.kind === 'call') this.checkingCall(argument, argument, around, undefined, false);
    for (const argument of node.args)
      this.visit(argument, label && argument.kind === 'lambda' ? this.inCallback(label, around, '') : around);
  }

  private inCallback(label: string, around: Around, purpose: string): Around {
    const within = around.within ? `${around.within} > ${label}` : label;
    this.found.callbacks.push(within);
    return { ...around, within, purpose };
  }

  private calleeOf(call: Call, { variables }: Around): Callee {
    const { callee, start } = call;
    const name = nameOfCall(call);
    if (callee.kind !== 'member') return { name, at: start };
    const { object } = callee;
    const isOwn =
      object.kind === 'name' ||
      (object.kind === 'member' && object.object.kind === 'name' && object.object.name === 'this');
    const receiver = 'name' in object ? object.name : (chainOf(object).links.at(-1)?.name ?? '');
    return { name, on: (isOwn ? variables.get(receiver)?.type : undefined) ?? receiver, at: start };
  }

  private readonly codeOf = ({ start, end }: Span): string =>
    onOneLine(this.text.slice(start, Math.min(end, start + 3000)));

  private add(
    kind: Site['kind'],
    { start }: Expression,
    text: string,
    around: Around,
    next: Expression | undefined,
    more: Partial<Site> = {},
  ): void {
    const following = next?.kind === 'binding' ? next.value : valueOf(next);
    const before =
      around.isInBranch && following?.kind === 'call' && !PLAIN.test(nameOfCall(following))
        ? nameOfCall(following)
        : undefined;
    this.found.sites.push({
      kind,
      line: this.lines.line(start),
      at: start,
      text,
      within: around.within,
      before,
      ...more,
    });
  }
}

const STRONGEST_FIRST: Ending['says'][] = ['refuses', 'rejects', 'turns-down', 'answers-no', 'leaves'];

/** The function whose answer or error a condition acts on: `if (!admit(request)) return`. */
function checkIn(test: Expression, values: Values): Call | undefined {
  const [operand] = test.kind === 'group' && /^(?:!|!==?)$/.test(test.operator ?? '') ? test.items : [test];
  const value = operand?.kind === 'name' && /^(?:err|ok)/.test(operand.name) ? values(operand.name) : operand;
  if (value?.kind !== 'call' || PLAIN.test(nameOfCall(value))) return undefined;
  return value === operand || CHECKS.test(wordsIn(nameOfCall(value))) || CHECKS_ACCESS.test(wordsIn(nameOfCall(value)))
    ? value
    : undefined;
}

const isHandler = (node: Expression): boolean => node.kind === 'group' && node.isHandler === true;

const mayReturn = (node: Expression): boolean =>
  node.kind !== 'lambda' && ((node.kind === 'group' && node.role === 'return') || childrenOf(node).some(mayReturn));
