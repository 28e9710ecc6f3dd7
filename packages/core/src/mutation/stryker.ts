/** The JSON report of StrykerJS and Stryker.NET. */
import { posix } from 'node:path';
import * as z from 'zod/mini';
import type { TestCase } from '../model/test-case.ts';
import { groupBy, memoize, narrow } from '../support/collections.ts';
import { LineIndex } from '../support/lines.ts';
import { ancestors } from '../support/paths.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import type { Mutant, Mutations } from './mutant.ts';
import { namedIn } from './named-files.ts';

const position = z.object({ line: z.number(), column: z.number() });
const ids = z.nullish(z.array(z.string()));

export const strykerSchema = z.object({
  schemaVersion: z.string(),
  projectRoot: z.optional(z.string()),
  config: z.optional(
    z.partial(z.object({ disableBail: z.boolean(), coverageAnalysis: z.string(), ignoreStatic: z.boolean() })),
  ),
  files: z.record(
    z.string(),
    z.object({
      source: z.string(),
      mutants: z.array(
        z.object({
          location: z.object({ start: position, end: position }),
          status: z.string(),
          replacement: z.nullish(z.string()),
          static: z.nullish(z.boolean()),
          testsCompleted: z.nullish(z.number()),
          coveredBy: ids,
          killedBy: ids,
        }),
      ),
    }),
  ),
  testFiles: z.optional(
    z.record(
      z.string(),
      z.object({
        source: z.nullish(z.string()),
        tests: z.array(
          z.object({ id: z.string(), name: z.string(), location: z.nullish(z.object({ start: position })) }),
        ),
      }),
    ),
  ),
});

export type StrykerReport = z.infer<typeof strykerSchema>;
type Listed = NonNullable<StrykerReport['testFiles']>[string]['tests'][number];

export interface ReportContext {
  /** The report's own project path. */
  source: string;
  project: ProjectFiles;
  tests: readonly TestCase[];
  /** The project's source files. */
  files: () => readonly string[];
}

/** A report, or why it is of other code. `isDated` picks the files that it rests on and holds no copy of. */
export type Reading =
  (Pick<Mutations, 'mutants' | 'tests'> & { isDated: (file: string) => boolean }) | { stale: string };

const asRead = (source: string): string => source.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');

/** Paths count from where the tester ran, which may be a folder of the project or another machine's. */
function pathFinder(
  { projectRoot = '' }: StrykerReport,
  { source, project, files }: ReportContext,
): (key: string, text?: string) => string | undefined {
  const near = ancestors(posix.dirname(source)).filter((folder) => !folder.startsWith('..'));
  const byName = memoize((name: string) => files().filter((file) => posix.basename(file) === name));
  return (key, text) => {
    const path = key.replaceAll('\\', '/');
    const whole = /^(?:\/|\w:)/.test(path) ? path : posix.join('/', projectRoot.replaceAll('\\', '/'), path);
    const namesakes = byName(posix.basename(path));
    const longestFirst = namesakes.filter((file) => whole.endsWith(`/${file}`)).sort((a, b) => b.length - a.length);
    const candidates = [
      ...longestFirst,
      ...near.map((folder) => posix.join(folder, path)).filter((file) => project.exists(file)),
    ];
    const ending = namesakes.filter((file) => file.endsWith(`/${path}`));
    return narrow([...candidates, ...(ending.length === 1 ? ending : [])], (file) => project.read(file) === text)[0];
  };
}

