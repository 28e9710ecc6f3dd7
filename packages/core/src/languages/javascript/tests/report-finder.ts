/** Which test a result in a JS runner's JUnit XML means. Such a file has no lines, and may not name the test file. */
import type { Title } from '../../../model/facts.ts';
import { type Finder, type NamedReference, NO_TEST, type Resolution } from '../../../model/reference.ts';
import { append, groupBy, memoize, narrow, once, unique } from '../../../support/collections.ts';
import type { LinkContext } from '../../language.ts';
import { flatten, isTelling, TitleIndex } from '../../shared/tests/title-patterns.ts';
import { SCRIPT } from '../paths.ts';
import { fileFinder, type ReportedPath, reportedPath, withPlainSeparators } from './reported-path.ts';
import { rowsOf, type Script, type Scripts } from './scripts.ts';
import { unreadTest } from './unread-titles.ts';

/** A pattern with fewer fixed characters would match any result, so it needs its file to be named. */
const TELLING = 4;

/** The references that spell one name. */
interface Group {
  members: NamedReference[];
  candidates: Script[];
  /** Tests that it means only if the report leaves some of their titles out. */
  remote: Script[];
  /** It may as well be a test in a file that the scan leaves out. */
  mayBeUnread: boolean;
  /** A title that is all computed, and says nothing, matches it too. */
  isContested?: boolean;
  /** It names the suite around the candidates. */
  /** No JavaScript runner writes such a name. */
  isForeign?: true;
  isSuite?: boolean;
}

function plainTitle(titles: readonly Title[]): Title {
  const { text, pieces } = flatten(titles, ' ');
  const parts = pieces?.map(withPlainSeparators);
  return {
    text: withPlainSeparators(text),
    pieces: parts?.map((part, at) => (at === 0 ? part.trimStart() : at === parts.length - 1 ? part.trimEnd() : part)),
  };
}

/** Any suites may stand before one that a function or another file declares. */
const openTitle = ({ text, pieces }: Title): Title => ({
  text,
  pieces: ['', ` ${pieces?.[0] ?? text}`, ...(pieces?.slice(1) ?? [])],
});

function indexesOf(
  scripts: readonly Script[],
  isShared: (script: Script) => boolean,
): Record<'paths' | 'endings', TitleIndex<Script>> {
  const pathOf = memoize(({ call }: Script) => plainTitle(call.titles));
  return {
    paths: new TitleIndex(scripts, (script) =>
      script.call.detached === true || isShared(script) ? [pathOf(script), openTitle(pathOf(script))] : pathOf(script),
    ),
    endings: new TitleIndex(scripts, ({ call }) => plainTitle(call.titles.slice(-1))),
  };
}

