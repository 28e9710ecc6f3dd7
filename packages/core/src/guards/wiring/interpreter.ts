/** Follows the code that sets an application up, without running it. Every branch is taken, and a loop goes through what is written out. */
import type { Marking, Outline, ParameterOutline, Position, Term } from '../../model/outline.ts';
import type { Argument, Environment, Foreign, FunctionRef, Router, Step, Value, Where } from '../../model/wiring.ts';
import { COMPUTED, flattened, joinedPath, printed, textIn, UNKNOWN } from '../../support/values.ts';
import type { Target } from '../../syntax/expression.ts';
import type { Program } from '../program.ts';
import { type Evaluator, foreign, functionValue, Names } from './names.ts';

type Call = Extract<Term, { is: 'call' }>;
type FunctionValue = Extract<Value, { kind: 'function' }>;

/** What gives the calls of libraries their meaning. */
export interface Libraries {
  onCall(chain: Foreign, within: string): Value | undefined;
  onRouterCall(router: Router, step: Step, within: string): Value;
  /** The project's own function was given a router. */
  afterCall(callee: Argument, args: Argument[], result: Value): Value;
  routerFor(type: string | undefined, where: Where): Value | undefined;
  /** A router, if the type derives from a library's. */
  subclassed(type: Extract<Value, { kind: 'type' }>, args: Argument[]): Value | undefined;
  configure(router: Router, args: Argument[]): void;
  tooInvolved(where: Where): void;
  inBranch(onlyIf: string, run: () => void): void;
}

const DEEPEST = 40;
/** For each term that is kept, so that the time stays in proportion to the code. */
const MOST_RUNS = 200;
const LONGEST_CHAIN = 12;
const FOR_EACH = /^(?:forEach|ForEach|map|flatMap|each)$/;
/** `app.config.get('LEVEL', 'info')` adds no route. */
const HOLDS_DATA =
  /^(?:config|extensions|state|locals|settings|logger|view_functions|blueprints|dependency_overrides)$/;

const holdsRouter = ({ value }: Argument): boolean =>
  value.kind === 'router' ||
  (value.kind === 'list' &&
    value.items.some(
      (item) =>
        item.value.kind === 'router' ||
        (item.value.kind === 'list' && item.value.items.some((inner) => inner.value.kind === 'router')),
    ));

export class Interpreter implements Evaluator {
  readonly names: Names;
  private readonly stack: FunctionRef['routine'][] = [];
  private readonly runs = new Map<FunctionRef['routine'], number>();
  private readonly results = new Map<FunctionRef['routine'], Value>();
  private returned: Value[] = [];

  constructor(
    private readonly program: Program,
    private readonly libraries: Libraries,
  ) {
    this.names = new Names(program, this);
  }

  routerFor(type: string | undefined, where: Where): Value | undefined {
    return this.libraries.routerFor(type, where);
  }

  hasRun({ routine }: FunctionRef): boolean {
    return this.runs.has(routine);
  }

  private get within(): string {
    const named = this.stack.findLast(({ name }) => name);
    return [named?.owner, named?.name].filter(Boolean).join('.');
  }

  run(terms: readonly Term[], environment: Environment): void {
    for (const term of terms) this.valueOf(term, environment);
  }

  argumentOf(term: Term, environment: Environment): Argument {
    const { file } = environment;
    return term.is === 'property'
      ? { name: term.name, term: term.value, file, value: this.valueOf(term.value, environment) }
      : { term, file, value: this.valueOf(term, environment) };
  }

  private argumentsOf(terms: readonly Term[], environment: Environment): Argument[] {
    return terms.flatMap((term) => {
      const argument = this.argumentOf(term, environment);
      return term.is === 'spread' && argument.value.kind === 'list' ? argument.value.items : argument;
    });
  }

  valueOf(term: Term, environment: Environment): Value {
    const { file } = environment;
    switch (term.is) {
      case 'text':
        return { kind: 'text', text: term.text };
      case 'constant':
        return /^\d/.test(term.text) ? { kind: 'text', text: term.text } : UNKNOWN;
      case 'name':
        return this.names.lookUp(term.name, environment, term);
      case 'member':
        return this.member(this.valueOf(term.object, environment), term.name, { file, line: term.line, at: term.at });
      case 'call':
        return this.call(term, environment);
      case 'property':
        return this.valueOf(term.value, environment);
      case 'function':
        return this.define(term, environment);
      case 'binding':
        return this.bind(term, environment);
      case 'list':
        return { kind: 'list', items: this.argumentsOf(term.items, environment) };
      case 'sum':
        return sumOf(this.argumentsOf(term.items, environment));
      case 'loop':
        for (const value of itemsOf(this.valueOf(term.over, environment))) {
          const inner = { ...environment, variables: new Map(), parent: environment };
          // The item is the last of the variables, after an index or a key.
          this.declare(
            term.targets.some(({ index, property }) => index !== undefined || (property ?? '[]') !== '[]')
              ? term.targets
              : term.targets.slice(-1).map(({ name }) => ({ name })),
            value,
            inner,
            term,
          );
          this.run(term.body, inner);
        }
        return UNKNOWN;
      case 'return':
        this.returned.push(...term.items.slice(0, 1).map((item) => this.valueOf(item, environment)));
        return UNKNOWN;
      case 'block': {
        const { sharesFolder } = this.program.support;
        const run = (): void => {
          this.run(
            term.items,
            sharesFolder ? { ...environment, variables: new Map(), parent: environment } : environment,
          );
        };
        if (term.onlyIf === undefined) run();
        else this.libraries.inBranch(term.onlyIf, run);
        return UNKNOWN;
      }
      default:
        return mostTelling(term.items.map((item) => this.valueOf(item, environment)));
    }
  }

