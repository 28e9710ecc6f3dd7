import { linkAnnotated } from '../shared/annotated-linker.ts';
import { captures, skimAnnotated } from '../shared/skim.ts';
import type { FrontEnd } from '../language.ts';
import { csharpDialect } from './frameworks.ts';

// Global usings can hide the framework's name, so attributes and assertions count too.
const TEST_CODE =
  /\b(?:Xunit|NUnit|TestTools|TUnit|FluentAssertions|Shouldly|Moq|NSubstitute|FakeItEasy)\b|(?:Fact|Theory|Test(?:Method|Case|CaseSource)?)(?:Attribute\b|\s*[\],]|\([^\n]*\])|\[[\w.]*(?:Fact|Theory|Test\w*)\(|\bAssert\.|\.Should[A-Z(]|\.Received\(|\.MustHave/;
const ATTRIBUTE_OR_BASE = /(?:^[ \t]*|[\]{}][ \t]*)\[([\w., ]+)|:\s*(\w+)Attribute\b/gm;
const BASES = /\b(?:class|record)\s+\w+[^{;:]{0,300}:([^{;]{1,300})/g;

function mentionsOf(text: string): string[] {
  const written = Array.from(text.matchAll(ATTRIBUTE_OR_BASE), (match) => match[1] ?? match[2]).join(' ');
  return captures(written, /\b([A-Z]\w*?)(?:Attribute)?\b/g);
}

export const csharp: FrontEnd = {
  extensions: /\.cs$/,
  isCandidate: () => true,
  skim: ({ text }, markers) =>
    skimAnnotated(text, TEST_CODE, markers, { mentions: () => mentionsOf(text), bases: BASES }),
  loadParser: async () => (await import('./parse.ts')).loadCSharpParser(),
  link: (context) => linkAnnotated(csharpDialect, context),
};
