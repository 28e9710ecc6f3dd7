/** What switched code calls. It notes what each guard does, and lets through where the trial says so. */
import { types } from 'node:util';
import { current, note, readOff } from './journal.ts';

export type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

const entries = new Map<string, number>();
let refusals = 0;

export const isFunction = (value: unknown): value is AnyFunction => typeof value === 'function';
export const memberOf = (value: unknown, name: string): unknown =>
  (value as Record<string, unknown> | undefined)?.[name];

function passes(guard: number): void {
  if (!current.passed?.has(guard)) note('p', guard);
  current.passed?.add(guard);
}

function refuses(guard: number): boolean {
  const isOff = readOff()[1] === String(guard);
  if (!isOff) refusals++;
  note(isOff ? 'l' : 'r', guard);
  return !isOff;
}

/** A guard around a handler has answered by the time that it is seen to refuse, so a trial skips it. */
export function isSkipped(guard: number): boolean {
  const [step = '', off, ...chosen] = readOff();
  const entry = entries.get(step) ?? 0;
  if (off === String(guard)) entries.set(step, entry + 1);
  const skips = off === String(guard) && (chosen[0] === '*' || chosen.includes(String(entry)));
  note(skips ? 'l' : 'e', guard);
  return skips;
}

export function when(guard: number, refusesIf: boolean, value: unknown): boolean {
  if (Boolean(value) === refusesIf) return refuses(guard) === refusesIf;
  passes(guard);
  return !refusesIf;
}

/** Takes the value of a condition that was not skipped. */
export function answered(guard: number, refusesIf: boolean, value: unknown): boolean {
  if (Boolean(value) !== refusesIf) note('o', guard);
  return Boolean(value);
}

/** Nothing can stand in for a value that is missing. */
export function given(guard: number, value: unknown): unknown {
  if (value === undefined || value === null) note('a', guard);
  else passes(guard);
  return value;
}

export function call(guard: number, check: () => unknown): unknown {
  const before = refusals;
  const returned = (value: unknown): unknown => {
    // It has refused in some other way than by throwing, or leaves that to the function that it gives.
    if (refusals !== before || isFunction(value)) note('a', guard);
    else passes(guard);
    return value;
  };
  const threw = (error: unknown): undefined => {
    if (refuses(guard)) throw error;
  };
  let result: unknown;
  try {
    result = check();
  } catch (error) {
    threw(error);
    return undefined;
  }
  return types.isPromise(result) ? result.then(returned, threw) : returned(result);
}

/** Frameworks read a function's length, name and members, so it stays what it is in all but its call. */
const calling = (original: AnyFunction, apply: (self: unknown, args: unknown[]) => unknown): AnyFunction =>
  new Proxy(original, { apply: (_, self, args: unknown[]) => apply(self, args) });

/** A middleware that answers with success has not refused. */
function noteAnswer(guard: number, args: unknown[], result: unknown, hasGoneOn: () => boolean): unknown {
  const [first, second] = args;
  const look = (status: unknown): void => {
    if (!hasGoneOn() && typeof status === 'number' && status < 300) note('a', guard);
  };
  const response = memberOf(second, 'raw') ?? second;
  const once = memberOf(response, 'once');
  if (isFunction(once))
    once.call(response, 'finish', () => {
      look(memberOf(response, 'statusCode'));
    });
  else if (types.isPromise(result))
    return result.then((value) => {
      look(memberOf(value, 'status') ?? memberOf(first, 'status'));
      return value;
    });
  return result;
}

const isRequest = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && ['headers', 'req', 'request', 'method'].some((name) => name in value);

export function middleware(guard: number, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((each) => middleware(guard, each));
  if (!isFunction(value) || Function.prototype.toString.call(value).startsWith('class') || value.length > 3) {
    note('s', guard);
    return value;
  }
  return calling(value, (self, args) => {
    const at = args.findLastIndex(isFunction);
    const next = args[at];
    // It is a plugin, which is given the application.
    if (!isFunction(next) || !isRequest(args[0]) || memberOf(args[0], 'addHook')) {
      note('s', guard);
      return value.apply(self, args);
    }
    if (isSkipped(guard)) return next();
    let hasGoneOn = false;
    const goOn = (): void => {
      if (!hasGoneOn) note('o', guard);
      hasGoneOn = true;
    };
    const result = value.apply(
      self,
      args.with(at, (...passed: unknown[]) => {
        if (!passed[0]) goOn();
        return next(...passed);
      }),
    );
    // Fastify goes on when a hook's promise is kept and nothing is sent.
    const reply = args[1];
    const settled =
      types.isPromise(result) && typeof memberOf(reply, 'sent') === 'boolean'
        ? result.then((answer) => {
            if (!memberOf(reply, 'sent')) goOn();
            return answer;
          })
        : result;
    return noteAnswer(guard, args, settled, () => hasGoneOn);
  });
}

/** Gives what `wrap` makes of the handler, as a guard that can be skipped. */
export function wrapping(guard: number, handler: AnyFunction, wrap: (inner: AnyFunction) => unknown): unknown {
  let passed = 0;
  const inner = calling(handler, (self, args) => {
    passed++;
    note('o', guard);
    return handler.apply(self, args);
  });
  const guarded = wrap(inner);
  if (!isFunction(guarded) || guarded === inner) {
    note('s', guard);
    return guarded;
  }
  return calling(guarded, (self, args) => {
    const before = passed;
    return isSkipped(guard)
      ? handler.apply(self, args)
      : noteAnswer(guard, args, guarded.apply(self, args), () => passed > before);
  });
}

export function wrapper(guard: number, wrap: AnyFunction): AnyFunction {
  return calling(wrap, (self, args) => {
    const at = args.findLastIndex(isFunction);
    const handler = args[at];
    if (isFunction(handler)) return wrapping(guard, handler, (inner) => wrap.apply(self, args.with(at, inner)));
    note('s', guard);
    return wrap.apply(self, args);
  });
}
