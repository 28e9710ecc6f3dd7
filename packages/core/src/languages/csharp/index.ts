import type { LanguageSupport } from '../language.ts';
import { classPlatform, mayDeclareByName, nameOfMethod } from '../shared/tests/class-platform.ts';
import { captures, skimAnnotated } from '../shared/tests/skim.ts';
import { csharpDialect } from './tests/frameworks.ts';

// Global usings can hide the framework's name, so attributes and assertions count too.
const TEST_CODE =
  /\b(?:Xunit|NUnit|TestTools|TUnit|FluentAssertions|Shouldly|Moq|NSubstitute|FakeItEasy|global using)\b|(?:Fact|Theory|Test(?:Method|Case|CaseSource)?)(?:Attribute\b|\s*[\],]|\([^\n]*\])|\[[\w.]*(?:Fact|Theory|Test\w*)\(|\bAssert\.|\.Should[A-Z(]|\.Received\(|\.MustHave/;
const ATTRIBUTE_OR_BASE = /(?:^[ \t]*|[\]{}][ \t]*)\[([\w., ]+)|:\s*(\w+)Attribute\b/gm;
/** A base may go by an alias. */
const BASES = /\b(?:(?:class|record)\s+\w+[^{;:]{0,300}:|using \w+ =)([^{;]{1,300})/g;

function mentionsOf(text: string): string[] {
  const written = Array.from(text.matchAll(ATTRIBUTE_OR_BASE), (match) => match[1] ?? match[2]).join(' ');
  return captures(written, /\b([A-Z]\w*?)(?:Attribute)?\b/g);
}

export const csharp: LanguageSupport = {
  name: 'C#',
  extensions: /\.cs$/,
  isCandidate: () => true,
  skim: ({ text }, markers) =>
    skimAnnotated(text, TEST_CODE, markers, { mentions: () => mentionsOf(text), bases: BASES }),
  loadParser: async () => (await import('./parse.ts')).loadParser(),
  loadWeb: async () => (await import('./web/index.ts')).web,
  loadTestReader: async () => (await import('./tests/reader.ts')).reader,
  platform: classPlatform(csharpDialect),
  nameOf: nameOfMethod,
  mayDeclare: mayDeclareByName,
  idioms: {
    interactions: 'Verify(...), Received() or MustHaveHappened()',
    stubbing: 'Setup(...) or Returns(...)',
  },
};
