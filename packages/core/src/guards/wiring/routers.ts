/** What the calls on a router do, by its framework's table. */
import type {
  Argument,
  FunctionRef,
  Protection,
  Route,
  Router,
  RouterAction,
  RouterTable,
  Step,
  Value,
  Web,
  Where,
} from '../../model/wiring.ts';
import {
  COMPUTED,
  flattened,
  methodsIn,
  namesIn,
  optionsIn,
  positional,
  printed,
  printedStep,
  textIn,
  textsIn,
  together,
  UNKNOWN,
} from '../../support/values.ts';
import type { Interpreter } from './interpreter.ts';

const VERB = /^(?:Map)?(get|post|put|patch|delete|del|head|options|trace|connect)(?:Func)?$/i;
const NONE: Protection = { uses: [], exemptions: [] };

export const valueOfRouter = (router: Router): Value => ({ kind: 'router', router });

export class RouterCalls {
  /** How many calls have added routes so far. */
  additions = 0;

  constructor(
    private readonly web: Web,
    private readonly interpreter: Interpreter,
  ) {}

  configure(router: Router, args: Argument[], within: string): void {
    const { options } = router.table;
    const [prefix] = optionsIn(args, options?.prefix);
    if (prefix) router.prefix = textIn(prefix.value);
    router.steps.push({ is: 'use', path: '', ...this.protection(router, optionsIn(args, options?.guards), within) });
  }

  call(router: Router, step: Step, within: string): Value {
    const { name, args = [] } = step;
    const action = router.table.actions.find(([pattern]) => pattern.test(name))?.[1];
    return (
      (action && this.act(action, router, { ...step, args }, within)) ??
      (action === undefined && /^(?:get|set)[A-Z]/.test(name) ? UNKNOWN : valueOfRouter(router))
    );
  }

  private act(
    action: RouterAction,
    router: Router,
    step: Step & { args: Argument[] },
    within: string,
  ): Value | undefined {
    const { args, file, line, at } = step;
    const [first, second] = args;
    switch (action) {
      case 'route':
        return this.route(router, step, methodsOf(step, router.table));
      case 'route-by-method':
        return this.route(router, { ...step, args: args.slice(1) }, methodsIn(args.slice(0, 1)));
      case 'files':
        router.steps.push({
          is: 'route',
          route: { file, line, at, methods: ['GET'], path: textIn(first?.value), handlers: [], ...NONE },
        });
        return undefined;
      case 'use':
        this.use(router, step, within);
        return undefined;
      case 'group':
        return this.group(router, step, within);
      case 'guard':
        router.steps.push({
          is: 'use',
          path: '',
          exemptions: [],
          uses: [
            this.web.declare({
              file,
              line,
              at,
              kind: 'middleware',
              text: printedStep(step),
              within: labelOf(router) ?? within,
            }),
          ],
        });
        return undefined;
      case 'exempt':
        router.steps.push({
          is: 'use',
          path: '',
          uses: [],
          exemptions: [
            {
              text: printedStep(step),
              lifts: ({ text }) =>
                (/forgery|limit/i.exec(step.name) ?? [/Authoriz|Policy/.exec(text)?.[0] ?? '\n']).some((word) =>
                  text.includes(word),
                ),
            },
          ],
        });
        return undefined;
      case 'prefix':
        router.prefix = textIn(first?.value);
        return undefined;
      case 'methods':
        for (const each of router.steps) if (each.is === 'route') each.route.methods = methodsIn(args);
        return undefined;
      case 'decorate':
        if (second) router.members.set(textIn(first?.value), second.value);
        return undefined;
    }
  }

  private protection({ table }: Router, args: readonly Argument[], within: string): Protection {
    return { uses: args.flatMap((each) => this.web.useOf(each, 'middleware', within, table.stopsBy)), exemptions: [] };
  }

