/** Adds decisions to the text of an override file, and leaves the rest as it was typed. */
import MagicString from 'magic-string';
import { isDeepStrictEqual } from 'node:util';
import { Document, isAlias, isMap, isNode, isSeq, type Node, visit, YAMLMap, YAMLSeq } from 'yaml';
import { dependOnOrder, questionOf } from '../decisions/ruling.ts';
import { append } from '../support/collections.ts';
import type { YamlFile } from '../support/yaml-file.ts';
import { ENTRY_KEYS, type WrittenEntry } from './schema.ts';

const STYLE = { lineWidth: 0, flowCollectionPadding: false };

const keyOf = ({ fqcn, file, method, testId, guardId, control }: WrittenEntry): string =>
  JSON.stringify([fqcn, file, method, testId, guardId, control]);

/** An entry gives way only to one that decides all that it did, and answers for it as fully. */
function supersedes(later: WrittenEntry, earlier: WrittenEntry): boolean {
  // Categories describe a verdict, and go with it.
  const isReversal =
    later.securityRelevant !== undefined &&
    later.securityRelevant === !earlier.securityRelevant &&
    earlier.securityRelevant !== undefined;
  const keys = [
    'securityRelevant',
    'displayName',
    'reason',
    'checks',
    'notApplicable',
    'expires',
    'testHash',
    'by',
    'ticket',
    'justification',
    ...(isReversal ? [] : ['tags' as const]),
  ] as const;
  const holdsAll = (key: 'accept' | 'controls' | 'notControls'): boolean =>
    (earlier[key] ?? []).every((item) => later[key]?.includes(item));
  // The reason for a link or an acceptance is none for the verdict.
  const keepsReason = earlier.justification === undefined || isReversal || questionOf(later) === questionOf(earlier);
  return (
    keepsReason &&
    keys.every((key) => earlier[key] === undefined || later[key] !== undefined) &&
    holdsAll('accept') &&
    holdsAll('controls') &&
    holdsAll('notControls')
  );
}

const isSame = (imported: WrittenEntry, present: WrittenEntry): boolean =>
  ENTRY_KEYS.every((key) => (key === 'note' && !imported.note) || isDeepStrictEqual(imported[key], present[key]));

/** What is left once later entries have replaced those that they supersede. */
function settled(entries: readonly WrittenEntry[]): Map<string, WrittenEntry[]> {
  const byTarget = new Map<string, WrittenEntry[]>();
  for (const entry of entries) {
    const others = byTarget.get(keyOf(entry))?.filter((earlier) => !supersedes(entry, earlier)) ?? [];
    byTarget.set(keyOf(entry), [...others, entry]);
  }
  return byTarget;
}

/** Changing an entry that shares values with others would change those too. */
function standsAlone(item: unknown): item is YAMLMap {
  let isShared = false;
  if (!isMap(item)) return false;
  visit(item, (_, node) => {
    if (isAlias(node) || (isNode(node) && node.anchor)) isShared = true;
  });
  return !(isShared as boolean);
}

function fill(item: YAMLMap, entry: WrittenEntry, present: WrittenEntry = {}): YAMLMap {
  const document = new Document();
  for (const key of ENTRY_KEYS) {
    const value = entry[key];
    if (value === undefined && key !== 'note') item.delete(key);
    if (value === undefined || isDeepStrictEqual(value, present[key])) continue;
    const before = item.get(key, true);
    const node = document.createNode(value, { flow: true });
    node.comment = before?.comment;
    item.set(key, node);
  }
  return item;
}

export interface Recorded {
  text: string;
  added: number;
  replaced: number;
}

export function record(
  existing: { file: Pick<YamlFile, 'text' | 'document'>; entries: WrittenEntry[] } | undefined,
  imported: readonly WrittenEntry[],
): Recorded {
  const { file: { text, document } = { text: '', document: new Document({}) }, entries = [] } = existing ?? {};
  const written = document.get('overrides', true);
  const list = isSeq(written) ? written : new YAMLSeq();
  const places = new Map<string, number[]>();
  entries.forEach((entry, at) => {
    append(places, keyOf(entry), at);
  });

  const added: YAMLMap[] = [];
  const replaced: YAMLMap[] = [];
  const appended = new Map<string, WrittenEntry[]>();
  for (const [key, decisions] of settled(imported))
    for (const entry of decisions) {
      const own = places.get(key) ?? [];
      // An equal entry counts unless a later one overrules it.
      const matters = (other: WrittenEntry = {}): boolean =>
        isSame(entry, other) || (dependOnOrder(entry, other) && !decisions.some((each) => isSame(each, other)));
      const at = own.findLast((each) => matters(entries[each])) ?? own.at(-1) ?? -1;
      const present = entries[at];
      const item = list.items[at];
      if (present && isSame(entry, present)) continue;
      const isFree =
        present && standsAlone(item) && !replaced.includes(item) && !decisions.some((each) => isSame(each, present));
      // In an earlier place it would be overruled by what this import has added.
      const isLast = !appended.get(key)?.some((other) => dependOnOrder(entry, other));
      if (isFree && isLast && supersedes(entry, present)) replaced.push(fill(item, entry, present));
      else {
        added.push(fill(new YAMLMap(), entry));
        append(appended, key, entry);
      }
    }

  const counts = { added: added.length, replaced: replaced.length };
  if (added.length + replaced.length === 0) return { text, ...counts };
  const last = list.items.at(-1);
  // A list that was written in several parts may end in brackets, where no line can be added.
  const isInLines = (item: Node): boolean =>
    /(?:^|\n) *-\s+(?:[&!]\S+\s+)?$/.test(text.slice(0, item.range?.[0]).slice(-200).replace(/#.*/g, ''));
  if (!list.flow && isNode(last) && [last, ...replaced].every(isInLines))
    return { text: spliced(text, replaced, added, last), ...counts };
  // The file was read as text alone, and the new entries hold switches.
  document.setSchema('1.2', { schema: 'core' });
  list.flow = false;
  if (isMap(document.contents)) document.contents.flow = false;
  list.items.push(...added);
  if (!isMap(document.contents)) document.contents = new YAMLMap(document.schema);
  if (list !== written && isNode(written)) list.commentBefore = written.commentBefore ?? written.comment;
  document.set('overrides', list);
  return { text: document.toString(STYLE), ...counts };
}

function spliced(text: string, replaced: YAMLMap[], added: YAMLMap[], last: Node): string {
  const edited = new MagicString(text);
  const lineStart = (offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;
  const textOf = (item: YAMLMap, column: number): string => {
    const bare = Object.assign(item.clone(), { commentBefore: undefined, comment: undefined, spaceBefore: false });
    return new Document(bare)
      .toString(STYLE)
      .trimEnd()
      .replace(/\n(?=.)/g, `\n${' '.repeat(column)}`);
  };
  const spanOf = ({ range }: Node): [number, number] => {
    const [start = 0, end = 0] = range ?? [];
    return [start, start + text.slice(start, end).trimEnd().length];
  };
  for (const item of replaced) {
    const [start, end] = spanOf(item);
    edited.update(start, end, textOf(item, start - lineStart(start)));
  }
  const [start, end] = spanOf(last);
  const indent = [...text.slice(0, start).matchAll(/^( *)-\s/gm)].at(-1)?.[1] ?? '';
  const lineEnd = `${text}\n`.indexOf('\n', end);
  for (const item of added) edited.appendLeft(lineEnd, `\n${indent}- ${textOf(item, indent.length + 2)}`);
  return edited.toString();
}
