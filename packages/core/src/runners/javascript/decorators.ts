/** Decorators as guards. NestJS's only write metadata, so each is known by what it wrote. */
import { types } from 'node:util';
import { type AnyFunction, isFunction, isSkipped, memberOf, middleware, wrapping } from './guards.ts';
import { note } from './journal.ts';

/** What `reflect-metadata` adds to the `Reflect` of the code under test. */
interface Metadata {
  getOwnMetadataKeys?(target: object): unknown[];
  getMetadataKeys(target: object, ...rest: unknown[]): unknown;
  getOwnMetadata(key: unknown, target: object): unknown;
  getMetadata(key: unknown, target: object, ...rest: unknown[]): unknown;
}

const GUARDS = '__guards__';

interface Use {
  guard: number;
  /** The guards that it has added, as classes or objects. */
  added: unknown[];
  /** The other keys that it has written. */
  keys: unknown[];
}

const uses = new WeakMap<object, Use[]>();
const globalUses: Use[] = [];
const patched = new WeakSet<object>();
/** The decorators that the running guard has read, and whether each is hidden from it. */
let reading: Map<Use, boolean> | undefined;

/** A test may read which guards a handler has, and so notice one that is deleted without ever meeting it. */
function isAskedByTest(): boolean {
  const [, , , caller = ''] = new Error().stack?.split('\n') ?? [];
  return !caller.includes('node_modules') || caller.includes('reflector.service');
}

function watchReading(metadata: Metadata): void {
  if (patched.has(metadata)) return;
  patched.add(metadata);
  const read = metadata.getMetadata.bind(metadata);
  const list = metadata.getMetadataKeys.bind(metadata);
  let copied: object | undefined;
  // NestJS copies all of a handler's metadata when it starts.
  metadata.getMetadataKeys = (target, ...rest) => list((copied = target), ...rest);
  metadata.getMetadata = (key, target, ...rest) => {
    const use = uses.get(target)?.find(({ keys }) => keys.includes(key));
    if (target !== copied) copied = undefined;
    if (key === GUARDS && !reading && isAskedByTest())
      for (const { guard, added } of uses.get(target) ?? []) if (added.length > 0) note('a', guard);
    if (use && !reading && !copied) note('a', use.guard);
    if (use && reading && !reading.has(use)) reading.set(use, isSkipped(use.guard));
    return use && reading?.get(use) ? undefined : read(key, target, ...rest);
  };
}

/** Has one of NestJS's guards tell of each use that it stands for. */
function watchGuard(owner: object): void {
  const canActivate = memberOf(owner, 'canActivate');
  if (!isFunction(canActivate) || patched.has(owner)) return;
  patched.add(owner);
  const asked = new WeakSet<object>();
  const watched = function (this: object, context: { getHandler?(): object; getClass?(): object }): unknown {
    const targets = [context.getHandler?.(), context.getClass?.()];
    // A subclass asks its base.
    if (asked.has(context)) return canActivate.call(this, context);
    const own = [...globalUses, ...targets.flatMap((target) => (target && uses.get(target)) ?? [])].filter(
      ({ added }) =>
        added.some((each) => each === owner || memberOf(each, 'prototype') === owner) &&
        (this === owner || Object.getPrototypeOf(this) === owner),
    );
    if (own.map(({ guard }) => isSkipped(guard)).includes(true) && own.length === 1) return true;
    const read = (reading = new Map<Use, boolean>());
    const finish = (isAllowed: unknown): unknown => {
      const entered = [...own, ...[...read].flatMap(([use, isHidden]) => (isHidden ? [] : use))];
      for (const { guard } of entered) if (isAllowed) note(isAllowed === true ? 'o' : 'a', guard);
      return isAllowed;
    };
    asked.add(context);
    try {
      const result = canActivate.call(this, context);
      return types.isPromise(result) ? result.then(finish) : finish(result);
    } finally {
      asked.delete(context);
      reading = undefined;
    }
  };
  Object.defineProperty(owner, 'canActivate', { value: watched, writable: true, configurable: true });
}

/** One of NestJS's guards or middlewares, as a class or an object, where the application registers it. Anything else is a plain middleware. */
export function registered(guard: number, value: unknown): unknown {
  const owner = isFunction(value) ? (value.prototype as object | undefined) : value;
  if (isFunction(memberOf(owner, 'canActivate'))) {
    watchGuard(owner as object);
    if (!globalUses.some((use) => use.guard === guard && use.added[0] === value))
      globalUses.push({ guard, added: [value], keys: [] });
    return value;
  }
  const use = memberOf(owner, 'use');
  if (!isFunction(value) || !isFunction(use)) return middleware(guard, value);
  const Switched = class extends (value as unknown as new () => object) {};
  Object.assign(Switched.prototype, { use: middleware(guard, use) });
  return Object.defineProperty(Switched, 'name', { value: value.name });
}

export function decorator(guard: number, metadata: Metadata, decorate: AnyFunction): AnyFunction {
  return (...args) => {
    const [type, , descriptor] = args as [object, unknown, PropertyDescriptor | undefined];
    const method: unknown = descriptor?.value;
    const target = isFunction(method) ? method : type;
    const snapshot = (): Map<unknown, unknown> =>
      new Map(metadata.getOwnMetadataKeys?.(target).map((key) => [key, metadata.getOwnMetadata(key, target)]));
    const before = snapshot();
    const result = decorate(...args);
    const made: { value?: unknown } | undefined = result ?? descriptor;
    const written = [...snapshot()].filter(([key, value]) => before.get(key) !== value);
    const all = (written.find(([key]) => key === GUARDS)?.[1] ?? []) as object[];
    const added = all.slice((before.get(GUARDS) as unknown[] | undefined)?.length ?? 0);
    for (const each of added) watchGuard(isFunction(each) ? (each.prototype as object) : each);
    if (written.length > 0) {
      watchReading(metadata);
      uses.set(target, [
        ...(uses.get(target) ?? []),
        { guard, added, keys: added.length > 0 ? [] : written.map(([key]) => key) },
      ]);
    } else if (isFunction(method) && made && made.value !== method)
      // It replaces the method, and is applied again to one that tells when it is reached.
      return {
        ...made,
        value: wrapping(guard, method, (inner) => {
          const fresh = { ...descriptor, value: inner };
          return memberOf(decorate(type, args[1], fresh) ?? fresh, 'value');
        }),
      };
    else note('s', guard);
    return result;
  };
}
