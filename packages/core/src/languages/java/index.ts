import type { LanguageSupport } from '../language.ts';
import { classPlatform, mayDeclareByName, nameOfMethod } from '../shared/tests/class-platform.ts';
import { captures, skimAnnotated } from '../shared/tests/skim.ts';
import { javaDialect } from './tests/frameworks.ts';

const TEST_CODE =
  /\b(?:junit|testng|jqwik|assertj|hamcrest|mockito|easymock|wiremock|restassured|awaitility|selenide|mockit|archunit)\.|\.(?:truth|test)\.[A-Zw]|@[\w.]*Test\b|\bvoid test\w*\(\)/;
const ANNOTATION = /@(?:[a-z]\w*\.)*([A-Z]\w*)/g;
const BASES = /\b(?:extends|implements)\s([^{;]{1,300})/g;

export const java: LanguageSupport = {
  name: 'Java',
  extensions: /\.java$/,
  isCandidate: () => true,
  skim: ({ text }, markers) =>
    skimAnnotated(text, TEST_CODE, markers, { mentions: () => captures(text, ANNOTATION), bases: BASES }),
  loadParser: async () => (await import('./parse.ts')).loadParser(),
  loadSwitcher: async () => (await import('./switch.ts')).switcher,
  loadWeb: async () => (await import('./web/index.ts')).web,
  loadTestReader: async () => (await import('./tests/reader.ts')).reader,
  platform: classPlatform(javaDialect),
  nameOf: nameOfMethod,
  mayDeclare: mayDeclareByName,
  idioms: {
    interactions: 'verify(...), then(...).should() or an assertion on an ArgumentCaptor',
    stubbing: 'when(...), given(...) or expect(...).andReturn(...)',
  },
};