  private member(owner: Value, name: string, where: Where): Value {
    const own = this.names.ownMember(owner, name, where);
    if (own) return own;
    if (owner.kind === 'router') return HOLDS_DATA.test(name) ? foreign(name, where) : owner;
    if (owner.kind === 'foreign') return { ...owner, steps: [...chainOf(owner), { ...where, name }] };
    // What a function is called on is often not known, and its name is rare.
    return foreign(name, where);
  }

  /** Decorators that are expressions run where the function is defined. */
  private define({ index, line, at }: Extract<Term, { is: 'function' }>, environment: Environment): Value {
    const { file, self } = environment;
    const routine = file.functions[index];
    if (!routine) return UNKNOWN;
    const value: Value = { kind: 'function', ...this.program.refOf(file, routine), closure: environment, self };
    for (const marking of routine.markings ?? [])
      this.decorate(marking, { value, file, term: { is: 'name', name: routine.name, line, at } }, environment);
    return value;
  }

  decorate({ value: term }: Marking, decorated: Argument, environment: Environment): void {
    const callee = term?.is === 'call' ? term.callee : term;
    const owner = callee?.is === 'member' ? this.valueOf(callee.object, environment) : undefined;
    if (callee?.is !== 'member' || owner?.kind !== 'router') return;
    const args = term?.is === 'call' ? this.argumentsOf(term.args, environment) : [];
    this.libraries.onRouterCall(
      owner.router,
      { file: environment.file, line: callee.line, at: callee.at, name: callee.name, args: [...args, decorated] },
      this.within,
    );
  }

  private bind(term: Extract<Term, { is: 'binding' }>, environment: Environment): Value {
    const { targets, declares, type } = term;
    const [first] = targets;
    const written = term.value ? this.valueOf(term.value, environment) : UNKNOWN;
    const isVague = written.kind === 'unknown' || (written.kind === 'foreign' && !term.value);
    const value =
      isVague && type && first
        ? this.names.ofType(type, first.name, { file: environment.file, line: term.line, at: term.at })
        : written;
    if (declares) this.declare(targets, value, environment, term);
    else if (first) this.names.assign(first.name, value, environment, term);
    return value;
  }

  private declare(targets: readonly Target[], whole: Value, environment: Environment, { line, at }: Position): void {
    const where = { file: environment.file, line, at };
    targets.forEach(({ name, property, index: position }, index) => {
      const item = whole.kind === 'list' && position !== undefined ? whole.items[position]?.value : undefined;
      const isWhole = property === undefined ? index === 0 : property === '[]' && position === undefined;
      const part =
        property === undefined || property === '[]' ? foreign(name, where) : this.member(whole, property, where);
      environment.variables.set(name, item ?? (isWhole ? whole : part));
    });
  }

  private call(term: Call, environment: Environment): Value {
    const { file } = environment;
    const { callee, typeArguments } = term;
    const owner = callee.is === 'member' ? this.argumentOf(callee.object, environment) : undefined;
    const name = 'name' in callee ? callee.name : '';
    const where = { file, line: callee.line, at: callee.at };
    const args = this.argumentsOf(term.args, environment);
    const step = { ...where, name, args, typeArguments };
    const [first] = args;
    if (!owner && /^(?:require|import)$/.test(name) && first?.value.kind === 'text')
      return this.names.imported(first.value.text, '*', where);
    if (!owner && name === 'super' && environment.self?.kind === 'router') {
      this.libraries.configure(environment.self.router, args);
      return UNKNOWN;
    }
    // Where a type's package is left out of the tree, its name is enough.
    const [made] = term.isNew && this.program.support.sharesFolder ? this.program.typesNamed(name, file) : [];
    const own = made
      ? this.names.typeValue(made)
      : owner
        ? this.names.ownMember(owner.value, name, where)
        : this.valueOf(callee, environment);
    if (own) return this.invoke({ value: own, term: callee, file }, step, term);
    return owner ? this.callOn(owner, step) : UNKNOWN;
  }

