/** The guards that are declared: which of the values that are passed as middleware or wrappers can refuse. */
import type { Term } from '../model/outline.ts';
import type { GuardKind, Unfollowed } from '../model/survey.ts';
import type {
  Argument,
  Exemption,
  Framework,
  FunctionRef,
  Protection,
  Reach,
  Use,
  Value,
  Web,
  Where,
} from '../model/wiring.ts';
import { flattened, namesIn, optionsIn, printed, printedStep, together } from '../support/values.ts';
import type { Program } from './program.ts';
import { isVague, ownReach, skippersOf, wrappedReach } from './reach.ts';
import { isLibraryGuard, type Refusing } from './refusing.ts';
import { digestOf } from './spelling.ts';

const DEEPEST = 6;
const SWITCHED_OFF = /^(?:(?:auto_error|credentialsRequired|addHook|global) false|(?:passthrough|optional) true)$/;

/** `a.b(c)` gives `a.b` and `b`. */
export function writtenNames(term: Term): string[] {
  if (term.is === 'call') return writtenNames(term.callee);
  return term.is === 'name' ? [term.name] : term.is === 'member' ? [printed(term), term.name] : [];
}

/** Where its text starts, which for a member is not where its name stands. */
const startOf = (term: Term): Term => (term.is === 'member' ? startOf(term.object) : term);

export class Declared {
  /** By place, as code that sets up may be followed more than once. */
  readonly uses = new Map<string, Use>();
  /** In the order in which they were first met. */
  readonly order: Use[] = [];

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
    if (!this.uses.has(key)) this.order.push(use);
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
        if (this.program.support.validatesInput?.test(value.from ?? '')) return false;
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
          : isLibraryGuard(said) ||
              any(value.steps.at(-1)?.args ?? value.steps.find(({ name }) => name === 'Chain')?.args);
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
    const refuses = this.web.protectionOf(ref).uses.length > 0;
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
    if (said === false) return [];
    const isLost =
      (value.kind === 'unknown' && !value.madeBy) ||
      (value.kind === 'foreign' &&
        value.from === undefined &&
        this.program.functionsNamed(namesIn(value).at(-1) ?? '').length === 0);
    if (!(said ?? (this.canRefuse(value) || (isLost && isLibraryGuard(writtenNames(term).slice(-1)))))) {
      if (isLost && kind === 'middleware' && term.is !== 'constant' && !this.program.support.sharesTypes)
        this.note({ file, line, at }, 'middleware');
      return [];
    }
    const reach = wrappedReach(value) ?? this.reachOf(value);
    if (isVague(reach)) this.note({ file, line, at }, 'rule');
    // Each guard of a list that is given by name can be removed by itself.
    const items = (value.kind === 'list' ? flattened([argument]) : [])
      .filter((item) => writtenNames(item.term).length > 0)
      .flatMap((item) => this.useOf(item, kind, within, stopsBy));
    const definition = { ...this.definitionOf(value, term), isList: items.length > 0 || undefined };
    return [this.declare({ file, line, at, kind, text: printed(term), within, reach, ...definition }), ...items];
  }

  private reachOf(value: Value): Reach | undefined {
    const defined = value.madeBy?.callee ?? value;
    if (defined.kind === 'function') return ownReach([defined]);
    return defined.kind === 'type' ? ownReach(this.web.lineage(defined).flatMap(this.program.methodsOf)) : undefined;
  }

  definitionOf(value: Value, term: Term): Pick<Use, 'digest' | 'mentions'> {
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
    for (const use of uses) use.isWrapper = true;
    return { ...together([{ uses, exemptions }, rest]), handler: rest.handler };
  }

  exemptionsIn(text: string): Exemption[] {
    return this.frameworks
      .flatMap(({ exemptions = [] }) => exemptions)
      .filter(([name]) => name.test(text.replace(/^@/, '')))
      .map(([, lifted]) => ({ text, lifts: (use: Use) => lifted.test(use.text) }));
  }
}
