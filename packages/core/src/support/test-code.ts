/** What counts as test code, by its path or name alone. */

/** By its words: `attestation`, `introspection` and `latest` are none. */
const TEST_WORD =
  /(?<![a-zA-Z])(?:(?:conf|unit|py)?test|spec)(?:s|ing|cases?|utils?|helpers?|kit)?(?![a-z])|(?:Test|Spec)(?:s|ing|cases?|utils?|helpers?|kit)?(?![a-z])/;
const SUPPORT_WORD = /(?:^|[/._-])(?:fixtures?|e2e|mocks?)(?:$|[/._-])/i;
const TEST_FOLDER = /(?:^|\/)(?:[\w.-]*[tT]ests?|specs?|__tests__|e2e)\//;
const TEST_NAME = /(?:^|\/)test_[^/]*$|(?:[._-](?:[tT]ests?|spec)|Tests?|Spec|IT)\.\w+$|\.feature$/;

export const isNamedAsTest = (file: string): boolean => TEST_NAME.test(file);

/** Where tests themselves are kept. */
export const mayHoldTests = (file: string): boolean => TEST_FOLDER.test(file) || isNamedAsTest(file);

/** A path, module or type that holds tests or their helpers. */
export const isTestCode = (name: string): boolean => TEST_WORD.test(name);

/** The same, or a place for their fixtures and mocks. */
export const isTestSupport = (file: string): boolean => isTestCode(file) || SUPPORT_WORD.test(file);

const TESTS_AND_OUTPUT =
  /(?:^|\/)(?:tests?|testing|testdata|specs?|e2e|cypress|fixtures|mocks?|__\w+__|[\w.-]+[._-](?:[tT]ests?|e2e)|[\w.]+[a-z]Tests?|test[A-Z_-]\w*|vendor|\.\w+)\//;

/** Steps of a database's history. Some are very large. */
const MIGRATION = /(?:^|\/)[mM]igrations\/\d{4}[^/]*$/;

/** What a project ships. Below `src/main`, a package may have any name. */
export function isProductionCode(file: string): boolean {
  const [before = '', after] = file.split(/(?<=^|\/)src\/main\//);
  return (
    !TESTS_AND_OUTPUT.test(before) &&
    !MIGRATION.test(file) &&
    (after !== undefined ||
      !/(?:^|\/)(?:test_[^/]*|conftest\.\w+|tests\.\w+)$|(?:[._-](?:[tT]ests?|spec)|Tests?)\.\w+$/.test(file))
  );
}
