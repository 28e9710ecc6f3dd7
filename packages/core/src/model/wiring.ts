/** What the code that sets up an application comes to, and the table that says what a framework's calls mean. */
import type { FunctionOutline, Marking, Outline, Position, Term, TypeOutline } from './outline.ts';
import type { GuardKind, Unfollowed } from './survey.ts';

export interface FunctionRef {
  file: Outline;
  routine: FunctionOutline;
}

export interface TypeRef {
  file: Outline;
  type: TypeOutline;
}

export interface Where extends Position {
  file: Outline;
}

/** A value, with the code that gives it. */
export interface Argument {
  value: Value;
  term: Term;
  file: Outline;
  /** If it is passed by name. */
  name?: string;
}

export interface Environment {
  file: Outline;
  variables: Map<string, Value>;
  parent?: Environment;
  self?: Value;
}

/** One step in a chain of a library's names and calls. */
export interface Step extends Where {
  name: string;
  args?: Argument[];
  typeArguments?: string;
}

/** Something of a library, or something of which only the names are known. */
export interface Foreign {
  kind: 'foreign';
  /** The module that it is imported from. */
  from?: string;
  steps: Step[];
}

export type Value = (
  | { kind: 'text'; text: string }
  /** A list, or an object whose items have names. */
  | { kind: 'list'; items: Argument[] }
  | ({ kind: 'function'; closure?: Environment; self?: Value } & FunctionRef)
  /** A type, or any instance of it. */
  | ({ kind: 'type' } & TypeRef)
  | { kind: 'module'; files: readonly Outline[]; from: string; importer: Outline }
  | { kind: 'router'; router: Router }
  | Foreign
  | { kind: 'unknown' }
) & {
  /** The call of the project's own function that gave it. */
  madeBy?: { callee: Value; args: Argument[] };
};

/** The routes that a guard holds for, among those that it stands before. Patterns are as for a blanket. */
export interface Reach {
  only?: string[];
  /** Patterns, or the names of handlers. */
  except?: string[];
  methods?: string[];
}

/** A guard that is declared, where it is used. */
export interface Use extends Where {
  reach?: Reach;
  /** It is set up only under this condition, and its routes are there without it too. */
  onlyIf?: string;
  /** It names a list, whose items are guards too. */
  isList?: true;
  /** The guards that it stands for, as its definition writes them. */
  parts?: string;
  /** It is called with the handler, and gives a new one. */
  isWrapper?: true;
  /** It only marks a route. Another guard of the route must read one of these names. */
  marks?: readonly string[];
  kind: GuardKind;
  text: string;
  within: string;
  /** Of the project's own definition, which a new name does not change. */
  digest?: string;
  /** The names that its definition reads, among them its exemptions. */
  mentions?: readonly string[];
}

export interface Exemption {
  text: string;
  lifts(use: Use): boolean;
}

/** What stands before a handler. */
export interface Protection {
  uses: Use[];
  exemptions: Exemption[];
}

export interface Route extends Where, Protection {
  methods: string[];
  path: string;
  handlers: FunctionRef[];
}

export type RouterStep =
  | ({ is: 'use'; path: string; methods?: string[]; isExact?: true } & Protection)
  | { is: 'route'; route: Route }
  | ({ is: 'mount'; path: string; router: Router; replacesPrefix?: boolean } & Protection);

export interface Router {
  table: RouterTable;
  prefix: string;
  steps: RouterStep[];
  /** What the project has put on it, and its own subclass. */
  members: Map<string, Value>;
  subclass?: TypeRef;
  isMounted?: true;
  /** Its middleware holds for what its parent adds later, too. */
  isTransparent?: true;
  /** It is an application of its own, for which its parent's guards do not hold. */
  isApart?: true;
  /** It was passed in from where could not be told. */
  guessedAt?: Where;
}

export type RouterAction =
  /** `get(path, …handlers)`, with the method in its name or in an option. */
  | 'route'
  /** The same, with the methods as its first argument. */
  | 'route-by-method'
  /** It serves files under a path. */
  | 'files'
  /** Middleware, and routers, perhaps under a path. */
  | 'use'
  /** The call is a guard by itself. */
  | 'guard'
  | 'exempt'
  /** A new router below it, which is returned, or given to a callback. */
  | 'group'
  | 'prefix'
  /** It narrows the routes that were just added to some methods. */
  | 'methods'
  /** It puts a value on the router under a name. */
  | 'decorate';

