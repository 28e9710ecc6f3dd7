/** The names by which pytest finds tests, which a project may change. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { memoize } from '../../support/collections.ts';
import type { ProjectFiles } from '../../support/project-files.ts';
import { isTestCode } from './paths.ts';

export interface TestNames {
  isFile(file: string): boolean;
  isClass(name: string): boolean;
  isFunction(name: string): boolean;
}

export const CONFIGURATION = /^(?:\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$/;
export const DEPENDENCIES = /^(?:pyproject\.toml|setup\.(?:py|cfg)|.*requirements.*\.txt)$/;
const USUAL_FILES = ['test_*.py', '*_test.py'];
const SECTION = /^\[(?:tool[.:])?pytest\b.*\n((?:(?!\[\w).*\n)*)/m;

/** INI and TOML both write such a list as words, in brackets or on indented lines. */
function listed(section: string, key: string): string[] | undefined {
  const value = new RegExp(String.raw`^${key}\s*[=:][ \t]*(\[\s*["'][^]*?["'],?\s*\]|.*(?:\n[ \t]+\S.*)*)`, 'm');
  return (
    value
      .exec(section.replace(/(?:^|\s)[#;].*/gm, ''))?.[1]
      ?.replace(/^\[|\]$/g, '')
      .match(/[^\s"',]+/g) ?? undefined
  );
}

/** A pattern without a wildcard is a prefix. */
function nameTest(patterns: string[]): (name: string) => boolean {
  return picomatch(
    patterns.map((pattern) => (/[*?[]/.test(pattern) ? pattern : `${pattern}*`)),
    { posix: true },
  );
}

export function testNames(project: ProjectFiles): (file: string) => TestNames {
  const sectionOf = memoize((file: string) => SECTION.exec(`${project.read(file)}\n`)?.[1]);
  const namesIn = memoize((configuration: string): ((file: string) => TestNames) => {
    const section = configuration ? (sectionOf(configuration) ?? '') : '';
    const isNamed = (patterns: string[]): ((file: string) => boolean) =>
      picomatch(
        patterns.map((pattern) => `**/${pattern}`),
        { dot: true },
      );
    const [isUsual, isConfigured] = [isNamed(USUAL_FILES), isNamed(listed(section, 'python_files') ?? USUAL_FILES)];
    const paths = listed(section, 'testpaths')?.map((path) => posix.join(posix.dirname(configuration), path, '**'));
    // A pattern such as `*` is meant for the folders that pytest is pointed to.
    const takesAnyFile = isConfigured('any/file.py');
    const isInPaths = paths ? picomatch(paths, { dot: true }) : isTestCode;
    // With this plugin, every public class and function is a test.
    const isRelaxed = project
      .above(configuration, DEPENDENCIES)
      .some((file) => configuration && /^[^#\n]*\bpytest[-_]relaxed\b/m.test(project.read(file)));
    const namesOf = (classes: string, functions: string): TestNames => ({
      isFile: (file) => isConfigured(file) && (!takesAnyFile || isUsual(file) || isInPaths(file)),
      isClass: nameTest(listed(section, 'python_classes') ?? [classes]),
      isFunction: nameTest(listed(section, 'python_functions') ?? [functions]),
    });
    const [usual, relaxed] = [namesOf('Test', 'test'), namesOf('[!_]*', '!(teardown*|setup*)')];
    return (file) => (isRelaxed && !/^(?:_|test_|conftest\.py)/.test(posix.basename(file)) ? relaxed : usual);
  });
  const inFolder = memoize((folder: string) =>
    namesIn(project.above(`${folder}/_`, CONFIGURATION).find((file) => sectionOf(file) !== undefined) ?? ''),
  );
  return (file) => inFolder(posix.dirname(file))(file);
}
