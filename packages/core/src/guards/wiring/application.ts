/** Sets up the applications of one platform by their frameworks' tables, and gives their routes. */
import { posix } from 'node:path';
import type { Outline, Term, TypeOutline } from '../../model/outline.ts';
import type { GuardKind, Unfollowed } from '../../model/survey.ts';
import type {
  Argument,
  Blanket,
  Foreign,
  Framework,
  FunctionRef,
  Protection,
  Route,
  Router,
  RouterTable,
  Step,
  TypeRef,
  Use,
  Value,
  Web,
  Where,
} from '../../model/wiring.ts';
import { best, groupBy, memoize, once } from '../../support/collections.ts';
import { sharedFolders } from '../../support/paths.ts';
import { UNKNOWN } from '../../support/values.ts';
import { Declared } from '../declared.ts';
import { Markings } from '../markings.ts';
import type { Program } from '../program.ts';
import type { Refusing } from '../refusing.ts';
import { controllerRoutes } from './controllers.ts';
import { routesOf } from './flatten.ts';
import { Interpreter, type Libraries } from './interpreter.ts';
import { functionValue } from './names.ts';
import { RouterCalls, valueOfRouter } from './routers.ts';

/** What people call a router that is passed in. */
const ROUTER_NAME = /^(?:app|server|api|instance|fastify|routes?|\w*[rR]outer|bp|blueprint)$/;

export class Application implements Web, Libraries {
  readonly files: readonly Outline[];
  readonly blankets: Blanket[] = [];
  readonly settings: Web['settings'] = [];
  readonly unfollowed: Unfollowed[] = [];
  readonly declared: Declared;
  private readonly frameworks: readonly Framework[];
  private readonly routers: Router[] = [];
  private readonly switches = new Map<string, boolean>();
  private readonly interpreter: Interpreter;
  private readonly calls: RouterCalls;
  private readonly markings: Markings;

  constructor(
    private readonly program: Program,
    refusing: Refusing,
    /** The folder of the module of the build that a file belongs to. */
    private readonly moduleOf: (folder: string) => string,
  ) {
    this.files = program.files;
    const imports = new Set(
      this.files.flatMap((file) => [...file.imports.map(({ from }) => from), ...requiredBy(file.statements)]),
    );
    this.frameworks = program.support.frameworks.filter(
      ({ module }) => !module || [...imports].some((from) => module.test(from)),
    );
    this.interpreter = new Interpreter(program, this);
    this.calls = new RouterCalls(this, this.interpreter);
    this.declared = new Declared(program, refusing, this.frameworks, this, this.note.bind(this));
    this.markings = new Markings(program, refusing, this.frameworks, this, this.declared);
  }

  routes(): Route[] {
    const { program, frameworks } = this;
    if (frameworks.length > 0) this.setUp();
    for (const file of this.files) {
      for (const framework of frameworks) framework.onFile?.(file, this);
      for (const routine of file.functions) this.protectionOf(program.refOf(file, routine));
      for (const type of program.typesIn(file)) this.protectionOf(type);
    }
    const roots = this.routers
      .filter(({ isMounted }) => !isMounted)
      .map((router) => ({ router, routes: routesOf(router) }));
    const keyOf = ({ file, at }: Route): string => `${file.file} ${at}`;
    const placed = new Set(roots.flatMap(({ router, routes }) => (router.guessedAt ? [] : routes.map(keyOf))));
    return [
      ...roots.flatMap(({ router: { guessedAt }, routes }) => {
        const own = guessedAt ? routes.filter((route) => !placed.has(keyOf(route))) : routes;
        if (guessedAt && own.length > 0) this.note(guessedAt, 'router');
        return own;
      }),
      ...frameworks.flatMap(({ controllers }) => (controllers ? controllerRoutes(controllers, program, this) : [])),
    ];
  }

  isInForce(use: Use): boolean {
    const name = /^@\w+/.exec(use.text)?.[0] ?? '';
    const isOn =
      this.switches.get(name) ?? this.frameworks.every((framework) => framework.isInForce?.(use, this) ?? true);
    this.switches.set(name, isOn);
    if (!isOn) this.note(use, 'switch');
    return isOn;
  }

