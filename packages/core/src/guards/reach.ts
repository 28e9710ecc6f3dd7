/** Which routes a guard passes over, by its own code or by how it is wrapped. */
import type { Term } from '../model/outline.ts';
import type { Argument, FunctionRef, Reach, Route, Use, Value } from '../model/wiring.ts';
import { lastPart } from '../support/text.ts';
import { COMPUTED, flattened, forItsMethods, isObject, optionsIn, textIn } from '../support/values.ts';
import { inside } from './program.ts';

/** Of a regular expression, the fixed start. */
function patternsIn(args: readonly Argument[]): string[] {
  return flattened(args).flatMap((each) => {
    const { value, term } = each;
    if (isObject(value))
      return forItsMethods(each, patternsIn(optionsIn([{ ...each, name: undefined }], /^(?:path|url)$/)));
    if (term.is !== 'constant') return textIn(value).replace(/\/\*$/, '/**');
    const start = /^\/\^?((?:\\\/|[\w-])+)/.exec(term.text)?.[1];
    return start
      ? `${term.text.startsWith('/^') ? '' : '/**/'}${start.replaceAll('\\', '').replace(/\/$/, '')}*/**`.replace(
          '**//',
          '**/',
        )
      : COMPUTED;
  });
}

const textsInTerm = (term: Term): string[] =>
  term.is === 'text'
    ? [term.text]
    : (term.is === 'call' ? term.args : 'items' in term ? term.items : []).flatMap(textsInTerm);

/** The functions by which a library's guard is told which requests to pass over. Its options may be a structure of the library's. */
export function skippersOf(value: Value): FunctionRef[] {
  const args = value.kind === 'foreign' ? (value.steps.at(-1)?.args ?? []) : [];
  const options = optionsIn(
    [...args, ...args.flatMap((each) => (each.value.kind === 'foreign' ? (each.value.steps.at(-1)?.args ?? []) : []))],
    /^(?:Skipper|skip|custom)$/,
  );
  return options.flatMap((each) => (each.value.kind === 'function' ? each.value : []));
}

/** `guard.unless({ path })` and `except(paths, guard)`. */
export function wrappedReach(value: Value): Reach | undefined {
  const step = value.kind === 'foreign' ? value.steps.at(-1) : undefined;
  const args = step?.name === 'unless' ? step.args : step?.name === 'except' ? step.args?.slice(0, 1) : undefined;
  const [skipper] = skippersOf(value);
  const skipped =
    skipper &&
    (skipper.routine.body ?? [])
      .flatMap(textsInTerm)
      .filter((text) => text.startsWith('/'))
      .map((path) => `${path.replace(/\/$/, '')}/**`);
  return args ? { except: patternsIn(args) } : skipped && { except: skipped.length > 0 ? skipped : [COMPUTED] };
}

export function ownReach(functions: readonly FunctionRef[]): Reach | undefined {
  const tests = functions.flatMap(({ file, routine }) => inside(file.pathTests, ({ at }) => at, routine));
  const pathsOf = (skips: boolean): string[] =>
    tests.filter((each) => each.skips === skips).flatMap(({ paths }) => (paths.length > 0 ? paths : COMPUTED));
  const only = pathsOf(false);
  // Beside another guard of the function, one for some paths narrows nothing.
  const isOnly =
    functions.every(({ file, routine }) => inside(file.refusals, (at) => at, routine).length <= tests.length) &&
    only.some((path) => path.startsWith('/'));
  return tests.length > 0 ? { except: pathsOf(true), only: isOnly ? only : undefined } : undefined;
}

export const isVague = (reach: Reach | undefined): boolean =>
  [...(reach?.only ?? []), ...(reach?.except ?? [])].some((path) => path.includes(COMPUTED));

export function holdsFor(
  { reach = {}, marks }: Use,
  others: readonly Use[],
  route: Route,
  method: string,
  matches: (pattern: string) => boolean,
): boolean {
  const { only, except = [], methods } = reach;
  const isExcepted = (written: string): boolean =>
    /^(?:[A-Z]+ )?\//.test(written) ? matches(written) : route.handlers[0]?.routine.name === lastPart(written);
  return (
    (!only || only.some(matches)) &&
    !except.some(isExcepted) &&
    (!methods || methods.includes(method)) &&
    (!marks || others.some(({ mentions }) => marks.some((mark) => mentions?.includes(mark))))
  );
}
