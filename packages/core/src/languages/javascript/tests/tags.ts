/**
 * Playwright's `tag` option, Vitest's `tags` where its configuration allows them, and else a `@group`
 * comment. A title is never changed, as it is the test's identity.
 */
import type { Edit } from '../../../model/edit.ts';
import type { Candidate } from '../../../model/test-unit.ts';
import type { Expression, Group } from '../../../syntax/expression.ts';
import type { TagContext, TagIdiom, Written } from '../../language.ts';
import {
  cutItems,
  deletion,
  extendList,
  insertion,
  itemsOf,
  joinWritten,
  lineStart,
  listedTags,
  NOTHING_WRITTEN,
  propertyOf,
  quoted,
} from '../../shared/tests/edits.ts';

const argumentsOf = ({ call }: Candidate): Expression[] => (call?.kind === 'call' ? call.args : []);
const optionsOf = (text: string, candidate: Candidate): Group | undefined =>
  argumentsOf(candidate).find((each): each is Group => each.kind === 'group' && text[each.start] === '{');

/** Where the lines above a test start that match. */
function startOfLinesAbove(text: string, { start }: Candidate, line: RegExp): number {
  let at = lineStart(text, start);
  while (at > 0 && line.test(text.slice(lineStart(text, at - 1), at))) at = lineStart(text, at - 1);
  return at;
}

function inOptions(text: string, candidate: Candidate): Written {
  const options = optionsOf(text, candidate);
  const tags = options && propertyOf(options.items, 'tag', 'tags');
  if (!tags) return NOTHING_WRITTEN;
  return listedTags(text, itemsOf(text, tags.value) ?? [tags.value], () =>
    options.items.length > 1 ? cutItems(options.items, [tags]) : cutItems(argumentsOf(candidate), [options]),
  );
}

function inComments(text: string, candidate: Candidate): Written {
  const from = startOfLinesAbove(text, candidate, /^\s*(?:\/[/*]|\*)/);
  const lines = text.slice(from, lineStart(text, candidate.start)).matchAll(/.*@group.*\n/g);
  return joinWritten(
    ...Array.from(lines, ({ 0: line, index }): Written => {
      const start = from + index;
      const tags = Array.from(line.matchAll(/ ?@group[ \t]+([^\s*]+)/g), ({ 0: whole, 1: name = '', index: at }) => ({
        name,
        start: start + at,
        end: start + at + whole.length,
      }));
      const holdsNoMore = /^\s*(?:\/\/|\*|\/\*+\s*\*\/)\s*$/.test(line.replace(/@group[ \t]+[^\s*]+/g, ''));
      return {
        tags,
        erase: (gone) =>
          holdsNoMore && tags.every((tag) => gone.includes(tag))
            ? [deletion(start, start + line.length)]
            : tags.filter((tag) => gone.includes(tag)).map((tag) => deletion(tag.start, tag.end)),
      };
    }),
  );
}

/** The option that this test's runner takes these tags in, if it has one. */
function optionFor(
  { file, text, project }: TagContext,
  candidate: Candidate,
  tags: readonly string[],
): 'tag' | 'tags' | undefined {
  const above = (name: RegExp): string =>
    project
      .above(file, name)
      .map((each) => project.read(each))
      .join('\n');
  const head = text.slice(candidate.start, candidate.body.body[0]?.start ?? candidate.end);
  if (!/^(?:test|it)(?:\.(?:skip|only|fixme|fails?|concurrent))?\(/.test(head)) return undefined;
  if (
    /['"]@playwright\/test['"]/.test(text) ||
    (/\(\{[^}]*\b(?:page|browser)\b[^]*=>/.test(head) && !text.includes('vitest') && above(/^playwright\.config\./))
  )
    return /"@playwright\/test": *"~?1\.(?:[0-3]?\d|4[01])\./.test(above(/^package\.json$/)) ? undefined : 'tag';
  // Vitest fails a test whose tag its configuration does not declare.
  const settings = above(/^vite(?:st)?\.config\./);
  const isDeclared = (tag: string): boolean =>
    [`'${tag}'`, `"${tag}"`].some((name) => settings.includes(`name: ${name}`));
  return /\bstrictTags: *false/.test(settings) || (/\btags:/.test(settings) && tags.every(isDeclared))
    ? 'tags'
    : undefined;
}

function addOption(
  text: string,
  candidate: Candidate,
  key: 'tag' | 'tags',
  tags: readonly string[],
): Edit[] | undefined {
  const args = argumentsOf(candidate);
  const options = optionsOf(text, candidate);
  const [title] = args;
  if (!title || args.at(-1)?.kind !== 'lambda' || args.length !== (options ? 3 : 2)) return undefined;
  const inStyle = (tag: string): string =>
    text[title.start] === "'" && /^[\w@:.-]+$/.test(tag) ? `'${tag}'` : quoted(tag);
  const added = tags.map((tag) => inStyle(key === 'tag' ? `@${tag}` : tag));
  const property = `${key}: [${added.join(', ')}]`;
  const last = options?.items.at(-1);
  if (!options) return [insertion(title.end, `, { ${property} }`)];
  const present = propertyOf(options.items, key)?.value;
  if (present)
    return present.kind === 'literal' || itemsOf(text, present) ? extendList(text, present, added) : undefined;
  // A spread may hold tags, which a later property would replace.
  return last && options.items.every(({ kind }) => kind === 'property')
    ? [insertion(last.end, `, ${property}`)]
    : undefined;
}

export const scriptTags: TagIdiom = {
  written: (text, candidate) => joinWritten(inComments(text, candidate), inOptions(text, candidate)),

  add(context, candidate, tags) {
    const { text } = context;
    if (tags.length === 0) return [];
    if (tags.some((tag) => /[\s*]/.test(tag))) return 'a tag may hold no space and no *';
    const key = optionFor(context, candidate, tags);
    const asOption = key && addOption(text, candidate, key, tags);
    if (asOption) return asOption;
    const indent = /^([ \t]*);?(?:(?:await|void) )?$/.exec(
      text.slice(lineStart(text, candidate.start), candidate.start),
    )?.[1];
    if (indent === undefined) return 'it does not start its line, so no comment can stand above it';
    // A directive speaks of the very next line.
    const at = startOfLinesAbove(text, candidate, /^\s*\/[/*]\s*(?:eslint-|oxlint-|@ts-|prettier-|biome-|\w+ ignore)/);
    return [insertion(at, `${indent}// ${tags.map((tag) => `@group ${tag}`).join(' ')}\n`)];
  },
};
