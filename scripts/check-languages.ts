/** Fails if code outside a language's folder names that language, its files or its libraries. Comments may give examples. */
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import ts from 'typescript';

const CORE = 'packages/core/src';

const JVM = /\.java\b|\b(?:java|jvm|junit|testng|mockito|easymock|assertj|hamcrest|spring)\b/i;
/** By the folders that may use them. Java and Kotlin share their libraries and builds. */
const NAMES: [folders: string[], names: RegExp][] = [
  [['java', 'kotlin'], JVM],
  [['java', 'kotlin'], /\.kts?\b|\b(?:kotlin|kotest|mockk)\b/i],
  [['csharp'], /\.cs\b|\bC#(?!\$)|\b(?:csharp|xunit|nunit|mstest|moq|nsubstitute|fakeiteasy)\b/i],
  [['javascript'], /\b(?:javascript(?!:)|typescript|mocha|chai|sinon|express|koa|nestjs)\b/i],
  [['python'], /\.py\b|\b(?:python|pytest|unittest|django|flask|fastapi)\b/i],
  [['go'], /\.go\b|\b(?:golang|testify|gomock|ginkgo|gomega)\b/i],
];

/** What these are about is a list of languages, or a program that is not ours. */
const EXEMPT = [
  'languages/index.ts',
  'model/languages.ts',
  'config/java-tool.ts',
  'runners/**',
  'results/formats/**',
  'results/read.ts',
  'mutation/**',
  'model/journal.ts',
  'model/experiment.ts',
  'run/watch-command.ts',
  'cli/arguments.ts',
];

/** People read these, or they are words of attacks and no names of ours. */
const PROSE = [
  'cli/command-table.ts',
  'cli/flag-table.ts',
  'report/html/page.ts',
  'classify/builtin/hostile.ts',
  'vocabulary/concepts.ts',
];
/** The id of a format of results files, and a port of one language's library to another. */
const ALLOWED = /^'(?:junit|nunit|xunit|testng|pytest|ts-mockito)'$/;

function* wordsOfCode(node: ts.Node): Generator<ts.Node> {
  if (ts.isImportDeclaration(node)) return;
  if (ts.isIdentifier(node) || ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node)) yield node;
  for (const child of node.getChildren()) if (!ts.isJSDoc(child)) yield* wordsOfCode(child);
}

for (const file of globSync('**/*.ts', { cwd: CORE, ignore: [...EXEMPT, ...PROSE] })) {
  const own = /^languages\/(\w+)\//.exec(file)?.[1] ?? '';
  const foreign = NAMES.filter(([folders]) => !folders.includes(own)).map(([, names]) => names);
  const source = ts.createSourceFile(file, readFileSync(`${CORE}/${file}`, 'utf8'), ts.ScriptTarget.Latest, true);
  for (const node of wordsOfCode(source)) {
    const [name] = foreign.flatMap((names) => names.exec(node.getText())?.[0] ?? []);
    if (!name || ALLOWED.test(node.getText())) continue;
    const { line } = source.getLineAndCharacterOfPosition(node.getStart());
    console.error(`${CORE}/${file}:${line + 1} names ${name}, which belongs in that language's folder.`);
    process.exitCode = 1;
  }
}
