/** The guards that are declared: middleware, decorators and annotations, the project's own among them. */
import type { Marking, Outline, ParameterOutline, Term } from '../model/outline.ts';
import type { GuardKind, Unfollowed } from '../model/survey.ts';
import type {
  Argument,
  Exemption,
  Framework,
  FunctionRef,
  Protection,
  Reach,
  TypeRef,
  Use,
  Value,
  Web,
  Where,
} from '../model/wiring.ts';
import { memoize, once, unique } from '../support/collections.ts';
import { flattened, namesIn, optionsIn, printed, printedStep } from '../support/values.ts';
import { wordsIn } from '../support/words.ts';
import { EXEMPTS } from '../vocabulary/guards.ts';
import type { Program } from './program.ts';
import { isVague, ownReach, skippersOf, wrappedReach } from './reach.ts';
import { isLibraryGuard, type Refusing } from './refusing.ts';
import { digestOf } from './spelling.ts';

const DEEPEST = 6;
const SWITCHED_OFF = /^(?:(?:auto_error|credentialsRequired|addHook|global) false|(?:passthrough|optional) true)$/;

export const together = (all: readonly Protection[]): Protection => ({
  uses: all.flatMap(({ uses }) => uses),
  exemptions: all.flatMap(({ exemptions }) => exemptions),
});

/** `a.b(c)` gives `a.b` and `b`. */
function writtenNames(term: Term): string[] {
  if (term.is === 'call') return writtenNames(term.callee);
  return term.is === 'name' ? [term.name] : term.is === 'member' ? [printed(term), term.name] : [];
}

/** Where its text starts, which for a member is not where its name stands. */
const startOf = (term: Term): Term => (term.is === 'member' ? startOf(term.object) : term);

function namesInTerms(terms: readonly Term[]): string[] {
  return terms.flatMap((term): string[] => {
    if (term.is === 'name') return /^[A-Z][A-Z_\d]+$/.test(term.name) ? [term.name] : [];
    if (term.is === 'text') return [term.text];
    if (term.is === 'member') return [term.name];
    return namesInTerms(term.is === 'call' ? term.args : 'items' in term ? term.items : []);
  });
}

export class Declared {
  /** By place, as code that sets up may be followed more than once. */
  readonly uses = new Map<string, Use>();

  constructor(
    private readonly program: Program,
    private readonly refusing: Refusing,
    private readonly frameworks: readonly Framework[],
    private readonly web: Web,
    private readonly note: (where: Where, cause: Unfollowed['cause']) => void,
  ) {}

  declare(use: Use): Use {
    const key = `${use.file.file} ${use.at} ${use.text}`;
    const known = this.uses.get(key) ?? use;
    this.uses.set(key, known);
    return known;
  }

  canRefuse(value: Value, depth = 0): boolean {
    if (depth > DEEPEST) return false;
    const any = (args: readonly Argument[] = []): boolean =>
      args.some((each) =>
        each.value.kind !== 'type' || value.kind === 'list' || value.kind === 'foreign'
          ? this.canRefuse(each.value, depth + 1)
          : false,
      );
    const { madeBy } = value;
    if (
      madeBy &&
      madeBy.callee.kind === 'function' &&
      value.kind !== 'type' &&
      (this.canRefuse(madeBy.callee, depth + 1) || any(madeBy.args))
    )
      return true;
    switch (value.kind) {
      case 'function':
        return this.functionCanRefuse(this.program.refOf(value.file, value.routine));
      case 'type':
        return this.refusing.typeCanRefuse(this.web.lineage(value)[0] ?? value);
      case 'list':
        return any(value.items);
      case 'module': {
        const inner = this.web.imported(value.from, 'default', value.importer);
        return inner.kind !== 'module' && this.canRefuse(inner, depth + 1);
      }
      case 'foreign': {
        const names = namesIn(value).filter(Boolean);
        const own = value.from === undefined ? this.program.functionsNamed(names.at(-1) ?? '') : [];
        if (own.length > 0 && own.length < 3) return own.some((ref) => this.functionCanRefuse(ref));
        // A package's name speaks for what is called from it at once.
        const said =
          value.from === undefined || names.length > 1
            ? names.slice(-2)
            : [
                value.from
                  .replace(/\/v\d+$/, '')
                  .split(/[/.]/)
                  .at(-1) ?? '',
                ...names,
              ];
        // A library's guard can be told to let everybody through.
        if (
          value.steps.some(({ args }) =>
            optionsIn(args, /./).some(({ name = '', term }) => SWITCHED_OFF.test(`${name} ${printed(term)}`)),
          )
        )
          return false;
        const isNarrowed = names.at(-1) === 'unless';
        return isNarrowed
          ? this.canRefuse({ ...value, steps: value.steps.slice(0, -1) }, depth + 1)
          : isLibraryGuard(said) || any(value.steps.at(-1)?.args);
      }
      default:
        return false;
    }
  }

