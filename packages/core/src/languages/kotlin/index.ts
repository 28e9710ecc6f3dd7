import { java } from '../java/index.ts';
import type { LanguageSupport } from '../language.ts';
import { nameOfMethod } from '../shared/tests/class-platform.ts';
import { captures, skimAnnotated } from '../shared/tests/skim.ts';

const TEST_CODE =
  /\b(?:junit|testng|jqwik|assertj|hamcrest|hamkrest|mockito|mockitokotlin2|mockk|kotest|kotlintest|spek2?|minutest|strikt|assertk|kluent|wiremock|restassured|awaitility|archunit)\.|\.(?:truth|test)\.[\w*]|@[\w.]*Test\b|\b(?:[A-Z]\w*Spec|\w+Test)\s*\(\s*[{)]|\bfun test\w*\(\)/;
const ANNOTATION = /@(?:[a-z]\w*\.)*([A-Z]\w*)/g;
const BASES = /(?:\)|\b(?:class|object|interface)\s+\w+)\s*:([^{=\n]{1,300})/g;

export const kotlin: LanguageSupport = {
  name: 'Kotlin',
  extensions: /\.kt$/,
  isCandidate: () => true,
  // A helper that only calls other helpers names no library.
  skim: ({ file, text }, markers) =>
    /(?:^|\/)src\/\w*[tT]est\w*\//.test(file)
      ? undefined
      : skimAnnotated(text, TEST_CODE, markers, { mentions: () => captures(text, ANNOTATION), bases: BASES }),
  loadParser: async () => (await import('./parse.ts')).loadParser(),
  loadSwitcher: async () => (await import('./switch.ts')).switcher,
  loadWeb: () => java.loadWeb(),
  loadTestReader: async () => (await import('./tests/reader.ts')).reader,
  platform: java.platform,
  nameOf: (test) => (test.method.includes(' > ') ? `"${test.method}"` : nameOfMethod(test)),
  mayDeclare: (file, fqcn) => java.mayDeclare(file, fqcn),
  idioms: {
    interactions: 'verify { ... }, coVerify { ... }, verify(...) or an assertion on slot.captured',
    stubbing: 'every { ... } returns ... or whenever(...)',
  },
};
