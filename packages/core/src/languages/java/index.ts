import { classPlatform, mayDeclareByName, nameOfMethod } from '../shared/class-platform.ts';
import { captures, skimAnnotated } from '../shared/skim.ts';
import type { LanguageSupport } from '../language.ts';
import { javaDialect } from './frameworks.ts';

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
  loadFrontEnd: async () => (await import('./front-end.ts')).loadFrontEnd(),
  platform: classPlatform(javaDialect),
  nameOf: nameOfMethod,
  mayDeclare: mayDeclareByName,
  idioms: {
    interactions: 'verify(...), then(...).should() or an assertion on an ArgumentCaptor',
    stubbing: 'when(...), given(...) or expect(...).andReturn(...)',
  },
};