  /** A method that the project does not define on its receiver. */
  private callOn(owner: Argument, step: Step & { args: Argument[] }): Value {
    const { value } = owner;
    const { name, args, file } = step;
    const [first] = args;
    const namesakes = this.program.functionsNamed(name).filter(({ routine }) => routine.owner !== undefined);
    const extension = namesakes.find(({ routine }) => routine.isExtension && routine.setsUp);
    if (extension) return this.apply(functionValue(extension), [owner, ...args]);
    if (/^(?:freeze|seal)$/.test(name) && first) return first.value;
    if (/^(?:join|Join|JoinPath)$/.test(name) && value.kind === 'foreign' && /path|url/.test(value.from ?? ''))
      return joined(args);
    if (value.kind === 'router') return this.libraries.onRouterCall(value.router, step, this.within);
    if (value.kind === 'list' && FOR_EACH.test(name) && first)
      return {
        kind: 'list',
        items: value.items.map((item) => ({ ...item, value: this.apply(first.value, [{ ...item, name: undefined }]) })),
      };
    if (value.kind === 'list' && /^(?:push|append|add|extend)$/i.test(name)) value.items.push(...args);
    if (value.kind === 'list' || /^(?:bind|as_view|toTypedArray)$/.test(name))
      return value.kind === 'type' ? { ...value, madeBy: { callee: value, args } } : value;
    // A router is handed to a method of something that came from afar.
    const takers =
      args.some(holdsRouter) && !(value.kind === 'foreign' && value.from !== undefined)
        ? namesakes.filter(({ routine }) => routine.setsUp)
        : [];
    if (takers.length > 0) return mostTelling(takers.map((ref) => this.apply(functionValue(ref), args)));
    return this.callForeign({
      kind: 'foreign',
      from: value.kind === 'foreign' ? value.from : undefined,
      steps: [...(value.kind === 'foreign' ? chainOf(value) : []), { ...step, file }],
    });
  }

  private callForeign(chain: Foreign): Value {
    const meant = this.libraries.onCall(chain, this.within);
    if (meant) return meant;
    const { args = [], name, line, at, file } = chain.steps.at(-1) ?? {};
    if (/^(?:listOf|arrayOf|setOf|asList|of|append)$/.test(name ?? '')) return { kind: 'list', items: flattened(args) };
    // A builder hands itself to its callbacks.
    for (const { value, term } of args)
      if (term.is === 'function' && value.kind === 'function' && file)
        this.apply(
          value,
          [{ value: chain, file, term: { is: 'name', name: '', line: line ?? 1, at: at ?? 0 } }],
          value.routine.setsUp === true || this.program.support.sharesTypes === true,
        );
    return chain;
  }

  private invoke(callee: Argument, step: Step & { args: Argument[] }, term: Call): Value {
    const { args } = step;
    const value =
      callee.value.kind === 'module' ? (this.names.ownMember(callee.value, 'default', step) ?? UNKNOWN) : callee.value;
    if (value.kind === 'foreign') {
      const last = value.steps.at(-1);
      const steps =
        last && !last.args
          ? [...value.steps.slice(0, -1), { ...step, name: last.name }]
          : [...value.steps, { ...step, name: '' }];
      return this.callForeign({ ...value, steps });
    }
    if (value.kind === 'type') return this.construct(value, args);
    if (value.kind !== 'function') return { kind: 'unknown', madeBy: { callee: value, args } };
    const given = this.apply(value, args);
    const [declared] =
      given.kind === 'unknown' && value.routine.returns
        ? this.program.typesNamed(value.routine.returns, value.file)
        : [];
    const result = declared && !declared.type.isAbstract ? this.names.typeValue(declared) : given;
    if (args.some(holdsRouter))
      return this.libraries.afterCall({ ...callee, value, term: { ...term, args: [] } }, args, result);
    return result.kind === 'router' || result.kind === 'text' ? result : { ...result, madeBy: { callee: value, args } };
  }

  private construct(type: Extract<Value, { kind: 'type' }>, args: Argument[]): Value {
    const self = this.libraries.subclassed(type, args) ?? type;
    const made = this.program.methodsOf(this.names.refOf(type)).find(({ routine }) => routine.isConstructor);
    for (const { name, value } of args) if (name) this.names.store(self, name, value);
    if (made && (made.routine.setsUp ?? (self !== type || args.some(holdsRouter))))
      this.apply(functionValue(made, self), args);
    return self.kind === 'router' ? self : { ...self, madeBy: { callee: type, args } };
  }

