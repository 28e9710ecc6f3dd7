import type { FileFacts, HelperCall, HelperFacts, TestFacts } from '../model/facts.ts';
import type { Check, Language, TestCase } from '../model/test-case.ts';
import { append, memoize, unique } from '../support/collections.ts';
import { Hierarchy } from '../languages/shared/type-index.ts';
import { CHECKING_CLASS, EVIDENTLY_CHECKS, MAY_CHECK, NAMES_INTERACTION } from './helper-names.ts';

interface Helper {
  facts: HelperFacts;
  file: FileFacts;
}

/** What calling something amounts to. */
interface Effect {
  outcome?: boolean;
  interaction?: boolean;
  /** Its source is outside the scan, and it may hold checks. */
  unknown?: boolean;
}

/** The helpers that a call may mean; `outside` if it leaves the scan. */
type Resolve = (call: HelperCall, file: FileFacts, fqcn: string) => Helper[] | 'outside';

const INHERITED_CHECK = /^(?:assert|verify|check|expect|ensure|validate|should|must)(?![a-z])/i;
const HARMLESS_BASE = /^(?:TestCase|Object|I[A-Z]\w+|Assert|Mockito|EasyMockSupport)$/;
const HARMLESS_IMPORT =
  /^(?:Assert\w*|\w*Mock\w*|\w*Matchers|\w*Builders|\w*Processors|\w*Handlers|Truth|Arrays|Collect\w+|Assum\w+|Math|Times)$/;

/** Completes tests' checks with those of helpers in other files. Such a helper counts once. */
export function checkLinker(
  language: Language,
  files: readonly FileFacts[],
  resolveModule: (specifier: string, importer: string) => string | undefined,
): (file: FileFacts, test: TestFacts) => Pick<TestCase, 'checks' | 'unresolvedHelpers'> {
  const byName = new Map<string, Helper[]>();
  for (const file of files) for (const facts of file.helpers) append(byName, facts.name, { facts, file });
  const resolve = language === 'javascript' ? inModules(files, byName, resolveModule) : inClasses(files, byName);

  const effects = new Map<HelperFacts, Effect>();
  const effectOfHelper = ({ facts, file }: Helper): Effect => {
    const known = effects.get(facts);
    if (known) return known;
    const own = { outcome: facts.hasOutcome, interaction: facts.hasInteraction };
    // Stored before its calls are followed, which ends recursion.
    effects.set(facts, own);
    const whole = sum([own, ...facts.calls.map((call) => effectOfCall(call, file, facts.owner))]);
    effects.set(facts, whole);
    return whole;
  };

  const effectOfCall = (call: HelperCall, file: FileFacts, fqcn: string): Effect => {
    const helpers = resolve(call, file, fqcn);
    return helpers === 'outside' ? presumed(call) : sum(helpers.map(effectOfHelper));
  };

  return (file, test) => {
    const checks = [...test.checks];
    const unresolved: string[] = [];
    for (const call of test.calls) {
      const { outcome, interaction, unknown } = effectOfCall(call, file, test.fqcn);
      const check = (kind: Check['kind']): Check => ({ kind, library: 'helper', line: call.line, via: call.name });
      if (outcome && !call.recorded) checks.push(check('outcome'));
      if (interaction === true || (outcome && call.recorded)) checks.push(check('interaction'));
      if (unknown) unresolved.push(call.name);
    }
    return { checks, unresolvedHelpers: unresolved.length > 0 ? unique(unresolved) : undefined };
  };
}

function sum(effects: Effect[]): Effect {
  const total: Effect = {};
  for (const { outcome, interaction, unknown } of effects) {
    total.outcome ||= outcome;
    total.interaction ||= interaction;
    total.unknown ||= unknown;
  }
  return total;
}

/** Judges by its name a helper that cannot be read. */
function presumed({ name, owner }: HelperCall): Effect {
  const checks =
    EVIDENTLY_CHECKS.test(name) || (owner === undefined ? INHERITED_CHECK.test(name) : CHECKING_CLASS.test(owner));
  if (checks) return NAMES_INTERACTION.test(name) ? { interaction: true } : { outcome: true };
  return { unknown: owner === undefined || /test|spec/i.test(owner) || (MAY_CHECK.test(name) && owner !== '') };
}

