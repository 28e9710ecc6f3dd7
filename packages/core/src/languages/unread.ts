/** Languages that have no front end. Their tests are known only from results. */
import { posix } from 'node:path';
import type { NamedReference } from '../model/reference.ts';
import { append, best, memoize, narrow, once } from '../support/collections.ts';
import { stemOf } from '../support/paths.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import { mayHoldTests } from '../support/test-code.ts';

const EXTENSIONS = new Map(
  Object.entries({
    groovy: 'Groovy',
    scala: 'Scala',
    clj: 'Clojure',
    fs: 'F#',
    vb: 'Visual Basic',
    rb: 'Ruby',
    rs: 'Rust',
    php: 'PHP',
    swift: 'Swift',
    dart: 'Dart',
    exs: 'Elixir',
    c: 'C',
    cc: 'C++',
    cpp: 'C++',
    coffee: 'CoffeeScript',
    ps1: 'PowerShell',
    feature: 'Gherkin',
  }),
);
export function unreadLanguageOf(file: string): string | undefined {
  return EXTENSIONS.get(file.slice(file.lastIndexOf('.') + 1));
}

const CLASS = /\b(?:class|object|type|Class|defmodule|TEST(?:_[FP])?\()\s*(?:\w+\.)*(\w+)|^\s*Feature: *(.*\S)/gm;
/** Rust keeps its tests beside the code, and reports their modules in many ways. */
const RUST_TEST = /#\[[\w:]*test[^]{0,400}?\bfn (\w+)/g;
const partsOf = (name: string): string[] => name.split(/::|[.$+\\/]/);

/** Finds, among `files`, those that a result may come from. Only text is searched, so nothing is claimed of the test. */
export function unreadFileFinder(
  files: readonly string[],
  project: ProjectFiles,
): (reference: NamedReference, resultsFile: string) => readonly string[] {
  const textOf = memoize((file: string) => project.read(file));
  const index = once(() => {
    const byName = new Map<string, string[]>();
    for (const file of files) {
      const isRust = file.endsWith('.rs');
      if (!isRust && !mayHoldTests(file)) continue;
      const declared = [...textOf(file).matchAll(isRust ? RUST_TEST : CLASS)].map(([, name, title]) => name ?? title);
      for (const name of new Set(isRust ? declared.map((each = '') => `fn ${each}`) : [stemOf(file), ...declared]))
        append(byName, name ?? '', file);
    }
    return byName;
  });
  const endingIn = memoize((path: string) =>
    best(files, (file) => (`/${path}`.endsWith(`/${file}`) ? file.length : Number(file.endsWith(`/${path}`)))),
  );

  const ofClass = ({ className, name }: NamedReference): string[] => {
    const parts = partsOf(className);
    const at = parts.findLastIndex((part) => index().has(part));
    const qualifier = parts.slice(0, Math.max(0, at)).filter((part) => /^\p{Ll}/u.test(part));
    // A bare name may be any suite's title, so the file must show the test as well.
    const isShown = (file: string): boolean =>
      parts.length === 1
        ? textOf(file).includes(/^[\w ]*\w/.exec(name)?.[0] ?? name)
        : qualifier.every((part) => file.includes(part) || textOf(file).includes(part));
    return (index().get(parts[at] ?? '') ?? []).filter(isShown);
  };

  return (reference, resultsFile) => {
    const { className, name, file } = reference;
    if (files.length === 0) return [];
    if (file && unreadLanguageOf(file)) return endingIn(posix.normalize(file.replaceAll('\\', '/')));
    const inRust = className.includes('.') ? [] : name.split('::').flatMap((part) => index().get(`fn ${part}`) ?? []);
    const found = narrow([...ofClass(reference), ...inRust], (each) => textOf(each).includes(name));
    const words = new Set([className, name, resultsFile].flatMap(partsOf));
    return best(found, (each) => 1 + each.split(/[./]/).filter((part) => words.has(part)).length);
  };
}