  /** The router that a value is or holds. */
  private routerIn(value: Value, depth = 0): Router | undefined {
    if (value.kind === 'router') return value.router;
    if (depth > 2) return undefined;
    if (value.kind === 'module')
      return this.routerIn(this.web.imported(value.from, 'default', value.importer), depth + 1);
    const held = value.kind === 'type' ? [...this.interpreter.names.fieldsOf(value.type).values()] : [];
    return held.flatMap((each) => (each.kind === 'router' ? each.router : [])).at(-1);
  }

  mount(parent: Router, path: string, router: Router, protection = NONE, replacesPrefix?: boolean): void {
    if (router === parent) return;
    this.additions++;
    router.isMounted = true;
    parent.steps.push({ is: 'mount', path, router, replacesPrefix, ...protection });
  }

  private route(router: Router, step: Step & { args: Argument[] }, named: string[]): Value | undefined {
    const { table } = router;
    const { args, file, line, at } = step;
    const listed = positional(args);
    const [first] = listed;
    const isPath =
      !!first &&
      (flattened([first]).every(({ value }) => value.kind === 'text') ||
        (listed.length > 1 && !isCallable(first.value) && router.prefix === ''));
    // A route may be given a name before its path.
    const pattern =
      isPath && listed[1]?.value.kind === 'text' && listed[1].value.text.startsWith('/') ? listed[1] : first;
    const paths = textsIn([...(isPath && pattern ? [pattern] : []), ...optionsIn(args, table.options?.path)]);
    const chain = [
      ...listed.slice(isPath ? 1 : 0).filter(({ value }) => value.kind !== 'text'),
      ...optionsIn(args, table.options?.handler),
    ];
    if (table.middlewareArity) {
      // What follows a handler that takes no `next` is never run.
      const ends = chain.findIndex(
        ({ value }) =>
          value.kind === 'function' &&
          !value.madeBy &&
          value.routine.parameters.length < (table.middlewareArity ?? 0) &&
          !value.routine.parameters.flat().some(({ isRest }) => isRest),
      );
      if (ends >= 0) chain.length = ends + 1;
    }
    const last = table.handlerFirst ? chain[0] : flattened(chain).at(-1);
    // `app.get('setting')`, and a client that was taken for a router.
    if (!last || (router.guessedAt && !table.types && !table.evident && !isCallable(last.value)))
      return last
        ? UNKNOWN
        : table.keepsSlash && isPath
          ? this.route(router, { ...step, args: [...args, { ...first, value: UNKNOWN }] }, named)
          : UNKNOWN;
    const target = table.givesRoute ? this.web.newRouter(table) : router;
    if (table.givesRoute) this.mount(router, '', target);
    for (const written of paths.length > 0 ? paths : ['']) {
      const [, method, path = ''] = /^(?:([A-Z]+) +)?(.*)/s.exec(written) ?? [];
      const methods = method ? [method] : named.length > 0 ? named : [table.usualMethod ?? 'ANY'];
      const within = `${methods.join()} ${router.prefix}${path}`;
      const middleware = [
        ...optionsIn(args, table.options?.guards),
        ...chain.flatMap((each) =>
          each === last ? [] : flattened([each]).includes(last) ? flattened([each]).slice(0, -1) : each,
        ),
      ];
      const { handler, ...wrappers } = this.web.unwrap(last, within);
      const protection = together([this.protection(router, middleware, within), wrappers]);
      const inner = this.routerIn(handler);
      if (inner)
        this.mount(
          target,
          last.value.kind === 'foreign' && namesIn(last.value).includes('StripPrefix')
            ? textIn(last.value.steps.at(-1)?.args?.[0]?.value)
            : '',
          inner,
          protection,
        );
      else if (this.onlyGuards(last, table, path.includes('*') || methods[0] === 'ANY'))
        target.steps.push({
          is: 'use',
          path: path.replace(/\{?\*\w*\}?$/, '*'),
          ...together([protection, this.protection(router, [last], within)]),
          methods: methods[0] === 'ANY' ? undefined : methods,
          isExact: true,
        });
      else
        for (const route of this.routesTo(handler, methods, table)) {
          this.additions++;
          target.steps.push({
            is: 'route',
            route: {
              file,
              line,
              at,
              path,
              ...route,
              ...together([
                protection,
                {
                  ...route,
                  uses: route.uses.filter((use) => !(table.decoratesInOrder && isAbove(use, step, route.handlers))),
                },
              ]),
            },
          });
        }
    }
    return valueOfRouter(target);
  }

