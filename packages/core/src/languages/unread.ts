/** Languages that have no front end, so that a report can say which tests it did not see. */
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

const TEST_PATH =
  /(?:^|\/)(?:[\w.-]*[tT]ests?|specs?|__tests__|e2e)\/|(?:^|\/)test_[^/]*$|(?:[._-](?:[tT]ests?|spec)|Tests?|Spec|IT)\.\w+$|\.feature$/;

export function unreadLanguageOf(file: string): string | undefined {
  return EXTENSIONS.get(file.slice(file.lastIndexOf('.') + 1));
}

/** By its path alone. */
export function mayHoldTests(file: string): boolean {
  return TEST_PATH.test(file);
}