  /** First what runs when files are loaded, then functions that nothing calls, then those that were not reached. */
  private setUp(): void {
    const { program, interpreter } = this;
    for (const file of this.files) if (file.setsUp) interpreter.names.moduleOf(file);
    const functions = this.files.flatMap((file) =>
      file.functions
        .filter(({ setsUp, isNested }) => setsUp && !(isNested && program.support.sharesTypes))
        .map((routine) => program.refOf(file, routine)),
    );
    const called = new Set(this.files.flatMap(({ calls }) => calls.map(({ name }) => name)));
    const rankOf = ({ routine }: FunctionRef): number =>
      (routine.parameters.flat().some(({ name, type }) => ROUTER_NAME.test(name) || this.tableOfType(type)) ? 2 : 0) +
      (called.has(routine.name) || routine.isNested ? 1 : 0);
    for (const ref of functions.sort((a, b) => rankOf(a) - rankOf(b))) {
      if (interpreter.hasRun(ref)) continue;
      const { file, routine } = ref;
      const args = routine.parameters.map(([first]): Argument => {
        const table = first && !first.type && ROUTER_NAME.test(first.name) ? this.usualTable(file) : undefined;
        const value = table ? this.guessed(table, { ...routine, file }) : UNKNOWN;
        return { value, file, term: { is: 'name', name: first?.name ?? '', line: routine.line, at: routine.at } };
      });
      const made = interpreter.apply(functionValue(ref), args);
      // A bean may be a callback, which the framework hands its builder to.
      if (program.support.sharesTypes) interpreter.apply(made, []);
    }
  }

  private usualTable(file: Outline): RouterTable | undefined {
    const tables = this.frameworks.filter(({ router }) => router && !router.concatenates);
    return (tables.find(({ module }) => file.imports.some(({ from }) => module?.test(from))) ?? tables[0])?.router;
  }

  private tableOfType(type: string | undefined, file?: Outline): RouterTable | undefined {
    return this.frameworks.find(
      ({ router, module }) =>
        type !== undefined &&
        router?.types?.test(type) === true &&
        (!module || !file || file.imports.some(({ from }) => module.test(from))),
    )?.router;
  }

  private guessed(table: RouterTable, { file, line, at }: Where): Value {
    const router = this.newRouter(table);
    router.guessedAt = { file, line, at };
    return valueOfRouter(router);
  }

  private readonly sharedRouters = memoize((table: RouterTable) =>
    memoize<string, Router>(() => this.newRouter(table)),
  );

  private tableOfCall({ from, steps }: Foreign): RouterTable | undefined {
    const names = steps
      .map(({ name }) => name)
      .filter(Boolean)
      .join('.');
    return this.frameworks.find(
      ({ router, module }) => router?.creates.test(names) === true && (!module || module.test(from ?? '')),
    )?.router;
  }

  onCall(chain: Foreign, within: string): Value | undefined {
    const step = chain.steps.at(-1);
    if (!step) return undefined;
    for (const framework of this.frameworks) {
      const value = framework.onCall?.(chain, this, within);
      if (value) return value;
    }
    const table = this.tableOfCall(chain);
    if (table) {
      const router = this.newRouter(table);
      this.calls.configure(router, step.args ?? [], within);
      return valueOfRouter(router);
    }
    const evident = this.frameworks.find(
      ({ router, module }) =>
        router?.evident?.test(step.name) === true &&
        (!module || (module.test(chain.from ?? '') && chain.steps.length === 1)),
    )?.router;
    return (
      evident &&
      this.calls.call(this.sharedRouters(evident)(this.moduleOf(posix.dirname(step.file.file))), step, within)
    );
  }

  onRouterCall(router: Router, step: Step, within: string): Value {
    const own = this.frameworks.find((each) => each.router === router.table)?.onRouterCall?.(router, step, this);
    if (own) return own;
    if (router.table.actions.some(([name]) => name.test(step.name))) return this.calls.call(router, step, within);
    for (const { value, term } of step.args ?? [])
      if (term.is === 'function' && router.table.evident)
        this.interpreter.apply(value, [{ value: valueOfRouter(router), term, file: step.file }]);
    return this.onCall({ kind: 'foreign', steps: [step] }, within) ?? this.calls.call(router, step, within);
  }

  /** `requireLogin(mux)` stands before all the routes of the router. */
  afterCall(callee: Argument, args: Argument[], result: Value): Value {
    const inner = args.map(({ value }) => value).find((value) => value.kind === 'router');
    if (
      !inner?.router.table.wraps ||
      result.kind === 'router' ||
      callee.value.kind !== 'function' ||
      !callee.value.routine.returnsHandler
    )
      return result;
    const outer = this.newRouter(inner.router.table);
    const term = callee.term.is === 'call' ? callee.term.callee : callee.term;
    const uses = this.useOf({ ...callee, term }, 'middleware', '');
    for (const use of uses) use.isWrapper = true;
    this.calls.mount(outer, '', inner.router, { uses, exemptions: [] });
    return valueOfRouter(outer);
  }