  private readonly asking = new Set<FunctionRef>();

  /** What it depends on, and what decorates it, runs before it. */
  private functionCanRefuse(ref: FunctionRef): boolean {
    if (this.refusing.canRefuse(ref)) return true;
    if (this.asking.has(ref)) return false;
    this.asking.add(ref);
    const refuses = this.protectionOf(ref).uses.length > 0;
    this.asking.delete(ref);
    return refuses;
  }

  useOf(argument: Argument, kind: GuardKind, within: string, stopsBy?: RegExp): Use[] {
    const { term, file, value } = argument;
    if (term.is === 'list')
      return flattened([argument]).flatMap((item) =>
        item.term.is === 'list' ? [] : this.useOf(item, kind, within, stopsBy),
      );
    const { line, at } = startOf(term);
    const said = this.refusing.named(writtenNames(term));
    const defined = value.madeBy?.callee ?? value;
    if (
      said === undefined &&
      stopsBy &&
      defined.kind === 'function' &&
      this.refusing.canRefuse(this.program.refOf(defined.file, defined.routine)) &&
      !this.refusing.mayCall(defined, stopsBy)
    )
      return [];
    const isLost =
      (value.kind === 'unknown' && !value.madeBy) ||
      (value.kind === 'foreign' &&
        value.from === undefined &&
        this.program.functionsNamed(namesIn(value).at(-1) ?? '').length === 0);
    if (!(said ?? (this.canRefuse(value) || (isLost && isLibraryGuard(writtenNames(term).slice(-1)))))) {
      if (
        isLost &&
        said === undefined &&
        kind === 'middleware' &&
        term.is !== 'constant' &&
        !this.program.support.sharesTypes
      )
        this.note({ file, line, at }, 'middleware');
      return [];
    }
    const reach = wrappedReach(value) ?? this.reachOf(value);
    if (isVague(reach)) this.note({ file, line, at }, 'rule');
    return [
      this.declare({ file, line, at, kind, text: printed(term), within, reach, ...this.definitionOf(value, term) }),
    ];
  }

  private reachOf(value: Value): Reach | undefined {
    const defined = value.madeBy?.callee ?? value;
    if (defined.kind === 'function') return ownReach([defined]);
    return defined.kind === 'type' ? ownReach(this.web.lineage(defined).flatMap(this.program.methodsOf)) : undefined;
  }

  private definitionOf(value: Value, term: Term): Pick<Use, 'digest' | 'mentions'> {
    const defined = value.madeBy?.callee ?? value;
    const args = term.is === 'call' ? term.args.map(printed).join() : '';
    if (defined.kind === 'function')
      return {
        digest: digestOf(
          defined.routine.digest +
            args +
            (term.is === 'call' ? '' : (value.madeBy?.args.map((each) => printed(each.term)).join() ?? '')),
        ),
      };
    if (defined.kind === 'foreign' && defined.steps.some((step) => step.args))
      return {
        digest: digestOf(
          `${defined.from ?? ''} ${defined.steps.map(printedStep).join()} ${skippersOf(defined)
            .map(({ routine }) => routine.digest)
            .join()}`,
        ),
      };
    if (defined.kind !== 'type') return {};
    const lineage = this.web.lineage(defined);
    const methods = lineage.flatMap(this.program.methodsOf).map(({ routine }) => routine.digest);
    return {
      digest: methods.length > 0 ? digestOf(methods.join() + args) : undefined,
      mentions: lineage.flatMap(({ type }) => type.mentions ?? []),
    };
  }

