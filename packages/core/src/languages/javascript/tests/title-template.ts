/** The titles that a test gets on its way through wrappers. */
import type { Forwarding, Given, Title, TitleArgument, TitleTemplate } from '../../../model/facts.ts';
import { ownValue } from '../../../support/collections.ts';

const ANYTHING: Title = { text: '…', pieces: ['', ''] };

const isGiven = (part: TitleTemplate[number] | undefined): part is Given => typeof part === 'object' && part !== null;

function substituted(template: TitleTemplate, args: readonly TitleTemplate[]): TitleTemplate {
  return template.flatMap((part): TitleTemplate => {
    if (!isGiven(part)) return [part];
    const passed = args[part.at] ?? [part.otherwise ?? null];
    if (part.key === undefined && part.otherwise === undefined) return passed;
    const [only] = passed;
    if (passed.length === 1 && isGiven(only) && only.key === undefined) return [{ ...part, at: only.at }];
    return part.key === undefined || part.at >= args.length ? passed : [null];
  });
}

/** What becomes of a call of `outer`, which calls `inner`. */
export function composed(inner: Forwarding | undefined, outer: Forwarding | undefined): Forwarding | undefined {
  if (!inner || !outer) return inner ?? outer;
  return {
    suites: [...outer.suites, ...inner.suites.map((each) => substituted(each, outer.args))],
    args: inner.args.map((each) => substituted(each, outer.args)),
    repeats: inner.repeats ?? outer.repeats,
    expectsFailure: inner.expectsFailure ?? outer.expectsFailure,
  };
}

function givenTitle({ at, key, otherwise }: Given, args: readonly TitleArgument[], turn: number): Title {
  const argument = args[at];
  const fallback = otherwise === undefined ? ANYTHING : { text: otherwise };
  if (!argument) return fallback;
  if (key === undefined) return argument.titles[turn] ?? argument.titles[0] ?? ANYTHING;
  return argument.properties ? (ownValue(argument.properties, key) ?? fallback) : ANYTHING;
}

function titleFrom(template: TitleTemplate, args: readonly TitleArgument[], turn: number): Title {
  const pieces = [''];
  for (const part of template) {
    const title = isGiven(part) ? givenTitle(part, args, turn) : part === null ? ANYTHING : { text: part };
    const [first = '', ...rest] = title.pieces ?? [title.text];
    pieces.push((pieces.pop() ?? '') + first, ...rest);
  }
  return { text: pieces.join('…'), pieces: pieces.length > 1 ? pieces : undefined };
}

/** The suites and the title that the runner gets, once for each item of a list of titles. */
export function reportedPaths({ suites, args: [own = [null]] }: Forwarding, args: readonly TitleArgument[]): Title[][] {
  const turns = Math.max(1, ...args.map(({ titles }) => titles.length));
  const paths = Array.from({ length: turns }, (_, turn) => [...suites, own].map((each) => titleFrom(each, args, turn)));
  return [...new Map(paths.map((path) => [JSON.stringify(path), path])).values()];
}