/** For a framework whose routes are added by calls. */
export interface RouterTable {
  /** The names, joined by dots, of a call that makes a router. They are empty where the module itself is called. */
  creates: RegExp;
  /** The types of parameters and fields that hold one. */
  types?: RegExp;
  /** Calls that are a router's whatever they are made on. */
  evident?: RegExp;
  actions: [name: RegExp, action: RouterAction][];
  /** Middleware holds only for what is added after it. */
  isOrdered?: true;
  /** Except that of the outermost router, which holds for all. */
  rootIsUnordered?: true;
  /** The handler stands before its middleware. */
  handlerFirst?: true;
  /** Adding a route gives that route, and not the router. */
  givesRoute?: true;
  /** A slash at the end makes another path. */
  keepsSlash?: true;
  /** A decorator above the route's own wraps a function that the router never sees. */
  decoratesInOrder?: true;
  /** A middleware stops the chain only by this call. To answer and return is not enough. */
  stopsBy?: RegExp;
  /** How many parameters a middleware has. A function with fewer is the handler. */
  middlewareArity?: number;
  /** The middleware of a mounted router holds for its parent's later routes under that path. */
  mountIsTransparent?: true;
  /** The calls that mount an application of its own. */
  mountsApart?: RegExp;
  /** Paths are put together as they are, with no slash between them. */
  concatenates?: true;
  /** Middleware under a path holds for that path alone, unless it ends in a star. */
  usesExactPaths?: true;
  /** The calls of `group` whose functions are given the new router, and are no middleware. */
  takesCallbacks?: RegExp;
  /** A function that is given a router may wrap it. */
  wraps?: true;
  /** The prefix of a mount takes the place of the router's own. */
  mountReplacesPrefix?: true;
  /** The methods of a route that names none. */
  usualMethod?: string;
  /** The names of options. */
  options?: Partial<Record<'prefix' | 'path' | 'methods' | 'handler' | 'guards', RegExp>>;
  /** For `use` with the name of a hook first: the hooks that run before a handler. */
  hooks?: RegExp;
  /** A library whose function makes a plugin share its parent's router. */
  sharing?: RegExp;
  /** The handlers and guards of a view that is a class. */
  viewOf?(view: TypeRef, web: Web): Pick<Route, 'methods' | 'handlers' | 'uses' | 'exemptions'>[];
}

/** For a framework whose routes are annotated methods. */
export interface ControllerTable {
  /** An annotation that makes a class a controller, where one is needed. */
  marker?: RegExp;
  /** A class with this calls routes, and serves none. */
  client?: RegExp;
  /** The annotations that give the path of a class or a method. */
  path: RegExp;
  /** Those that give a method, which is captured, and perhaps a path. */
  verb: RegExp;
  /** Those that make a resolver, whose kind is captured. */
  resolver?: RegExp;
  /** The guards that on a method take the place of its class's of the same name. */
  methodWins?: RegExp;
  /** A method with a path alone is no route. */
  needsVerb?: true;
  /** Those that give the path of a class, if they are others. */
  prefix?: RegExp;
  /** The route of a method without annotations, if it is one. */
  byConvention?(type: TypeOutline, routine: FunctionOutline): string | undefined;
  /** The whole paths, where more happens than that they are joined. */
  pathsOf?(prefix: string, own: string, handler: FunctionRef & TypeRef, web: Web): string[];
}

/** What stands before all the routes of an application that it matches. */
export interface Blanket extends Where {
  use?: Use;
  /** Patterns, in which `*` is within a segment and `**` is any number of them. A method may come first. Absent for all paths. */
  paths?: string[];
  except?: string[];
  /** The paths of the filter chain that it is a part of, if that is not for all. */
  only?: string[];
  /** It is asked before all others of its list. */
  isFirst?: true;
  methods?: string[];
  /** Of the blankets of one list, only the first that matches holds, even if it has no guard. */
  list?: string;
  /** It holds only for a route that has no guard of this kind of its own. */
  unless?: (route: Route) => boolean;
}

