/** Which conditions and calls are guards, and which functions can refuse, once all files are known. */
import type { Callee, Outline, Site } from '../model/outline.ts';
import type { FunctionRef, TypeRef } from '../model/wiring.ts';
import { memoize, once } from '../support/collections.ts';
import { wordsIn } from '../support/words.ts';
import {
  CHECKS,
  CHECKS_ACCESS,
  DECIDES,
  LIBRARY_GUARD,
  LIBRARY_NO_GUARD,
  OF_A_PLAN,
  REFUSES,
  VERIFIES_TOKEN,
} from '../vocabulary/guards.ts';
import { inside, type Program } from './program.ts';

/** How many calls may lie between a middleware and its refusal. */
const DEEPEST = 4;

/** What the configuration says of a name: true for a guard, false for none. */
export type Named = (names: readonly string[]) => boolean | undefined;

export function isLibraryGuard(names: readonly string[]): boolean {
  const words = wordsIn(names.join(' '));
  return LIBRARY_GUARD.test(words) && !LIBRARY_NO_GUARD.test(words);
}

const namesOf = ({ name, on }: Callee): string[] => (on ? [name, `${on}.${name}`] : [name]);

export class Refusing {
  private readonly checking = new Map<FunctionRef, boolean>();
  private readonly heeding = new Map<FunctionRef, boolean>();
  private readonly depths = new Map<FunctionRef, { depth: number; refuses: boolean }>();

  constructor(
    private readonly program: Program,
    readonly named: Named,
  ) {}

  readonly guardsIn = memoize((file: Outline): Site[] => {
    const guards = file.sites.filter((site) => this.isGuard(site, file));
    // A condition may be a guard in more than one way.
    return guards.filter(
      (site, at) =>
        guards[at - 1]?.at !== site.at &&
        !(
          site.needs &&
          guards[at + 1]?.line === site.line &&
          guards[at + 1]?.text === site.text &&
          guards[at + 1]?.at !== site.at
        ),
    );
  });

  private isGuard({ needs, kind, onlyAnswers, isUnawaited, within }: Site, file: Outline): boolean {
    const said =
      this.named(needs ? namesOf(needs) : []) ??
      (this.named([within, within.split('.').at(-1) ?? '']) === false ? false : undefined);
    if (said !== undefined || !needs) return said ?? true;
    if (needs.toBe === 'exception')
      return this.refusingConstants().has(needs.name) || this.program.typesNamed(needs.name, file).some(this.isRefusal);
    const { found, isGuess } = this.program.calleesOf(needs, file);
    if (isUnawaited && !isGuess && found.length > 0 && found.every(this.mustBeHeeded)) return false;
    if (needs.toBe === 'refusal') return found.length > 0 && found.every(({ routine }) => routine.alwaysRefuses);
    const words = wordsIn(needs.name);
    if (OF_A_PLAN.test(words)) return false;
    const isSaid = CHECKS_ACCESS.test(words) || VERIFIES_TOKEN.test(`${needs.on ?? ''}.${needs.name}`);
    // Of a library's function that gives an answer, the condition on that answer is the guard.
    if (found.length === 0) return isSaid && (!onlyAnswers || /^(?:authenticate|verify|require\b.*)$/.test(words));
    const isCheck = CHECKS.test(words);
    const checks = (ref: FunctionRef): boolean =>
      (isCheck || kind === 'condition' || ref.routine.onlyChecks === true) &&
      (this.holdsGuard(ref) || (isSaid && ref.routine.mayThrow === true));
    return isGuess && !isCheck ? found.every(checks) : found.some(checks);
  }

  /** It refuses only by what it gives: a promise, or a verdict. */
  private readonly mustBeHeeded = (ref: FunctionRef): boolean => {
    const { file, routine } = ref;
    if (routine.isAsync) return true;
    if (!routine.givesVerdict || routine.mayThrow) return false;
    const known = this.heeding.get(ref);
    if (known !== undefined) return known;
    this.heeding.set(ref, false);
    const onlyAnswers = inside(file.sites, ({ at }) => at, routine).every(
      (site) => (site.kind === 'condition' && site.needs?.toBe !== 'refusal') || !this.isGuard(site, file),
    );
    this.heeding.set(ref, onlyAnswers);
    return onlyAnswers;
  };

  private readonly refusingConstants = once(
    () => new Set(this.program.files.flatMap(({ refusingConstants = [] }) => refusingConstants)),
  );

