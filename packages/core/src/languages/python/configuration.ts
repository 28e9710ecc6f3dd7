/** The names by which pytest finds tests, which a project may change. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { memoize } from '../../support/collections.ts';
import type { ProjectFiles } from '../../support/project-files.ts';

export interface TestNames {
  isFile(file: string): boolean;
  isClass(name: string): boolean;
  isFunction(name: string): boolean;
}

const CONFIGURATION = /^(?:\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$/;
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
  return picomatch(patterns.map((pattern) => (/[*?[]/.test(pattern) ? pattern : `${pattern}*`)));
}

export function testNames(project: ProjectFiles): (file: string) => TestNames {
  const sectionOf = memoize((file: string) => SECTION.exec(`${project.read(file)}\n`)?.[1]);
  const namesIn = memoize((section: string): TestNames => {
    const files = listed(section, 'python_files') ?? ['test_*.py', '*_test.py'];
    return {
      isFile: picomatch(
        files.map((pattern) => `**/${pattern}`),
        { dot: true },
      ),
      isClass: nameTest(listed(section, 'python_classes') ?? ['Test']),
      isFunction: nameTest(listed(section, 'python_functions') ?? ['test']),
    };
  });
  const inFolder = memoize((folder: string) =>
    namesIn(
      project
        .above(`${folder}/_`, CONFIGURATION)
        .map(sectionOf)
        .find((section) => section !== undefined) ?? '',
    ),
  );
  return (file) => inFolder(posix.dirname(file));
}