/** What a framework's table may ask and do. */
export interface Web {
  readonly files: readonly Outline[];
  readonly blankets: Blanket[];
  /** What the application has set, such as a prefix for all routes. */
  readonly settings: (Where & { name: string; value: string })[];
  /** Those of the application that a file belongs to. */
  ofApplication<T extends Where>(items: readonly T[], file: Outline): T[];
  evaluate(term: Term, file: Outline, owner?: TypeOutline): Argument;
  variable(name: string, file: Outline): Value | undefined;
  imported(from: string, name: string, importer: Outline): Value;
  /** The type, and the project's types that it derives from, nearest first. */
  lineage(type: TypeRef): TypeRef[];
  typesNamed(name: string, near: Outline): TypeRef[];
  /** Lists it, if it can refuse. */
  useOf(argument: Argument, kind: GuardKind, within: string, stopsBy?: RegExp): Use[];
  canRefuse(value: Value): boolean;
  /** Lists what is a guard by itself. */
  declare(use: Use): Use;
  /** The guards and exemptions among the markings of a function or a type. */
  protectionOf(declaration: FunctionRef | TypeRef): Protection;
  /** Takes the wrappers off a handler. */
  unwrap(argument: Argument, within: string): Protection & { handler: Value };
  newRouter(table: RouterTable): Router;
  /** Does what the router's table says of a call. */
  call(router: Router, step: Step): Value;
  note(where: Where, cause: Unfollowed['cause']): void;
}

export interface Framework {
  /** The imports that show that a project uses it. Absent where none is needed. */
  module?: RegExp;
  router?: RouterTable;
  controllers?: ControllerTable;
  /** The annotations that are guards. */
  guards?: RegExp;
  /** The annotations that lift guards, and the text of those that they lift. */
  exemptions?: [text: RegExp, lifts: RegExp][];
  /** Calls in a parameter's default or type that run their argument before the handler. */
  dependency?: RegExp;
  /** Whether this use of one of its `guards` is one, where that depends on its arguments. */
  isGuard?(marking: Marking, args: Argument[], web: Web, file: Outline): boolean;
  /** False for a guard that does nothing unless the application switches it on, and is not seen to. It is asked once for each annotation's name. */
  isInForce?(use: Use, web: Web): boolean;
  reachOf?(marking: Marking, args: Argument[]): Reach | undefined;
  /** A call of a library that means more than its `router` table says. */
  onCall?(chain: Foreign, web: Web, within: string): Value | undefined;
  onRouterCall?(router: Router, step: Step, web: Web): Value | undefined;
  /** What its files declare without a call. */
  onFile?(file: Outline, web: Web): void;
}

/** What a language adds for finding guards and entry points. */
export interface WebSupport {
  frameworks: readonly Framework[];
  /** Code that may set up routes or guards. */
  setUp: RegExp;
  /** Code whose annotations may give routes, which is read even if it is generated. */
  annotatesRoutes?: RegExp;
  /** The annotations that make a method a test, and so no production code wherever it lies. */
  marksTest?: RegExp;
  /** Frameworks whose routes are not read, by their imports. */
  unread: RegExp;
  /** Libraries whose middleware judges input, whatever the project's callbacks in it throw. */
  validatesInput?: RegExp;
  /** The files that show where a module of a build starts. */
  buildFile: RegExp;
  /** The files that start an application, where modules often hold several. */
  startsApplication?: RegExp;
  /** The members of a type that stand for the type itself. */
  classLiteral?: RegExp;
  /** The types of all its files are known by their simple names. */
  sharesTypes?: true;
  /** The files of one folder share their names. */
  sharesFolder?: true;
  /** Code that runs in a browser, and so guards nothing. */
  isClient?(file: string, text: string): boolean;
  /** The same of a whole module, by the text of its build file. */
  buildsClient?(build: string): boolean;
  /** The files behind an import. None for a library. */
  resolver(files: readonly Outline[], read: (file: string) => string): (from: string, importer: string) => string[];
  /** The name of the module that a name in a module may be. */
  submodule?(from: string, name: string): string;
}