  /** `audit(requireAdmin(handler))` gives one guard, and the handler. */
  unwrap(argument: Argument, within: string): Protection & { handler: Value } {
    const { value, term, file } = argument;
    const made =
      value.madeBy ?? (value.kind === 'foreign' ? { callee: value, args: value.steps.at(-1)?.args ?? [] } : undefined);
    const isHandler = ({ value: each, name }: Argument): boolean =>
      name === undefined &&
      (each.kind === 'function' ||
        each.kind === 'router' ||
        (each.kind === 'type' && each.madeBy?.callee.kind === 'type' && this.program.support.submodule !== undefined) ||
        (each.kind !== 'type' && each.kind !== 'text' && !!each.madeBy) ||
        (each.kind === 'foreign' && !!each.steps.at(-1)?.args?.some(isHandler)));
    const inner = value.kind === 'type' ? undefined : made?.args.findLast(isHandler);
    if (!made || !inner)
      return {
        handler: made?.callee.kind === 'function' && value.kind !== 'type' ? made.callee : value,
        uses: [],
        exemptions: [],
      };
    const rest = this.unwrap(inner, within);
    const others = made.args.filter((each) => each !== inner);
    const wrapper: Value =
      made.callee.kind === 'foreign'
        ? {
            ...made.callee,
            madeBy: undefined,
            steps: made.callee.steps.map((step) => (step.args === made.args ? { ...step, args: others } : step)),
          }
        : { kind: 'unknown', madeBy: { callee: made.callee, args: others } };
    const written =
      term.is !== 'call' ? term : others.length > 0 ? { ...term, args: others.map((each) => each.term) } : term.callee;
    const exemptions = this.exemptionsIn(printed(written));
    const uses =
      exemptions.length > 0 || (wrapper.kind === 'foreign' && !this.canRefuse(wrapper))
        ? []
        : this.useOf({ value: wrapper, term: written, file }, 'middleware', within);
    return { ...together([{ uses, exemptions }, rest]), handler: rest.handler };
  }

  private exemptionsIn(text: string): Exemption[] {
    return this.frameworks
      .flatMap(({ exemptions = [] }) => exemptions)
      .filter(([name]) => name.test(text.replace(/^@/, '')))
      .map(([, lifted]) => ({ text, lifts: (use: Use) => lifted.test(use.text) }));
  }

  /** The names that are read by types which run before handlers and can refuse. */
  private readonly intercepted = once(
    () =>
      new Set(
        this.program.files
          .flatMap(this.program.typesIn)
          .flatMap((ref) =>
            ref.type.mentions && this.refusing.typeCanRefuse(ref)
              ? ref.type.mentions.filter((name) => name !== ref.type.name)
              : [],
          ),
      ),
  );

  protectionOf(declaration: FunctionRef | TypeRef): Protection {
    return this.protections('routine' in declaration ? declaration.routine : declaration.type)(declaration.file);
  }

  private readonly protections = memoize((declared: FunctionRef['routine'] | TypeRef['type']) =>
    memoize((file: Outline): Protection => {
      const isFunction = 'parameters' in declared;
      const within = [isFunction && declared.owner, declared.name].filter(Boolean).join('.');
      const parameters = isFunction ? declared.parameters.flat() : [];
      // An annotation on an annotation, or on its filter, is a part of its definition.
      if (
        !isFunction &&
        (this.isMarkingType({ file, type: declared }) || declared.markings.some(({ name }) => name === 'Provider'))
      )
        return together([]);
      return together([
        ...[...(declared.markings ?? []), ...parameters.flatMap(({ markings = [] }) => markings)].map((marking) =>
          this.ofMarking(marking, file, within),
        ),
        ...parameters.map((parameter) => ({
          uses: this.dependenciesOf(parameter, { ...declared, file }, within),
          exemptions: [],
        })),
      ]);
    }),
  );

  private isMarkingType({ type }: TypeRef): boolean {
    return type.markings.some(({ name }) => /^(?:Retention|Target|AttributeUsage)$/.test(name));
  }

  private isDependency(name: string): boolean {
    return this.frameworks.some(({ dependency }) => dependency?.test(name));
  }

  /** A parameter whose default, or whose type's alias, names a function that runs first. */
  private dependenciesOf(
    { value, type, line, at }: ParameterOutline,
    { file, ...position }: Where,
    within: string,
  ): Use[] {
    if (!this.frameworks.some(({ dependency }) => dependency)) return [];
    if (value?.is === 'call' && this.isDependency(writtenNames(value).at(-1) ?? ''))
      return this.useOf(this.web.evaluate(value, file), 'middleware', within);
    const alias =
      type && this.web.evaluate({ is: 'name', name: type, line: line ?? position.line, at: at ?? position.at }, file);
    return alias && alias.value.kind === 'foreign' && this.isDependency(namesIn(alias.value).at(-1) ?? '')
      ? this.useOf(alias, 'middleware', within)
      : [];
  }

