/** Which files pytest collects, and the names by which it finds tests there. A project may change both. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Diagnostic } from '../../../model/atlas.ts';
import { memoize, once } from '../../../support/collections.ts';
import { ancestors, isWithin } from '../../../support/paths.ts';
import { ProjectFiles } from '../../../support/project-files.ts';
import { isTestCode } from '../../../support/test-code.ts';
import { Settings, settingsIn } from './settings.ts';

export interface TestNames {
  /** Whether a file's name is that of a test module. */
  isFile: boolean;
  /** pytest is set not to look where the file lies. */
  isLeftOut: boolean;
  takesImported: boolean;
  /** The project has names of its own for files, classes or functions. */
  isRenamed: boolean;
  isClass(name: string): boolean;
  isFunction(name: string): boolean;
}

export const DEPENDENCIES = /^(?:pyproject\.toml|setup\.(?:py|cfg)|.*requirements.*\.txt)$/;
const USUAL_FILES = ['test_*.py', '*_test.py'];
const USUAL_NO_RECURSION = ['*.egg', '.*', '_darcs', 'build', 'CVS', 'dist', 'node_modules', 'venv', '{arch}'];

type Test = (text: string) => boolean;

/** As Python's `fnmatch`, in which a star also takes slashes. */
const globTest = (patterns: readonly string[]): Test =>
  patterns.length === 0
    ? () => false
    : picomatch([...patterns], { dot: true, bash: true, posix: true, nobrace: true, nonegate: true });

/** A pattern without a slash is for the name alone. */
function pathTest(patterns: readonly string[]): Test {
  const isName = globTest(patterns.filter((pattern) => !pattern.includes('/')));
  const isEnd = globTest(patterns.filter((pattern) => pattern.includes('/')).map((pattern) => `*/${pattern}`));
  return (path) => isName(posix.basename(path)) || isEnd(`root/${path}`);
}

/** A pattern without a wildcard is a prefix. */
const prefixTest = (patterns: readonly string[]): Test =>
  globTest(patterns.map((pattern) => (/[*?[]/.test(pattern) ? pattern : `${pattern}*`)));

/** What one configuration makes of the files below it. */
class Collector {
  private readonly isModule: Test;
  private readonly isAvoided: Test;
  private readonly isIgnored: Test;
  private readonly isTestPath: Test | undefined;
  private readonly usual: Pick<TestNames, 'isClass' | 'isFunction'>;
  private readonly relaxed: Pick<TestNames, 'isClass' | 'isFunction'> | undefined;

  constructor(
    readonly settings: Settings,
    project: ProjectFiles,
  ) {
    const { folder } = settings;
    const inProject = (path: string): string => posix.join(folder, path).replace(/\/$/, '');
    const namesOf = (classes: string, functions: string): Collector['usual'] => ({
      isClass: prefixTest(settings.words('python_classes') ?? [classes]),
      isFunction: prefixTest(settings.words('python_functions') ?? [functions]),
    });
    this.isModule = pathTest(settings.words('python_files') ?? USUAL_FILES);
    this.isAvoided = pathTest(settings.words('norecursedirs') ?? USUAL_NO_RECURSION);
    this.isIgnored = globTest(settings.option('--ignore', '--ignore-glob').map(inProject));
    // pytest looks everywhere if none of them is there.
    const paths = settings
      .words('testpaths')
      ?.map(inProject)
      .filter((path) => /[*?[]/.test(path) || path === '.' || project.exists(path));
    this.isTestPath = paths?.length && !paths.includes(folder) ? picomatch(paths) : undefined;
    this.usual = namesOf('Test', 'test');
    // With this plugin, every public class and function is a test.
    const isRelaxed = project
      .within(folder, DEPENDENCIES)
      .some((file) => /^[^#\n]*\bpytest[-_]relaxed\b/m.test(project.read(file)));
    this.relaxed = isRelaxed ? namesOf('[!_]*', '!(teardown*|setup*)') : undefined;
  }

  /** Whether pytest gets to the file when it is given `start`. Given its own folder, it goes by `testpaths`. */
  reaches(file: string, start: string): boolean {
    const steps = ancestors(file);
    const from = this.isTestPath && isWithin(start, this.settings.folder) ? steps.find(this.isTestPath) : start;
    if (from === undefined) return false;
    return !steps
      .slice(0, steps.indexOf(from))
      .some((path) => this.isIgnored(path) || (path !== file && this.isAvoided(path)));
  }

  namesFor(file: string, isLeftOut: boolean): TestNames {
    // A pattern such as `*` is meant for the folders that pytest is pointed to.
    const isMeant =
      !this.isModule('any/file.py') || (this.isTestPath ? !isLeftOut : isTestCode(file)) || pathTest(USUAL_FILES)(file);
    const relaxed = /^(?:_|test_|conftest\.py)/.test(posix.basename(file)) ? undefined : this.relaxed;
    return {
      ...(relaxed ?? this.usual),
      isFile: this.isModule(file) && isMeant,
      isLeftOut,
      isRenamed: ['python_files', 'python_classes', 'python_functions'].some((key) => this.settings.words(key)),
      takesImported: !relaxed && (this.settings.isOn('collect_imported_tests') ?? true),
    };
  }
}

/** The scanned paths stand for pytest's arguments. */
export class Configuration {
  readonly problems: Diagnostic[] = [];
  private readonly starts: Set<string>;

  constructor(
    private readonly project: ProjectFiles,
    paths: readonly string[],
  ) {
    this.starts = new Set(paths);
  }

  private readonly collectorIn = memoize((folder: string): Collector | undefined => {
    const settings = settingsIn(this.project, folder);
    if (settings?.problem) this.problems.push(settings.problem);
    return settings && new Collector(settings, this.project);
  });

  private readonly unconfigured = once(() => new Collector(new Settings('.'), this.project));

  /** What pytest would take for tests in a file, had the project not changed the names. */
  usualNamesFor(file: string): TestNames {
    return this.unconfigured().namesFor(file, false);
  }

  /** One run has one configuration. Another further down is that of a project of its own, for what the first does not reach. */
  namesFor(file: string): TestNames {
    const steps = ancestors(file);
    const start = steps.find((path) => this.starts.has(path)) ?? '.';
    const at = Math.max(1, steps.indexOf(start));
    const outer = steps.slice(at).map(this.collectorIn).find(Boolean);
    if (outer?.reaches(file, start)) return outer.namesFor(file, false);
    const plain = this.unconfigured();
    const isIgnored = outer ? false : !plain.reaches(file, start);
    const nested = steps
      .slice(1, at)
      .reverse()
      .flatMap((folder) => this.collectorIn(folder) ?? []);
    const own = nested.find((collector) => !isIgnored && collector.reaches(file, collector.settings.folder));
    if (own) return own.namesFor(file, false);
    const governing = outer ?? nested[0];
    return (governing ?? plain).namesFor(file, governing !== undefined || isIgnored);
  }
}