  /** Calls a function of the project. Parameters for which nothing is known go by their types. */
  apply(callee: Value, args: readonly Argument[], isWanted = true): Value {
    if (callee.kind !== 'function' || !isWanted) return UNKNOWN;
    const { routine, file } = callee;
    if (!routine.body || this.stack.includes(routine)) return UNKNOWN;
    const isPlain =
      !routine.isNested &&
      !args.some(
        (each) =>
          holdsRouter(each) ||
          each.value.kind === 'text' ||
          each.value.kind === 'function' ||
          each.value.kind === 'list',
      );
    const known = isPlain ? this.results.get(routine) : undefined;
    if (known) return known;
    const runs = (this.runs.get(routine) ?? 0) + 1;
    this.runs.set(routine, runs);
    if (this.stack.length > DEEPEST || (runs > MOST_RUNS && this.stack.length > 3)) {
      if (routine.setsUp && args.some(holdsRouter)) this.libraries.tooInvolved({ ...routine, file });
      return UNKNOWN;
    }
    const environment = this.environmentFor(callee, args);
    const outer = this.returned;
    this.returned = [];
    this.stack.push(routine);
    this.run(routine.body, environment);
    this.stack.pop();
    const result = mostTelling(this.returned.reverse());
    this.returned = outer;
    if (isPlain) this.results.set(routine, result);
    return result;
  }

  private environmentFor({ routine, file, closure, self }: FunctionValue, args: readonly Argument[]): Environment {
    const [owner] = (self ?? !routine.owner) ? [] : this.program.typesNamed(routine.owner, file);
    const environment: Environment = {
      file,
      variables: new Map(),
      parent: closure,
      self: self ?? (owner && this.names.typeValue(owner)),
    };
    const unnamed = args.filter(({ name }) => name === undefined);
    routine.parameters.forEach((names, position) => {
      const [first] = names;
      if (!first) return;
      const given = args.find(({ name }) => name === first.name) ?? unnamed[position];
      const value: Value | undefined = first.isRest ? { kind: 'list', items: unnamed.slice(position) } : given?.value;
      this.declare(names, this.parameterValue(first, value, environment, routine), environment, routine);
    });
    return environment;
  }

  private parameterValue(
    { name, type, value: usual }: ParameterOutline,
    given: Value | undefined,
    environment: Environment,
    position: Position,
  ): Value {
    const isVague =
      !given ||
      given.kind === 'unknown' ||
      (given.kind === 'foreign' && given.from === undefined && type !== undefined);
    if (!isVague) return given;
    return usual && !given
      ? this.valueOf(usual, environment)
      : this.names.ofType(type, name, { file: environment.file, line: position.line, at: position.at });
  }

  /** For a method of something that is not known: the project's functions of that name, if there are few. */
  functionsBehind(value: Value): FunctionRef[] {
    const namesakes =
      value.kind === 'foreign' && value.from === undefined
        ? this.program.functionsNamed(value.steps.at(-1)?.name ?? '')
        : [];
    return namesakes.length === 1 ? [...namesakes] : [];
  }

  environmentOf(file: Outline, self?: Value): Environment {
    return { file, variables: new Map(), self };
  }
}

/** The start of a chain says what it is, and its end what happens. */
const chainOf = ({ steps }: Foreign): Step[] =>
  steps.length > LONGEST_CHAIN ? [...steps.slice(0, 2), ...steps.slice(-6)] : steps;

const TELLING: Value['kind'][] = ['router', 'function', 'type', 'list', 'text', 'module', 'foreign'];

function mostTelling(values: readonly Value[]): Value {
  for (const kind of TELLING) {
    const found = values.find((value) => value.kind === kind);
    if (found) return found;
  }
  return UNKNOWN;
}

const itemsOf = (value: Value): Value[] => (value.kind === 'list' ? value.items.map((item) => item.value) : [UNKNOWN]);

function sumOf(parts: readonly Argument[]): Value {
  if (parts.some(({ value }) => value.kind === 'list' || value.kind === 'router'))
    return { kind: 'list', items: parts.flatMap((part) => (part.value.kind === 'list' ? part.value.items : part)) };
  const text = parts.map(({ value }) => textIn(value)).join('');
  return text.replaceAll(COMPUTED, '') === '' && parts.length > 0 && text !== '' ? UNKNOWN : { kind: 'text', text };
}

/** A base that the operator sets is no part of the path, as one that a proxy adds is none. */
function joined(parts: readonly Argument[]): Value {
  const texts = parts.map(({ value }) => textIn(value));
  const isSet =
    parts.length > 1 &&
    texts[0] === COMPUTED &&
    /conf|env|setting|base/i.test(
      parts
        .slice(0, 1)
        .map(({ term }) => printed(term))
        .join(),
    );
  return { kind: 'text', text: joinedPath('', texts.slice(Number(isSet)).join('/')) };
}