  /** A route that ends in a middleware answers nothing by itself, and stands before the others of its path. */
  private onlyGuards({ value }: Argument, { middlewareArity }: RouterTable, isWide: boolean): boolean {
    const passesOn =
      value.kind === 'function'
        ? value.routine.parameters.length >= (middlewareArity ?? 0) && value.routine.callsNext === true
        : value.kind === 'foreign';
    return !!middlewareArity && isWide && passesOn && this.web.canRefuse(value);
  }

  private routesTo(
    handler: Value,
    methods: string[],
    table: RouterTable,
  ): Pick<Route, 'methods' | 'handlers' | 'uses' | 'exemptions'>[] {
    if (handler.kind === 'type' && table.viewOf) return table.viewOf(handler, this.web);
    const handlers: FunctionRef[] = handler.kind === 'function' ? [handler] : this.interpreter.functionsBehind(handler);
    return [{ methods, handlers, ...together(handlers.map((each) => this.web.protectionOf(each))) }];
  }

  private use(router: Router, step: Step & { args: Argument[] }, outer: string): void {
    const { table } = router;
    const { args, typeArguments, file, line, at } = step;
    const listed = positional(args);
    const [first] = listed;
    if (table.hooks && !table.hooks.test(textIn(first?.value))) return;
    const isRouted =
      listed.length > 1 &&
      !!first &&
      !isCallable(first.value) &&
      first.value.kind !== 'router' &&
      first.value.kind !== 'list' &&
      (first.term.is !== 'call' || first.value.kind === 'text') &&
      listed.some(({ value }) => this.routerIn(value));
    const hasPath =
      !!first &&
      (isRouted || (flattened([first]).length > 0 && flattened([first]).every(({ value }) => value.kind === 'text')));
    const prefixes = optionsIn(args, table.options?.prefix);
    const paths = table.hooks ? [''] : textsIn(hasPath ? [first] : prefixes);
    const [named] = typeArguments ? this.web.typesNamed(typeArguments.replace(/[<>]/g, ''), file) : [];
    const typed: Argument[] = named
      ? [{ value: { kind: 'type', ...named }, file, term: { is: 'name', name: printedStep(step), line, at } }]
      : [];
    const items = [
      ...typed,
      ...listed
        .slice(hasPath ? 1 : 0)
        .flatMap((each) => (flattened([each]).some(({ value }) => this.routerIn(value)) ? flattened([each]) : each)),
    ];
    for (const path of paths.length > 0 ? paths : ['']) {
      const within = labelOf(router) ?? `${outer} ${step.name} ${path}`.trim();
      const own = this.protection(router, optionsIn(args, table.options?.guards), within);
      for (const item of items) {
        const { handler, ...wrappers } =
          item.value.kind === 'router' || (namesIn(item.value).length === 0 && !item.value.madeBy)
            ? { handler: item.value, ...NONE }
            : this.wrappedRouter(item, within);
        const inner = this.routerIn(handler);
        if (inner) {
          inner.isTransparent ??= table.mountIsTransparent;
          inner.isApart ??= table.mountsApart?.test(step.name) ? true : undefined;
          this.mount(router, path, inner, together([own, wrappers]), table.mountReplacesPrefix && prefixes.length > 0);
        } else if (/^(?:Mount|mount|route|include_router|register_blueprint)$/.test(step.name) && item === items.at(-1))
          this.web.note(step, 'mount');
        else if (table.isOrdered ?? table.hooks ?? !hasPath)
          router.steps.push({ is: 'use', path, ...this.protection(router, [item], within) });
        else own.uses.push(...this.protection(router, [item], within).uses);
      }
      if (path.includes(COMPUTED) && !items.some(({ value }) => this.routerIn(value))) this.web.note(step, 'rule');
    }
  }

