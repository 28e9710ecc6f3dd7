/** Results with no readable source. Each becomes a row of its own, so that no test is left out in silence. */
import { compareExecutions } from '../evidence/status.ts';
import { languageOf, unreadFileFinder, unreadLanguageOf } from '../languages/index.ts';
import { UNKNOWN_LANGUAGE } from '../model/languages.ts';
import { type NamedReference, NO_TEST, type Resolution } from '../model/reference.ts';
import type { Execution, RunOutcome } from '../model/results.ts';
import type { TestCase } from '../model/test-case.ts';
import { memoize, once } from '../support/collections.ts';
import { LineIndex } from '../support/lines.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import { mayHoldTests } from '../support/test-code.ts';
import { compareText, sha256 } from '../support/text.ts';

export interface SourcelessContext {
  project: ProjectFiles;
  /** The project's files in any language. Listing them takes time. */
  around(): readonly string[];
  /** The files in a folder that the scan leaves out. */
  leftOutIn(folder: string): readonly string[];
  isExcluded(file: string): boolean;
}

export interface SourcelessRow {
  test: TestCase;
  outcome: RunOutcome;
}

/** What JUnit, Spock, .NET and PHPUnit add to a test's name for one of its rows. */
const ROW = /(?<=^\w+)\(.*\)$|(?:\([\w\s,.[\]]*\))?\[\d+\]$|\(\)$| \[.*#\d+\]$| with data set (?:#\d+|".*")$/s;
const OF_CLASS = /^(?:|initializationError|executionError|classMethod)$/;
const MODULE = /^(.+?)\/(?:target|build|TestResults)\//;
const LONGEST_NAME = 2000;

export class Sourceless {
  private readonly rows = new Map<string, { test: TestCase; executions: Execution[]; isInDoubt: boolean }>();

  constructor(private readonly context: SourcelessContext) {}

  private readonly findFiles = once(() =>
    unreadFileFinder(this.context.around().filter(unreadLanguageOf), this.context.project),
  );

  private readonly textOf = memoize((file: string) => {
    const text = this.context.project.read(file);
    return { text, lines: new LineIndex(text) };
  });

  /** The classes of a module's tests that could be read, and that this scan leaves out. */
  private readonly classesIn = memoize((module: string): Set<string | undefined> => {
    const files = this.context.leftOutIn(module).filter((file) => languageOf(file) && mayHoldTests(file));
    const text = files.map((file) => this.context.project.read(file)).join('\n');
    return new Set(Array.from(text.matchAll(/\bclass (\w+)/g), ([, name]) => name));
  });

  /** Takes a file's result unless a test that was read may own it. A result without `execution` has no known outcome. */
  adopt(reference: NamedReference, resolution: Resolution, source: string, execution?: Execution): boolean {
    const { className, name } = reference;
    const isUnclaimed = resolution.kind === 'outside' || (resolution.kind === 'doubt' && !resolution.suspects.length);
    if (!isUnclaimed || OF_CLASS.test(name) || (name === className && /^\S+\.\S+$/.test(name))) return false;
    const files = this.findFiles()(reference, source);
    if (files.length === 0 && resolution !== NO_TEST) return false;
    const module = files.length === 0 ? MODULE.exec(source)?.[1] : undefined;
    if (module && this.classesIn(module).has(/\w*$/.exec(className)?.[0])) return false;
    const [first = reference.file ?? ''] = files;
    const file = files.length === 1 ? first : undefined;
    const own = name.slice(name.startsWith(`${className}.`) ? className.length + 1 : 0, LONGEST_NAME);
    const fqcn = className || (reference.suites.at(-1) ?? '');
    if (
      files.length > 0 ? files.some((each) => !this.context.isExcluded(each)) : !this.context.isExcluded(first || '.')
    )
      this.add(
        { language: unreadLanguageOf(first), file, fqcn, method: own.replace(ROW, '') || own },
        source,
        execution,
      );
    return true;
  }

  /** Takes a result from inside a run, of a file that is not read. */
  adoptTitled(titles: readonly string[], execution: Execution): void {
    const { file } = execution;
    if (!this.context.isExcluded(file))
      this.add({ language: unreadLanguageOf(file), file, fqcn: file, method: titles.join(' > ') }, file, execution);
  }

  private add(
    names: Pick<TestCase, 'fqcn' | 'method'> & { language?: string; file?: string },
    source: string,
    execution: Execution | undefined,
  ): void {
    const { file, fqcn, method, language = UNKNOWN_LANGUAGE } = names;
    // Results files come and go, so theirs is no part of the id.
    const id = sha256(`results\n${file ?? ''}\n${fqcn}\n${method}`).slice(0, 20);
    let row = this.rows.get(id);
    if (!row) {
      const line = file ? this.lineOf(file, method) : 1;
      const test: TestCase = {
        id,
        language,
        file: file ?? source,
        line,
        sourceRoot: '.',
        fqcn,
        method,
        tags: [],
        checks: [],
        startLine: line,
        startColumn: 1,
        endLine: line,
        endColumn: 1,
        contentHash: '',
        testHash: '',
        bodyHash: id,
        knownFrom: file ? 'results-and-file' : 'results',
      };
      this.rows.set(id, (row = { test, executions: [], isInDoubt: false }));
    }
    if (execution) row.executions.push(execution);
    else row.isInDoubt = true;
  }

  private lineOf(file: string, method: string): number {
    const { text, lines } = this.textOf(file);
    const name = method.split(/::| > /).at(-1) ?? '';
    const found = [`${name}(`, `${name}"`, `${name}'`, name].map((each) => text.indexOf(each)).find((at) => at >= 0);
    return lines.line(found ?? 0);
  }

  /** By file, then by line. */
  all(): SourcelessRow[] {
    return [...this.rows.values()]
      .map(({ test, executions, isInDoubt }): SourcelessRow => {
        const isCertain = !isInDoubt || executions.some(({ status }) => status === 'failed');
        return {
          test,
          outcome: isCertain
            ? { kind: 'matched', executions: executions.sort(compareExecutions) }
            : { kind: 'ambiguous' },
        };
      })
      .sort(({ test: a }, { test: b }) => compareText(a.file, b.file) || a.line - b.line || compareText(a.id, b.id));
  }
}