function inModules(
  files: readonly FileFacts[],
  byName: Map<string, Helper[]>,
  resolveModule: (specifier: string, importer: string) => string | undefined,
): Resolve {
  const byPath = new Map(files.map((facts) => [facts.file, facts]));
  const exported = (name: string, from: string, importer: string, depth = 0): Helper[] => {
    const file = byPath.get(resolveModule(from, importer) ?? '');
    if (!file || depth > 5) return [];
    const own = byName.get(name)?.filter((helper) => helper.file === file) ?? [];
    if (own.length > 0) return own;
    const passedOn = Object.hasOwn(file.exports, name) ? file.exports[name] : undefined;
    if (passedOn && 'from' in passedOn) return exported(passedOn.name, passedOn.from, file.file, depth + 1);
    return file.wildcards.flatMap((other) => exported(name, other, file.file, depth + 1));
  };

  return ({ name, owner }, { file }) => {
    if (!owner) return byName.get(name)?.filter(() => MAY_CHECK.test(name)) ?? 'outside';
    const isSupport = resolveModule(owner, file) !== undefined;
    // What is not test support in the project's own modules is the code under test.
    if (!isSupport)
      return /^[.~#]|^@\//.test(owner) && !/test|spec/i.test(owner) && !name.startsWith('expect') ? [] : 'outside';
    const found = exported(name, owner, file);
    const helpers = found.length > 0 ? found : exported('default', owner, file);
    return helpers.length > 0 || !MAY_CHECK.test(name) ? helpers : 'outside';
  };
}

function inClasses(files: readonly FileFacts[], byName: Map<string, Helper[]>): Resolve {
  const hierarchy = new Hierarchy(files);
  const production = new Set(files.flatMap(({ skimmed }) => skimmed?.declares ?? []));
  const isScanned = (name: string): boolean => production.has(name) || hierarchy.find(name, '') !== undefined;
  const ownersAround = memoize((fqcn: string) => new Set(hierarchy.surroundings(fqcn).map((type) => type.fqcn)));
  const hasOutsideBase = memoize((fqcn: string) =>
    hierarchy
      .surroundings(fqcn)
      .some(({ bases }) => bases.some((base) => !isScanned(base) && !HARMLESS_BASE.test(base))),
  );
  const inType = (helpers: Helper[], name: string, from: string): Helper[] => {
    const owners = ownersAround(hierarchy.find(name, from)?.fqcn ?? '');
    return helpers.filter(({ facts }) => owners.has(facts.owner));
  };

  return ({ name, owner }, file, fqcn) => {
    const named = byName.get(name) ?? [];
    if (owner) {
      const members = named.length > 0 ? inType(named, owner, fqcn) : named;
      if (members.length > 0) return members;
      // An extension method, or a member of a subclass.
      if (named.length > 0 && EVIDENTLY_CHECKS.test(name)) return named;
      if (file.language === 'csharp') {
        const extensions = named.filter(({ facts }) => facts.owner.endsWith('Extensions'));
        if (extensions.length > 0) return extensions;
      }
      return isScanned(owner) && !CHECKING_CLASS.test(owner) ? [] : 'outside';
    }
    if (owner === '') return named.length > 0 && name.toLowerCase() !== 'verify' ? named : 'outside';

    const inherited = named.filter(({ facts }) => ownersAround(fqcn).has(facts.owner));
    if (inherited.length > 0) return inherited;
    const imported = file.wildcards.flatMap((type) => (named.length > 0 ? inType(named, type, fqcn) : []));
    if (imported.length > 0) return imported;
    const mayBeOutside =
      hasOutsideBase(fqcn) || file.wildcards.some((type) => !isScanned(type) && !HARMLESS_IMPORT.test(type));
    return mayBeOutside || EVIDENTLY_CHECKS.test(name) ? 'outside' : [];
  };
}
