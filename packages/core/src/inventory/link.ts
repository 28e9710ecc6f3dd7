/** Settles what spans the files of one platform, or takes that from the cache. */
import { type Called, callLinker } from '../checks/across-files.ts';
import { LANGUAGES, type LinkContext, type Linker, type Platform, platformOf } from '../languages/index.ts';
import type { Diagnostic } from '../model/atlas.ts';
import type { Declared, FileFacts } from '../model/facts.ts';
import { memoize, once, unique } from '../support/collections.ts';
import { enterStage } from '../support/stages.ts';
import { compareText } from '../support/text.ts';
import { Derived, TracedFiles } from './derived.ts';
import { load, type Loader } from './facts-loader.ts';
import type { Selection } from './selection.ts';

/** Null for a declaration that is no test. */
export type LinkedTest = [declared: number, ...calls: Called[]] | null;

/** It is plain data, for the cache. */
interface Links {
  /** The files that were parsed because others refer to them. */
  wanted: string[];
  /** Listing the rest of the project takes time, and is left undone where nothing depends on it. */
  asksForUnread: boolean;
  problems: Diagnostic[];
  /** Most tests are declared alike, and share one of these. */
  declared: Declared[];
  /** For each file in order, one for each of its candidates. None for a file that can give no rows. */
  tests: LinkedTest[][];
}

export interface Linked extends Omit<Links, 'wanted' | 'asksForUnread'> {
  files: FileFacts[];
  linker: () => Linker;
}

/** The order in which threads finished must change nothing. */
export const inOrder = (files: Iterable<FileFacts>): FileFacts[] =>
  [...files].sort((a, b) => compareText(a.file, b.file));

/** `unread` are the project's source files that the scan has not read. */
export async function link(
  loader: Loader<FileFacts>,
  platform: Platform,
  first: readonly FileFacts[],
  selection: Selection,
  unread: () => readonly string[],
): Promise<Linked> {
  const { root, cache, settings } = loader;
  const { paths, isRunnerList, takesInherited } = selection;
  const project = new TracedFiles(root);
  let hasAskedForUnread = false;
  const context: Omit<LinkContext, 'files'> = {
    markers: settings.testMarkers,
    project,
    paths,
    unread() {
      hasAskedForUnread = true;
      return unread();
    },
  };
  const mayGiveRows = (file: string): boolean =>
    selection.sourceRootOf(file) !== undefined || (!!takesInherited && !selection.isExcluded(file));
  const loadWanted = async (named: readonly string[]): Promise<FileFacts[]> => {
    const loaded = await load(loader, named, true);
    enterStage('linking');
    return inOrder(loaded).map((facts) => platform.asWanted(facts));
  };
  const stateOf = (files: readonly FileFacts[]): string =>
    files.map(({ file, linkHash = '' }) => `${file} ${linkHash} ${String(mayGiveRows(file))}`).join('\n');
  const inputsOf = (files: readonly FileFacts[], asksForUnread: boolean): unknown => [
    stateOf(first),
    stateOf(files),
    asksForUnread && unread(),
  ];
  const language = Object.entries(LANGUAGES).find(([, each]) => each.platform === platform)?.[0];
  const derived = new Derived<Links>(cache, root, [language, paths, isRunnerList, takesInherited]);

  enterStage('linking');
  let files: FileFacts[] = [];
  const known = await derived.find(async ({ wanted, asksForUnread }) => {
    files = inOrder(new Map([...first, ...(await loadWanted(wanted))].map((facts) => [facts.file, facts])).values());
    return inputsOf(files, asksForUnread);
  });
  if (known) return { ...known, files, linker: once(() => platform.link({ ...context, files })) };

  const { wanted, linker, ...whole } = await withWanted(platform, { ...context, files: first }, loadWanted);
  const links = { problems: linker.problems?.() ?? [], ...linkTests(linker, whole.files, mayGiveRows) };
  derived.keep(inputsOf(whole.files, hasAskedForUnread), project, {
    ...links,
    wanted,
    asksForUnread: hasAskedForUnread,
  });
  return { ...links, files: whole.files, linker: () => linker };
}

/** Loads the files that the loaded ones refer to, until they refer to no more. */
async function withWanted(
  platform: Platform,
  context: LinkContext,
  loadWanted: (files: readonly string[]) => Promise<FileFacts[]>,
): Promise<{ files: FileFacts[]; wanted: string[]; linker: Linker }> {
  const byPath = new Map(context.files.map((facts) => [facts.file, facts]));
  const asked = new Set<string>();
  let added: FileFacts[] | undefined;
  for (;;) {
    const files = inOrder(byPath.values());
    const linker = platform.link({ ...context, files });
    const wantedBy = (some: readonly FileFacts[]): string[] =>
      unique(linker.wanted(some)).filter((file) => !asked.has(file) && platformOf(file) === platform);
    // New files lead to most of the further ones, and are much less to look through.
    let named = added ? wantedBy(added) : [];
    if (named.length === 0) named = wantedBy(files);
    if (named.length === 0) return { files, wanted: [...asked], linker };
    for (const file of named) asked.add(file);
    added = await loadWanted(named);
    for (const facts of added) byPath.set(facts.file, facts);
  }
}

function linkTests(
  linker: Linker,
  files: readonly FileFacts[],
  mayGiveRows: (file: string) => boolean,
): Pick<Links, 'declared' | 'tests'> {
  const callsOf = callLinker(linker.findHelpers);
  const declared: Declared[] = [];
  const indexOf = memoize((json: string) => declared.push(JSON.parse(json) as Declared) - 1);
  const tests = files.map((file) =>
    (mayGiveRows(file.file) ? file.tests : []).map((test): LinkedTest => {
      const found = linker.declare(file, test);
      return found ? [indexOf(JSON.stringify(found)), ...callsOf(file, test)] : null;
    }),
  );
  return { declared, tests };
}