/** Stryker joins titles by spaces, and fills in the rows of a table. */
function namesTest({ method }: TestCase, name: string): boolean {
  const pieces = method
    .split(' > ')
    .map((title) => title.replace(/^`|`$/g, ''))
    .join(' ')
    .split(/%[sdifjoOpc#$]|\$\{[^}]*\}|\$[\w.#]+/);
  let at = 0;
  const isInOrder = pieces.every((piece) => (at = name.indexOf(piece, at) + piece.length) >= piece.length);
  return pieces.length > 1 && isInOrder && name.startsWith(pieces[0] ?? '') && name.endsWith(pieces.at(-1) ?? '');
}

function testFor({ name, location }: Listed, inFile: readonly TestCase[]): TestCase | undefined {
  const line = location?.start.line ?? 0;
  const isThere = ({ startLine, endLine }: TestCase): boolean => startLine <= line && line <= endLine;
  const found = [
    inFile.filter(
      ({ method, fqcn }) =>
        method.replaceAll(' > ', ' ').trim() === name.trim() || `${fqcn}.${method}` === name.replace(/\(.*/s, ''),
    ),
    inFile.filter(isThere),
    inFile.filter((test) => namesTest(test, name)),
  ].find((some) => some.length > 0);
  // Stryker itself takes tests of one name for one test, so a line cannot tell them apart.
  return found?.length === 1 ? found[0] : undefined;
}

export function readStryker(report: StrykerReport, context: ReportContext): Reading {
  const { project, tests } = context;
  const pathOf = pathFinder(report, context);
  const inFile = groupBy(tests, ({ file }) => file);
  const meanings = new Map<string, string>();
  let lacksTests = !report.testFiles;
  const copied = new Set<string | undefined>();

  const listed = Object.entries(report.testFiles ?? {}).flatMap(([key, { source, tests: some }]) => {
    const text = source ? asRead(source) : undefined;
    const file = pathOf(key, text);
    lacksTests ||= text === undefined;
    copied.add(file);
    return some.map((test) => ({
      key,
      file,
      // Some releases join titles by spaces, and some by " > ".
      test: { ...test, name: test.name.replaceAll(' > ', ' ') },
      isChanged: text !== undefined && project.read(file ?? '') !== text,
    }));
  });
  const changed = listed.find(({ isChanged }) => isChanged);
  if (changed)
    return {
      stale: changed.file ? `is of another version of ${changed.file}` : `is of ${changed.key}, which is not here`,
    };
  // Jest and Mocha give tests of one name in several files one id.
  const namesakes = groupBy(
    tests.filter(({ language }) => language === 'javascript'),
    ({ method }) => method.replaceAll(' > ', ' '),
  );
  const filesNaming = groupBy(listed, ({ test }) => test.name);
  for (const { key, file, test } of listed) {
    const own = testFor(test, inFile.get(file ?? '') ?? tests.filter(({ fqcn }) => fqcn === key));
    const isShared = (namesakes.get(test.name)?.length ?? 0) > (filesNaming.get(test.name)?.length ?? 0);
    const id = own && !isShared ? own.id : '';
    meanings.set(test.id, (meanings.get(test.id) ?? id) === id ? id : '');
  }

  const { disableBail = false, coverageAnalysis = 'perTest', ignoreStatic = false } = report.config ?? {};
  const idsOf = (some: readonly string[] | null | undefined): string[] =>
    (some ?? []).map((id) => meanings.get(id) ?? '');
  const mutants: Mutant[] = [];
  for (const [key, { source, mutants: some }] of Object.entries(report.files)) {
    const text = asRead(source);
    const file = pathOf(key, text);
    if (!file || project.read(file) !== text)
      return { stale: file ? `is of another version of ${file}` : `is of ${key}, which is not here` };
    copied.add(file);
    const lines = new LineIndex(text);
    for (const {
      location: { start, end },
      status,
      replacement,
      coveredBy,
      killedBy,
      testsCompleted,
      static: isStatic,
    } of some) {
      if (/^(?:CompileError|Ignored|Pending)$/.test(status)) continue;
      // Tests that rest on what a `beforeAll` did are not run under `ignoreStatic`.
      const ranAll = !(isStatic && ignoreStatic) && (testsCompleted ?? Infinity) >= Math.max(1, coveredBy?.length ?? 0);
      const outcome =
        status === 'Killed'
          ? 'killed'
          : status === 'NoCoverage' || (status === 'Survived' && ranAll)
            ? 'survived'
            : 'unknown';
      mutants.push({
        file,
        change: {
          kind: 'source',
          start: lines.offset(start.line, start.column),
          end: lines.offset(end.line, end.column),
          replacement: replacement ?? '?',
        },
        outcome,
        reachedBy:
          coverageAnalysis === 'perTest' && (coveredBy ?? status === 'NoCoverage') ? idsOf(coveredBy) : undefined,
        killedBy: outcome === 'killed' ? idsOf(killedBy) : [],
        isFull: disableBail,
      });
    }
  }
  const isNamed = namedIn(Object.values(report.testFiles ?? {}).map(({ source }) => source ?? ''));
  const isDated = (file: string): boolean => lacksTests || (!copied.has(file) && isNamed(file));
  const knowsReach = mutants.some(({ reachedBy }) => reachedBy?.length);
  return { mutants, tests: knowsReach ? [...meanings.values()].filter(Boolean) : [], isDated };
}
