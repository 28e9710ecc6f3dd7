import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { describeError, UsageError } from './errors.ts';
import { readUserFile } from './text.ts';
import type { KeyPath, Problem } from './validation.ts';

export interface YamlFile {
  text: string;
  document: Document;
  value: unknown;
  lineOf(path: KeyPath): number;
  /** An error that names each problem with its line. */
  refusal(problems: Problem[]): UsageError;
}

/** What copying from a web page leaves behind, for which the parser's own message misleads. */
const PASTE_FAULTS: [sign: RegExp, message: string][] = [
  [/\u00a0/, 'this line has a no-break space. Type a plain space in its place'],
  [/^\s*```/, 'remove the lines with ```, which belong to Markdown'],
];

/** Moves the items of each later list under this top-level key to the first. */
function joinLists({ contents }: Document, key: string): void {
  if (!isMap(contents)) return;
  const pairs = contents.items.filter((pair) => isScalar(pair.key) && pair.key.value === key);
  const [first, ...later] = pairs.filter(({ value }) => isSeq(value));
  if (!isSeq(first?.value)) return;
  first.value.items.push(...later.flatMap(({ value }) => (isSeq(value) ? value.items : [])));
  const isEmpty = (value: unknown): boolean => isScalar(value) && !value.value;
  contents.items = contents.items.filter(
    (pair) => !later.includes(pair) && !(pairs.includes(pair) && isEmpty(pair.value)),
  );
}

/** `repeatable` is the key of a list that may be written in several parts. */
export function readYamlFile(
  path: string,
  what: string,
  repeatable?: string,
  text = readUserFile(path, what),
): YamlFile {
  const lineCounter = new LineCounter();
  // Every scalar is read as text, so that a hash such as 12e4 or a version such as 1.10 stays as typed.
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    schema: 'failsafe',
    merge: true,
    logLevel: 'silent',
    uniqueKeys: (a, b) => isScalar(a) && isScalar(b) && a.value === b.value && a.value !== repeatable,
  });
  const refuse = (faults: [line: number, message: string][]): UsageError =>
    new UsageError(
      [
        `The ${what} is not valid.`,
        ...faults.slice(0, 10).map(([line, message]) => `${path}:${line}: ${message}.`),
      ].join('\n'),
    );

  const [error] = document.errors;
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0]);
    const pasted = PASTE_FAULTS.find(([sign]) => sign.test(text.split('\n')[line - 1] ?? ''));
    throw refuse([[line, pasted?.[1] ?? error.message]]);
  }

  if (repeatable) joinLists(document, repeatable);

  const lineOf = (keys: KeyPath): number => {
    if (keys.length === 0) return 1;
    const parent = keys.length > 1 ? document.getIn(keys.slice(0, -1), true) : document.contents;
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1))?.key
      : document.getIn(keys, true);
    return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : lineOf(keys.slice(0, -1));
  };
  try {
    // In quotes, `null` is a name like any other. The document itself stays as it was typed.
    const meant = document.clone();
    visit(meant, {
      Scalar(key, node) {
        if (key !== 'key' && (node.value === '' || (node.type === 'PLAIN' && /^(?:~|null)$/.test(String(node.value)))))
          node.value = null;
      },
    });
    const value: unknown = meant.toJS({
      // Enough for any number of plain aliases, and too few for those that multiply each other.
      maxAliasCount: text.length,
    });
    return {
      text,
      document,
      value,
      lineOf,
      refusal: (problems) => refuse(problems.map((problem) => [lineOf(problem.path), problem.message])),
    };
  } catch (cause) {
    throw refuse([[1, describeError(cause)]]);
  }
}