export function reportFinder(scripts: Scripts, context: LinkContext): Finder['named'] {
  const { byPath } = scripts.graph;
  const findFiles = once(() => fileFinder([...byPath.keys(), ...context.unread().filter((file) => SCRIPT.test(file))]));
  const inFile = memoize((file: string) =>
    indexesOf([...scripts.declaredIn(file), ...scripts.sharedWith(file)], (script) => script.file !== file),
  );
  const anywhere = once(() => indexesOf(scripts.all, () => false));
  const isTellingScript = memoize(
    ({ call, isLiteral }: Script) => isLiteral || isTelling(plainTitle(call.titles), TELLING),
  );
  const isUnreadTitle = unreadTest(context);

  const firstMatch = (index: TitleIndex<Script>, { paths }: ReportedPath): Script[] =>
    paths.map((path) => index.find(path)).find((found) => found.length > 0) ?? [];

  const inFiles = (files: string[], reported: ReportedPath, members: NamedReference[]): Group => {
    const read = files.filter((file) => byPath.has(file));
    const mayBeUnread = read.length < files.length;
    if (reported.about === 'file')
      return { members, candidates: [], remote: read.flatMap((file) => scripts.declaredIn(file)), mayBeUnread };
    const whole = unique(read.flatMap((file) => firstMatch(inFile(file).paths, reported)));
    const endings = unique(read.flatMap((file) => inFile(file).endings.find(reported.ending)));
    const isLastOnly = whole.length === 0 || reported.mayBeLastTitle;
    const candidates = isLastOnly
      ? unique([...whole, ...endings.filter(({ call }) => isTelling(call.titles.at(-1) ?? { text: '' }, 1))])
      : whole;
    const remote = candidates.length > 0 ? [] : read.flatMap((file) => scripts.declaredIn(file));
    return { members, candidates, remote, mayBeUnread };
  };

  const bySuite = once(() => {
    const suites = new Map<string, Script[]>();
    for (const script of scripts.all)
      for (let depth = 0; depth < script.call.titles.length; depth++)
        append(suites, plainTitle(script.call.titles.slice(0, depth)).text.trim(), script);
    return suites;
  });

  /** node:test reports a skipped or empty suite as if it were a test. */
  const groupOf = (members: NamedReference[], reported: ReportedPath, files: string[]): Group => {
    const group = reported.about === 'hook' ? undefined : testsOf(members, reported, files);
    if (group && (group.candidates.length > 0 || reported.isForeign)) return group;
    const inSuite =
      bySuite()
        .get(reported.paths[0] ?? '')
        ?.filter(({ file }) => files.length === 0 || files.includes(file)) ?? [];
    return group && inSuite.length === 0
      ? group
      : { members, candidates: inSuite, remote: [], mayBeUnread: false, isSuite: true };
  };

  const testsOf = (members: NamedReference[], reported: ReportedPath, files: string[]): Group => {
    if (files.length > 0) return inFiles(files, reported, members);
    if (reported.isForeign) return { members, candidates: [], remote: [], mayBeUnread: false, isForeign: true };
    const matches = firstMatch(anywhere().paths, reported);
    const telling = matches.filter(isTellingScript);
    // A file that the project does not have is a compiled copy, or another project's.
    const stem = reported.file?.replace(/^.*\/|\.\w+$/g, '');
    const candidates = telling.filter(({ file }) => stem === undefined || `/${file}`.includes(`/${stem}.`));
    const remote =
      candidates.length > 0 ? [] : [...matches, ...anywhere().endings.find(reported.ending).filter(isTellingScript)];
    return {
      members,
      candidates,
      remote,
      isContested: telling.length < matches.length,
      mayBeUnread: candidates.length > 0 && isUnreadTitle(reported.paths[0] ?? ''),
    };
  };

  return ({ source, format, references }) => {
    if (format !== 'junit' || scripts.all.length === 0) return references.map(() => NO_TEST);
    const joinsTitles = references.some(({ name }) => /\s[>›]\s/.test(name));
    const paths = new Map(references.map((reference) => [reference, reportedPath(reference, joinsTitles)]));
    const filesOf = spelledFiles(unique([...paths.values()].flatMap(({ file }) => file ?? [])), (written) =>
      findFiles()(written, source),
    );
    const groups = [...groupBy(references, (reference) => keyOf(paths.get(reference))).values()].flatMap((members) => {
      const reported = members[0] && paths.get(members[0]);
      return reported ? groupOf(members, reported, filesOf.get(reported.file) ?? []) : [];
    });
    const ran = new Set(groups.flatMap(({ candidates, mayBeUnread }) => (mayBeUnread ? [] : soleFile(candidates))));
    const byFile = groupBy(groups, ({ candidates }) => soleFile(candidates)[0]);
    const resolutions = new Map<NamedReference, Resolution>();
    for (const group of groups) {
      // One result that fits a pattern does not show that its file ran.
      const isLone =
        group.isContested &&
        group.candidates.every(({ isLiteral, file }) => !isLiteral && byFile.get(file)?.length === 1);
      const resolution: Resolution = group.isForeign
        ? NO_TEST
        : isLone && group.candidates.length > 0
          ? { kind: 'doubt', suspects: rowsOf(group.candidates), remote: [] }
          : settle(group, ran);
      for (const member of group.members) resolutions.set(member, resolution);
    }
    return references.map((reference) => resolutions.get(reference) ?? NO_TEST);
  };
}

/** Two spellings of one path are one name, however they split it into titles. */
const keyOf = (reported: ReportedPath | undefined): string =>
  JSON.stringify([reported?.file, reported?.paths[0], reported?.about, reported?.isForeign]);

/** A report spells each file in one way, so `login.spec.js` is not the one that it calls `auth/login.spec.js`. */
function spelledFiles(spellings: string[], find: (written: string) => string[]): Map<string | undefined, string[]> {
  const taken = new Set<string>();
  return new Map(
    spellings
      .sort((a, b) => b.length - a.length)
      .map((written) => {
        const files = narrow(find(written), (file) => !taken.has(file));
        if (files.length === 1) taken.add(files[0] ?? '');
        return [written, [...files]];
      }),
  );
}

function soleFile(candidates: readonly Script[]): string[] {
  const file = candidates[0]?.file;
  return file !== undefined && candidates.every((script) => script.file === file) ? [file] : [];
}

/** `ran` are the files that some result of this report is known to come from. */
function settle({ members, candidates, remote, mayBeUnread, isSuite }: Group, ran: Set<string>): Resolution {
  const [only] = candidates;
  if (!only)
    return mayBeUnread && remote.length === 0
      ? { kind: 'outside' }
      : { kind: 'doubt', suspects: [], remote: rowsOf(remote) };
  const tests = rowsOf(candidates);
  if (isSuite)
    return soleFile(candidates).length > 0
      ? { kind: 'container', tests }
      : { kind: 'doubt', suspects: [], remote: tests };
  if (candidates.length === 1 && !mayBeUnread) return { kind: 'test', test: only.row };

  // Those that must be in the report account for one result each.
  const due = candidates.filter(({ isLiteral, runsOnce, file }) => isLiteral && runsOnce && ran.has(file));
  const [first] = due;
  if (first && due.length === members.length)
    return due.length === 1 ? { kind: 'test', test: first.row } : { kind: 'each', tests: rowsOf(due) };
  if (
    !mayBeUnread &&
    due.length < members.length &&
    candidates.length === due.length + 1 &&
    soleFile(candidates).length > 0
  )
    return { kind: 'each', tests };
  return { kind: 'doubt', suspects: tests, remote: [] };
}
