/** Which of a project's files a test's result may depend on. */
import { languageOf, unreadLanguageOf } from '../languages/index.ts';

/** No test's result depends on these. */
const NOT_CODE =
  /\.(?:md|adoc|rst|png|jpe?g|gif|pdf)$|(?:^|\/)(?:\.git\w+|LICEN[CS]E\w*|CODEOWNERS|\.gitlab-ci\.yml|\.?methodatlas[^/]*)$|^\.github\//;
/** Source there is code all the same, as in a Go package named `docs`. */
const DOCS = /^docs?\//;
/** Builds and test runs write source files here, such as the scripts of a coverage report. */
const OUTPUT =
  /^(?!(?:.*\/)?src\/)(?:.*\/)?(?:target|build|obj|bin|dist|out|coverage|reports?|TestResults|[\w-]+-reports?|\.\w+)\/|(?:node_modules|site-packages)\//;
const RESOURCE = /(?:^|\/)src\/\w+\/resources\//;

export const isSource = (file: string): boolean => (languageOf(file) ?? unreadLanguageOf(file)) !== undefined;

/** For a file that git tracks. */
export const isCode = (file: string): boolean =>
  (!NOT_CODE.test(file) && !DOCS.test(file)) || (isSource(file) && !/(?:^|\/)methodatlas\.\w+$/.test(file));

export const isOutput = (file: string): boolean => OUTPUT.test(file);

/** For a file that git does not track. Runs leave logs and results, and those are no code. */
export const isNewSource = (file: string): boolean => isSource(file) && !isOutput(file);
export const isNewCode = (file: string): boolean => isNewSource(file) || RESOURCE.test(file);
