/** How JS runners spell a test's file and titles in JUnit XML. Each has its own way, and templates add more. */
import { posix } from 'node:path';
import type { NamedReference } from '../../../model/reference.ts';
import { best, groupBy } from '../../../support/collections.ts';
import { ancestors, isWithin } from '../../../support/paths.ts';
import { isTestFile, SCRIPT } from '../paths.ts';

/** Titles are joined by a space or by one of these, so all are compared as one space. */
export const withPlainSeparators = (text: string): string => text.replace(/\s*(?:[>›»]\s*)+|\s+/g, ' ');
const plain = (...titles: string[]): string => withPlainSeparators(titles.join(' ')).trim();

export interface ReportedPath {
  /** The test file as it was written, if any part names one. */
  file?: string;
  /** What the whole path of titles may be, likeliest first. */
  paths: string[];
  /** Its last titles, perhaps with others before them. */
  ending: string;
  /** A template may have left the suites out. */
  mayBeLastTitle: boolean;
  /** It stands for a whole file or for a hook, and for no test. */
  about?: 'file' | 'hook';
  /** It names a class of another platform. */
  isForeign: boolean;
}

const isFile = (text: string): boolean => SCRIPT.test(text) && !/\s[>›]\s/.test(text);

/** Mocha reports a failed hook as a test of its suite. */
const MOCHA_HOOK = /(?:^| )"(?:before|after) (?:all|each)" hook[^]*/;

/** `joinsTitles` says that the report's names are seen to hold whole paths. */
export function reportedPath({ className, name, suites, file }: NamedReference, joinsTitles: boolean): ReportedPath {
  const named =
    [file ?? '', className, ...suites.toReversed()].find(isFile) ??
    (/^\S+$|^\//.test(name) && isTestFile(name) ? name : undefined);
  // Playwright can put the project first, and Vitest and jest-junit the file.
  const bare = name.replace(/^\[(?:[^[\]]|\[[^\]]*\])*\] /, '');
  const names = [...new Set([name, bare, named && bare.startsWith(named) ? bare.slice(named.length) : bare])];
  const group = plain(className);
  const title = plain(name);

  const nested = plain(...suites.filter((suite) => !isFile(suite)), name);
  let paths: string[];
  // node:test calls every class `test`, nests its suites, and may escape quotes twice.
  if (className === 'test') paths = [nested, nested.replaceAll('&quot;', '"')];
  else if (MOCHA_HOOK.test(name)) paths = [MOCHA_HOOK.test(className) ? plain(name.replace(MOCHA_HOOK, '')) : group];
  else if (isFile(className) || group === title) paths = names.map((each) => plain(each));
  else if (group === '') paths = [...names.map((each) => plain(each)), plain(...suites, name)];
  else {
    const holds = (whole: string, part: string): string[] => (` ${whole} `.includes(` ${part} `) ? [whole] : []);
    paths = [plain(className, name), ...holds(title, group), ...holds(group, title)];
    // With a file, a class that is only a label does no harm.
    if (named) paths.push(...names.map((each) => plain(each)));
  }
  const isForeign = named
    ? false
    : file !== undefined || (/^[\w$]+(?:\.[\w$]+)+$/.test(className || (suites.at(-1) ?? '')) && group !== title);
  const mayBeLastTitle = !joinsTitles && (isFile(className) || (group === title && className === name.trim()));
  const about = MOCHA_HOOK.test(name) ? 'hook' : isFile(name) && named?.endsWith(name) ? 'file' : undefined;
  return {
    file: named?.replaceAll('\\', '/'),
    paths,
    ending: plain(names.at(-1) ?? name),
    isForeign,
    about,
    mayBeLastTitle,
  };
}

/** Finds the project files that a path may mean. It may be absolute on another machine, or relative to any folder. */
export function fileFinder(files: readonly string[]): (written: string, resultsFile: string) => string[] {
  const byName = groupBy(files, (file) => posix.basename(file));
  return (written, resultsFile) => {
    const path = posix.normalize(written.replace(/^file:\/\//, '')).replace(/^(?:\.\.\/)+/, '');
    const alike = byName.get(posix.basename(path)) ?? [];
    if (/^(?:\/|\w:)/.test(path)) return best(alike, (file) => (path.endsWith(`/${file}`) ? file.length : 0));
    const endings = alike.filter((file) => `/${file}`.endsWith(`/${path}`));
    if (endings.length === 0) return best(alike, (file) => (path.endsWith(`/${file}`) ? file.length : 0));
    // Results that were collected in one place may keep their package's name.
    const words = resultsFile.split(/[/._-]/);
    const hinted = endings.filter((file) => {
      const name = file.slice(0, -path.length).split('/').at(-2);
      return (
        name !== undefined &&
        !/^(?:src|tests?|e2e)$/.test(name) &&
        (words.includes(name) || resultsFile.includes(`${name}/`))
      );
    });
    if (endings.length > 1 && hinted.length === 1) return hinted;
    // The runner's root is most likely the nearest folder above its results that has such a file.
    for (const folder of ancestors(posix.dirname(resultsFile))) {
      const inside = endings.filter((file) => isWithin(folder, file));
      const exact = inside.filter((file) => file === posix.join(folder, path));
      if (inside.length > 0) return exact.length > 0 && path.includes('/') ? exact : inside;
    }
    return endings;
  };
}
