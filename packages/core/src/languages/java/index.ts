import { linkAnnotated } from '../shared/annotated-linker.ts';
import { captures, skimAnnotated } from '../shared/skim.ts';
import type { FrontEnd } from '../language.ts';
import { javaDialect } from './frameworks.ts';

const TEST_CODE =
  /\b(?:junit|testng|jqwik|assertj|hamcrest|mockito|easymock|wiremock|restassured|awaitility)\.|\.(?:truth|test)\.[A-Zw]|@[\w.]*Test\b|\bvoid test\w*\(\)/;
const ANNOTATION = /@(?:[a-z]\w*\.)*([A-Z]\w*)/g;
const BASES = /\b(?:extends|implements)\s([^{;]{1,300})/g;

export const java: FrontEnd = {
  extensions: /\.java$/,
  isCandidate: () => true,
  skim: ({ text }, markers) =>
    skimAnnotated(text, TEST_CODE, markers, { mentions: () => captures(text, ANNOTATION), bases: BASES }),
  loadParser: async () => (await import('./parse.ts')).loadJavaParser(),
  link: (context) => linkAnnotated(javaDialect, context),
};