  /** Wrappers are taken off only where there is a router under them. */
  private wrappedRouter(item: Argument, within: string): Protection & { handler: Value } {
    const holds = ({ value }: Argument): boolean =>
      value.kind === 'router' ||
      !!(value.madeBy?.args ?? (value.kind === 'foreign' ? value.steps.at(-1)?.args : []))?.some(holds);
    return holds(item) && item.value.kind !== 'type' ? this.web.unwrap(item, within) : { handler: item.value, ...NONE };
  }

  private group(router: Router, step: Step & { args: Argument[] }, outer: string): Value {
    const { table } = router;
    const listed = positional(step.args);
    const [first] = listed;
    const hasPath =
      !!first &&
      (first.value.kind === 'text' ||
        (!isCallable(first.value) &&
          first.term.is !== 'call' &&
          /^(?:Route|Group|MapGroup|route|PathPrefix|basePath)$/.test(step.name)));
    const [prefix] = hasPath ? [first] : optionsIn(step.args, table.options?.prefix);
    const path = prefix ? textIn(prefix.value) : '';
    const child = this.web.newRouter(table);
    child.members = router.members;
    child.prefix = path;
    const rest = listed.slice(hasPath ? 1 : 0);
    const plugins = table.takesCallbacks?.test(step.name) ? rest : [];
    this.mount(
      router,
      '',
      child,
      this.protection(
        router,
        rest.filter((each) => !plugins.includes(each)),
        `${outer} ${step.name} ${path}`.trim(),
      ),
    );
    for (const plugin of plugins) this.plugIn(plugin, router, child, step);
    return valueOfRouter(plugins.length > 0 && table.sharing ? router : child);
  }

  private plugIn(plugin: Argument, parent: Router, child: Router, step: Step): void {
    const written = plugin.value;
    const value = written.kind === 'module' ? this.web.imported(written.from, 'default', written.importer) : written;
    const [shared] =
      value.kind === 'foreign' && parent.table.sharing?.test(value.from ?? '') ? (value.steps.at(-1)?.args ?? []) : [];
    const callback = shared?.value ?? value;
    const callbacks =
      callback.kind === 'function'
        ? [callback]
        : this.interpreter.functionsBehind(callback).map((ref): Value => ({ kind: 'function', ...ref }));
    for (const each of callbacks)
      this.interpreter.apply(each, [{ ...plugin, value: valueOfRouter(shared ? parent : child) }]);
    if (callbacks.length > 0) return;
    if (value.kind !== 'foreign' || value.from === undefined || /autoload/.test(value.from))
      this.web.note(step, 'mount');
    else if (
      /limit|bearer/.test(value.from) &&
      !optionsIn(step.args, /^(?:addHook|global)$/).some(({ term }) => printed(term) === 'false')
    )
      parent.steps.push({ is: 'use', path: '', ...this.protection(parent, [plugin], step.name) });
  }
}

const isCallable = (value: Value): boolean =>
  value.kind === 'function' || !!value.madeBy || (value.kind === 'foreign' && value.steps.some(({ args }) => args));

function methodsOf({ name, args }: Step, { options }: RouterTable): string[] {
  const verb = VERB.exec(name)?.[1]?.toUpperCase();
  return verb ? [verb === 'DEL' ? 'DELETE' : verb] : methodsIn(optionsIn(args, options?.methods));
}

/** For a router that stands for one route: that route. */
function labelOf({ table, steps: [first] }: Router): string | undefined {
  return table.givesRoute && first?.is === 'route' ? `${first.route.methods.join()} ${first.route.path}` : undefined;
}

const isAbove = (use: Where, step: Where, handlers: readonly FunctionRef[]): boolean =>
  use.file === step.file &&
  use.at < step.at &&
  handlers.some(({ file, routine }) => file === step.file && step.at < routine.end && routine.at <= use.at);