  routerFor(type: string | undefined, where: Where): Value | undefined {
    const table = this.tableOfType(type, where.file);
    return table && this.guessed(table, where);
  }

  subclassed(made: Extract<Value, { kind: 'type' }>, args: Argument[]): Value | undefined {
    const lineage = this.lineage(made);
    const bases = lineage.flatMap(({ file, type }) =>
      type.bases.map(({ name, line, at }) => this.evaluate({ is: 'name', name, line, at }, file).value),
    );
    const table = bases.map((base) => (base.kind === 'foreign' ? this.tableOfCall(base) : undefined)).find(Boolean);
    if (!table) return undefined;
    const router = this.newRouter(table);
    router.subclass = lineage[0];
    this.calls.configure(router, args, made.type.name);
    return valueOfRouter(router);
  }

  configure(router: Router, args: Argument[]): void {
    this.calls.configure(router, args, '');
  }

  tooInvolved(where: Where): void {
    this.note(where, 'limit');
  }

  /** A branch that adds routes too takes them away with their guards, which leaves nothing open. */
  inBranch(onlyIf: string, run: () => void): void {
    const growth = (): number => this.routers.length + this.calls.additions;
    const before = growth();
    const known = this.declared.order.length;
    run();
    if (growth() > before) return;
    for (const use of this.declared.order.slice(known)) if (use.kind !== 'annotation') use.onlyIf ??= onlyIf;
  }

  ofApplication<T extends Where>(items: readonly T[], file: Outline): T[] {
    const moduleOf = ({ file: path }: Outline): string => this.moduleOf(posix.dirname(path));
    const byModule = groupBy(items, (item) => moduleOf(item.file));
    const home = moduleOf(file);
    // A module that starts an application of its own takes nothing from the others.
    if (byModule.has(home) || this.startingModules().has(home)) return byModule.get(home) ?? [];
    return (
      best(
        [...byModule.values()],
        (some) => 1 + sharedFolders(some[0]?.file.file ?? '', file.file) * 1000 + Math.min(some.length, 999),
      )[0] ?? []
    );
  }

  private readonly startingModules = once(
    () =>
      new Set(
        this.files
          .filter(({ file }) => this.program.support.startsApplication?.test(file))
          .map(({ file }) => this.moduleOf(posix.dirname(file))),
      ),
  );

  evaluate(term: Term, file: Outline, owner?: TypeOutline): Argument {
    const around = owner ? { file, type: owner } : this.program.typeAt(file, term.at);
    return this.interpreter.argumentOf(
      term,
      this.interpreter.environmentOf(file, around && { kind: 'type', ...around }),
    );
  }

  variable(name: string, file: Outline): Value | undefined {
    return this.interpreter.names.inFiles([file], name);
  }

  imported(from: string, name: string, importer: Outline): Value {
    return this.interpreter.names.imported(from, name, { file: importer, line: 1, at: 0 });
  }

  lineage(type: TypeRef): TypeRef[] {
    return this.program.lineage(this.interpreter.names.refOf(type));
  }

  typesNamed(name: string, near: Outline): TypeRef[] {
    return this.program.typesNamed(name, near);
  }

  useOf(argument: Argument, kind: GuardKind, within: string, stopsBy?: RegExp): Use[] {
    return this.declared.useOf(argument, kind, within, stopsBy);
  }

  canRefuse(value: Value): boolean {
    return this.declared.canRefuse(value);
  }

  declare(use: Use): Use {
    return this.declared.declare(use);
  }

  protectionOf(declaration: FunctionRef | TypeRef): Protection {
    return this.markings.protectionOf(declaration);
  }

  unwrap(argument: Argument, within: string): Protection & { handler: Value } {
    return this.declared.unwrap(argument, within);
  }

  call(router: Router, step: Step): Value {
    return this.calls.call(router, step, '');
  }

  newRouter(table: RouterTable): Router {
    const router = { table, prefix: '', steps: [], members: new Map<string, Value>() };
    this.routers.push(router);
    return router;
  }

  note({ file, line }: Where, cause: Unfollowed['cause']): void {
    this.unfollowed.push({ file: file.file, line, cause });
  }
}

/** The modules that a file loads by a call. */
export function requiredBy(terms: readonly Term[]): string[] {
  return terms.flatMap((term): string[] => {
    if (term.is === 'binding') return requiredBy(term.value ? [term.value] : []);
    if (term.is === 'member') return requiredBy([term.object]);
    if (term.is !== 'call') return [];
    const [first] = term.args;
    return term.callee.is === 'name' && term.callee.name === 'require' && first?.is === 'text'
      ? [first.text]
      : requiredBy([term.callee]);
  });
}