  private ofMarking(marking: Marking, file: Outline, within: string): Protection {
    const { name, text, line, at, value: term } = marking;
    if (term && this.isDependency(name))
      return { uses: this.useOf(this.web.evaluate(term, file), 'middleware', within), exemptions: [] };
    const known = this.exemptionsIn(text);
    if (known.length > 0) return { uses: [], exemptions: known };
    const { isGuard, marks = [], ...definition } = this.meaningOf(marking, file, 0);
    const isRead = marks.some((mark) => this.intercepted().has(mark));
    const said = this.refusing.named([name]);
    if (said === undefined && isRead && !isGuard && EXEMPTS.test(wordsIn(name)))
      return {
        uses: [],
        exemptions: [
          {
            text,
            lifts: ({ mentions }) =>
              /^(?:is )?(?:public|anonymous|allow anonymous|skip|no|unsecured|unprotected|unauthenticated)\b/.test(
                wordsIn(name),
              ) && marks.some((mark) => mentions?.includes(mark)),
          },
        ],
      };
    const uses =
      (said ?? (isGuard || isRead))
        ? [
            this.declare({
              file,
              line,
              at,
              kind: 'annotation',
              text,
              within,
              ...definition,
              marks: !isGuard && said === undefined && term ? marks : undefined,
            }),
          ]
        : [];
    return { uses, exemptions: [] };
  }

  /** `marks` are the names by which an interceptor may look for one of the project's own. */
  private meaningOf(
    marking: Marking,
    file: Outline,
    depth: number,
  ): Pick<Use, 'digest' | 'mentions' | 'reach'> & { isGuard: boolean; marks?: string[] } {
    const { name, value: term } = marking;
    const framework = this.frameworks.find(({ guards }) => guards?.test(name));
    if (framework) {
      const args = framework.isGuard ? marking.args.map((each) => this.web.evaluate(each, file)) : [];
      return {
        isGuard: framework.isGuard?.(marking, args, this.web, file) ?? true,
        mentions: args.flatMap((each) => this.definitionOf(each.value, each.term).mentions ?? []),
        reach: framework.reachOf?.(marking, args),
      };
    }
    if (term) {
      const callee = term.is === 'call' ? term.callee : term;
      const owner = callee.is === 'member' ? this.web.evaluate(callee.object, file).value : undefined;
      const { value } = this.web.evaluate(callee, file);
      if (owner?.kind === 'router') return { isGuard: false };
      if (value.kind === 'foreign' && !value.steps.some(({ args }) => args))
        return { isGuard: isLibraryGuard([name]) || isLibraryGuard(namesIn(value).slice(-2)) };
      const made = this.web.evaluate(term, file).value;
      const marks = unique([name, ...(value.kind === 'function' ? namesInTerms(value.routine.body ?? []) : [])]);
      return { isGuard: this.canRefuse(made), marks, ...this.definitionOf(term.is === 'call' ? made : value, term) };
    }
    const [type] = [...this.program.typesNamed(`${name}Attribute`, file), ...this.program.typesNamed(name, file)];
    if (!type || depth > DEEPEST)
      return {
        isGuard:
          !type &&
          this.frameworks.length > 0 &&
          /^requires? (?:\w+ )?(?:permissions?|roles?|authentication|scopes?)$|^(?:permissions?|roles?) (?:required|allowed)$/.test(
            wordsIn(name),
          ),
      };
    const lineage = this.program.lineage(type);
    const isGuard =
      this.refusing.typeCanRefuse(type) ||
      lineage.some((each) =>
        each.type.bases.some((base) =>
          this.frameworks.some(
            ({ guards }) => guards?.test(base.name.replace(/Attribute$/, '')) === true && !/Filter/.test(base.name),
          ),
        ),
      ) ||
      // It hands the work to a filter that stands beside it.
      (lineage.some((each) => each.type.bases.some((base) => /Filter\w*Attribute$|FilterFactory$/.test(base.name))) &&
        this.program.typesIn(type.file).some(this.refusing.typeCanRefuse)) ||
      type.type.markings.some((each) => each.name !== name && this.meaningOf(each, type.file, depth + 1).isGuard);
    return { isGuard, marks: [type.type.name] };
  }
}
