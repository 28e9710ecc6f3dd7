/** Works out one file's new bytes, and proves that its tests are as they were. */
import { analyseFile } from '../inventory/analyse-file.ts';
import { type AnalysisSettings, frontEndOf, markersFor } from '../inventory/parse-file.ts';
import type { TagContext } from '../languages/index.ts';
import type { Edit } from '../model/edit.ts';
import type { FileFacts, TestFacts } from '../model/facts.ts';
import type { Language } from '../model/languages.ts';
import type { Candidate, TestUnit } from '../model/test-unit.ts';
import { groupBy } from '../support/collections.ts';
import { applyEdits } from '../support/edits.ts';
import { UsageError } from '../support/errors.ts';
import { respell } from '../support/respell.ts';
import { decode } from '../support/text.ts';
import { tagKey } from '../vocabulary/tags.ts';
import type { Change } from './change.ts';

export interface Patch {
  file: string;
  before: string;
  after: string;
  bytes: Buffer;
  /** The number of tags and names that it adds or removes. */
  count: number;
  /** Each hash that a test or class no longer answers to, with its new one. */
  renewals: [before: string, after: string][];
  /** The changes of which nothing could be made. */
  refused: Set<Change>;
}

export interface PatchRequest extends Pick<TagContext, 'file' | 'project' | 'files' | 'advise'> {
  language: Language;
  saved: Buffer;
  changes: readonly Change[];
  settings: AnalysisSettings;
  /** Says why a test is left as it is, in whole or in part. */
  skip: (change: Change, cause: string) => void;
}

/** All that must not change with a test's tags. */
function essence({ id, bodyHash, checks, calls, declaration }: TestFacts, isTarget: boolean): string {
  const tags = declaration.kind === 'call' && [declaration.skip, isTarget || declaration.tags];
  return JSON.stringify([id, bodyHash, checks, calls, tags], (key, value: unknown) =>
    key === 'line' ? undefined : value,
  );
}

/** An import whose last use has gone would fail a style check. */
function withoutIdleImports(before: string, after: string, imports: RegExp | undefined): string {
  if (!imports) return after;
  return after.replace(imports, (line) => {
    const name = new RegExp(String.raw`\b${/\w+(?=\W*$)/.exec(line)?.[0] ?? ''}\b`);
    const isUsedIn = (text: string): boolean => name.test(text.replace(line, ''));
    return isUsedIn(before) && !isUsedIn(after) ? '' : line;
  });
}

/** Throws a `UsageError`, whose message is a clause, if the whole file must be left. */
export async function patchFile(request: PatchRequest): Promise<Patch | undefined> {
  const { file, language, saved, changes, settings, skip } = request;
  const { readTests, tags: idiom } = await frontEndOf(language);
  const factsOf = (bytes: Buffer): Promise<FileFacts> =>
    analyseFile({ file, language, isWanted: true }, bytes, settings, undefined);
  const was = await factsOf(saved);
  const keyOf = ({ id, testHash }: Pick<TestFacts, 'id' | 'testHash'>): string => `${id} ${testHash}`;
  const places = groupBy(was.tests.entries(), ([, test]) => keyOf(test));
  const indexes = new Map(changes.map((change) => [change, places.get(keyOf(change.test))?.[0]?.[0] ?? -1]));
  if (was.problem) throw new UsageError('its file does not parse');
  if ([...indexes.values()].includes(-1)) throw new UsageError('its file changed during the scan');

  // Erasing and adding may touch one list, so each has a pass of its own.
  const pass = (text: string, edit: (change: Change, candidate: Candidate, unit: TestUnit) => Edit[]): string => {
    const unit = readTests({ file, text }, markersFor(language, settings));
    const edits = [...indexes].flatMap(([change, at]) => {
      const candidate = unit.candidates[at];
      return candidate ? edit(change, candidate, unit) : [];
    });
    return applyEdits(text, edits);
  };
  const before = decode(saved);
  const additions = (
    text: string,
    { add, displayName }: Change,
    candidate: Candidate,
    unit: TestUnit,
  ): Edit[] | string => idiom.add({ ...request, text, unit }, candidate, add, displayName);
  let count = 0;
  const refused = new Set<Change>();

  const erased = pass(before, (change, candidate, unit) => {
    const cause = additions(before, change, candidate, unit);
    if (typeof cause === 'string') {
      skip(change, cause);
      refused.add(change);
      return [];
    }
    const { tags, hasName, erase } = idiom.written(before, candidate);
    const keys = change.remove.map(tagKey);
    const gone = tags.filter(({ name }) => keys.includes(tagKey(name)));
    if (gone.length < keys.length)
      skip(change, "a tag to remove is inherited, computed, part of its title or a plugin's setting");
    const takesName = additions(before, { ...change, add: [] }, candidate, unit).length > 0;
    count += gone.length + change.add.length + Number(takesName);
    return erase(gone, !!hasName && takesName);
  });
  const tagged = pass(erased, (change, candidate, unit) => {
    const edits = refused.has(change) ? [] : additions(erased, change, candidate, unit);
    return typeof edits === 'string' ? [] : edits;
  });
  const after = withoutIdleImports(before, tagged, idiom.imports);
  if (after === before) return undefined;

  const bytes = respell(saved, after);
  const now = await factsOf(bytes);
  const targets = new Set(indexes.values());
  const essences = ({ tests }: FileFacts): string => tests.map((test, at) => essence(test, targets.has(at))).join();
  if (now.problem ?? essences(now) !== essences(was))
    throw new UsageError('the edit would change more than tags in its file');

  const hashesOf = ({ tests, containers }: FileFacts): string[][] => [
    ...tests.map(({ testHash, earlierHashes = [] }) => [testHash, ...earlierHashes]),
    ...containers.map(({ hash }) => [hash]),
  ];
  const today = hashesOf(now);
  const renewals = hashesOf(was).flatMap((hashes, at) =>
    hashes.filter((hash) => !today[at]?.includes(hash)).map((hash): [string, string] => [hash, today[at]?.[0] ?? hash]),
  );
  return { file, before, after, bytes, count, renewals, refused };
}