  private readonly isRefusal = (type: TypeRef): boolean =>
    this.program
      .lineage(type)
      .some((each) => each.type.isRefusal === true || each.type.bases.some(({ name }) => REFUSES.test(wordsIn(name))));

  /** It has a guard of its own that stops its caller too. */
  private holdsGuard(ref: FunctionRef): boolean {
    const known = this.checking.get(ref);
    if (known !== undefined) return known;
    // Stored first, as functions can call themselves.
    this.checking.set(ref, false);
    const sites = inside(ref.file.sites, ({ at }) => at, ref.routine);
    const guards = new Set(
      sites.flatMap((site) =>
        (site.kind === 'call' || !site.onlyAnswers) && this.isGuard(site, ref.file) ? site.at : [],
      ),
    );
    // One guard among many checks of input does not say what the function is for.
    const others = new Set(
      sites.flatMap(({ kind, needs, at }) =>
        kind === 'condition' && needs?.toBe !== 'check' && !guards.has(at) ? at : [],
      ),
    );
    const holds = guards.size > 0 && (guards.size * 2 > others.size || CHECKS_ACCESS.test(wordsIn(ref.routine.name)));
    this.checking.set(ref, holds);
    return holds;
  }

  /** Whether running it, or a function that it makes, can end in a refusal. */
  canRefuse(ref: FunctionRef, depth = DEEPEST): boolean {
    const known = this.depths.get(ref);
    if (known && (known.refuses || known.depth >= depth)) return known.refuses;
    this.depths.set(ref, { depth, refuses: false });
    const { file, routine } = ref;
    const refuses =
      this.named([routine.name]) ??
      (inside(file.refusals, (at) => at, routine).length > 0 ||
        inside(this.guardsIn(file), ({ at }) => at, routine).some(
          ({ onlyAnswers, kind }) => kind === 'call' || !onlyAnswers || depth === DEEPEST,
        ) ||
        (depth > 0 &&
          inside(file.calls, ({ at }) => at, routine).some((callee) => this.leadsToRefusal(callee, file, depth - 1))));
    this.depths.set(ref, { depth, refuses });
    return refuses;
  }

  private leadsToRefusal(callee: Callee, file: Outline, depth: number): boolean {
    const { found, library, isGuess } = this.program.calleesOf(callee, file);
    if (library !== undefined)
      return depth >= DEEPEST - 2 && isLibraryGuard([callee.name]) && !/^(?:get|set|is|has)/.test(callee.name);
    // What only fetches or stores, far from the middleware, is not what that is there for.
    const isNear =
      found.every((ref) => ref.file === file) || depth === DEEPEST - 1 || CHECKS.test(wordsIn(callee.name));
    return (
      isNear &&
      found.length > 0 &&
      (isGuess ? found.every((ref) => this.canRefuse(ref, depth)) : found.some((ref) => this.canRefuse(ref, depth)))
    );
  }

  /** Whether it may come to a call of such a name. What cannot be followed may. */
  mayCall({ file, routine }: FunctionRef, name: RegExp, depth = DEEPEST): boolean {
    return (
      depth === 0 ||
      inside(file.calls, ({ at }) => at, routine).some(
        (callee) =>
          name.test(callee.name) ||
          this.program.calleesOf(callee, file).found.some((ref) => this.mayCall(ref, name, depth - 1)),
      )
    );
  }

  /** A class that is asked before a handler runs. */
  readonly typeCanRefuse = memoize(
    (type: TypeRef): boolean =>
      this.named([type.type.name]) ??
      this.program
        .lineage(type)
        .some(
          (each) =>
            each.type.bases.some(
              ({ name }) => this.program.typesNamed(name, each.file).length === 0 && isLibraryGuard([name]),
            ) ||
            this.program
              .methodsOf(each)
              .some(
                (ref) =>
                  (DECIDES.test(wordsIn(ref.routine.name)) &&
                    /^(?:canActivate|has_(?:object_)?permission)$/.test(ref.routine.name) &&
                    !onlyAgrees(ref)) ||
                  (!ref.routine.isConstructor && this.canRefuse(ref)),
              ),
        ),
  );
}

/** Its whole body is `return true`. */
function onlyAgrees({ routine: { body } }: FunctionRef): boolean {
  const [only] = body?.length === 1 ? body : [];
  const [value] = only?.is === 'return' ? only.items : [];
  return value?.is === 'constant' && value.text === 'true';
}
