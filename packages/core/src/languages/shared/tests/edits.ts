/** Small edits of annotations and lists. Each `cut` is the inverse of an addition, so that hashes can be traced back. */
import type { Edit } from '../../../model/edit.ts';
import type { Candidate } from '../../../model/test-unit.ts';
import type { Decorator, Expression, Property, Span } from '../../../syntax/expression.ts';
import type { Written, WrittenTag } from '../../language.ts';

export const NOTHING_WRITTEN: Written = { tags: [], erase: () => [] };

export const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text });
export const deletion = (start: number, end: number): Edit => ({ start, end, text: '' });

/** A JSON string is one in all the languages. */
export const quoted = (text: string): string => JSON.stringify(text);

export const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);

/** Undefined unless `at` is the first thing on its line. */
export function indentAt(text: string, at: number): string | undefined {
  const before = text.slice(lineStart(text, at), at);
  return before.trim() === '' ? before : undefined;
}

/** The end of what a sticky pattern matches at an offset. */
function skip(text: string, at: number, pattern: RegExp): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** Adds annotations after a test's others, each on a line of its own if the declaration starts one. */
export function annotate(text: string, { start, annotations = [] }: Candidate, added: readonly string[]): Edit[] {
  const at = skip(text, annotations.at(-1)?.end ?? start, /(?:[\s,\]})]|(?:\/\/|#).*|\/\*[^]*?\*\/)*/y);
  const indent = indentAt(text, at);
  const gap = indent === undefined ? ' ' : `\n${indent}`;
  return added.length > 0 ? [insertion(at, added.map((each) => each + gap).join(''))] : [];
}

function cutAnnotation(text: string, { start, end }: Span): Edit {
  const after = skip(text, end, /\s*/y);
  const endsLine = indentAt(text, start) === undefined && text.slice(end, after).includes('\n');
  return endsLine && text[start - 1] === ' ' ? deletion(start - 1, end) : deletion(start, after);
}

/** Several may share brackets, as in `[Fact, Trait(…)]` and `@Tags({…})`. */
export function cutAnnotations(text: string, all: readonly Span[], gone: readonly Span[]): Edit[] {
  const runs: Span[][] = [];
  all.forEach((each, at) => {
    if (at > 0 && text.slice(all[at - 1]?.end, each.start).trim() === ',') runs.at(-1)?.push(each);
    else runs.push([each]);
  });
  return runs.flatMap((run) => {
    const first = run[0];
    const last = run.at(-1);
    if (!first || !last || !run.every((each) => gone.includes(each))) return cutItems(run, gone);
    const before = text.slice(Math.max(0, first.start - 80), first.start);
    const opener = /(?:@[\w.]*Tags\s*\((?:\s*value\s*=)?\s*[{[]?|\[)\s*$/.exec(before)?.[0] ?? '';
    const closers = new RegExp(String.raw`(?:[\s,]*[\]})]){${opener.replace(/[^({[]/g, '').length}}`, 'y');
    return cutAnnotation(text, { start: first.start - opener.length, end: skip(text, last.end, closers) });
  });
}

/** Takes items out of a list with commas. */
export function cutItems(all: readonly Span[], gone: readonly Span[]): Edit[] {
  const firstKept = all.findIndex((item) => !gone.includes(item));
  return all.flatMap((item, at) => {
    if (!gone.includes(item)) return [];
    const followsKept = firstKept >= 0 && firstKept < at;
    return followsKept
      ? deletion(all[at - 1]?.end ?? 0, item.end)
      : deletion(item.start, all[at + 1]?.start ?? item.end);
  });
}

export function propertyOf(items: readonly Expression[], ...names: string[]): Property | undefined {
  return items.find((item): item is Property => item.kind === 'property' && names.includes(item.name));
}

/** The items of `{a, b}`, `[a, b]` or `setOf(a, b)`. Undefined for a single value. */
export function itemsOf(text: string, value: Expression): Expression[] | undefined {
  if (value.kind === 'call')
    return /^(?:set|array|list)Of\(/.test(text.slice(value.start, value.end)) ? value.args : undefined;
  return value.kind === 'group' && /[{[]/.test(text.charAt(value.start)) ? value.items : undefined;
}

/** Adds to a list, or makes one of a single value. */
export function extendList(
  text: string,
  value: Expression,
  added: readonly string[],
  [open, close] = ['[', ']'],
): Edit[] {
  const items = itemsOf(text, value);
  const last = items?.at(-1);
  const joined = added.join(', ');
  if (!items) return [insertion(value.start, open), insertion(value.end, `, ${joined}${close}`)];
  return [last ? insertion(last.end, `, ${joined}`) : insertion(value.end - 1, joined)];
}

/** `"fast"`, `NamedTag("fast")`, `Tags.FAST` and `Fast.class` all name one tag. */
export function tagAt(text: string, value: Expression, span: Span = value): WrittenTag {
  const inner = value.kind === 'property' ? value.value : value.kind === 'call' ? (value.args[0] ?? value) : value;
  const written = text.slice(inner.start, inner.end).replace(/(?:\.|::)class$/, '');
  const name = inner.kind === 'literal' && inner.isString ? inner.text : written.slice(written.lastIndexOf('.') + 1);
  return { start: span.start, end: span.end, name };
}

/** The tags of a list. If all go, `cutHolder` takes away what held them. */
export function listedTags(text: string, items: readonly Expression[], cutHolder: () => Edit[]): Written {
  const tags = items.map((item) => tagAt(text, item));
  return {
    tags,
    erase: (gone) => (tags.length > 0 && tags.every((tag) => gone.includes(tag)) ? cutHolder() : cutItems(tags, gone)),
  };
}

/** The offset after an annotation's name and arguments, before any closing square bracket. */
const innerEnd = (text: string, { end }: Span): number => (text[end - 1] === ']' ? end - 1 : end);

export function addArgument(text: string, annotation: Decorator, argument: string): Edit {
  const last = annotation.args.at(-1);
  const end = innerEnd(text, annotation);
  if (last) return insertion(last.end, `, ${argument}`);
  return text[end - 1] === ')' ? insertion(end - 1, argument) : insertion(end, `(${argument})`);
}

export function cutArgument(text: string, annotation: Decorator, argument: Expression): Edit[] {
  if (annotation.args.length > 1) return cutItems(annotation.args, [argument]);
  return [deletion(text.lastIndexOf('(', argument.start), innerEnd(text, annotation))];
}

export function joinWritten(...parts: Written[]): Written {
  return {
    tags: parts.flatMap(({ tags }) => tags),
    hasName: parts.some(({ hasName }) => hasName),
    erase: (gone, withName) => parts.flatMap(({ erase }) => erase(gone, withName)),
  };
}

/** Annotations that each hold one tag, or the display name. */
export function annotatedTags(
  text: string,
  all: readonly Decorator[],
  tagOf: (annotation: Decorator) => string | undefined,
  name?: Decorator,
): Written {
  const holders = new Map<WrittenTag, Decorator>();
  for (const annotation of all) {
    const tag = tagOf(annotation);
    if (tag !== undefined) holders.set({ start: annotation.start, end: annotation.end, name: tag }, annotation);
  }
  return {
    tags: [...holders.keys()],
    hasName: name !== undefined,
    erase: (gone, withName) =>
      cutAnnotations(text, all, [
        ...gone.flatMap((tag) => holders.get(tag) ?? []),
        ...(withName && name ? [name] : []),
      ]),
  };
}
