import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { loadGrammar, type TreeNode } from '../../packages/core/src/languages/shared/tree.ts';

const LONG = `"${'ü😀'.repeat(200)}"`;
const GAP = '\n'.repeat(300);
const SOURCES = {
  java: `@A(b = {1}) class A<T> { /* c */ void a(T t) { f(() -> ${LONG}, /* d */ x.y[0]); ${GAP} g( } }`,
  csharp: `[Fact] class A { async Task B(int? a) { await f($"{a} b", /* c */ ${LONG}); ${GAP} var x = new() { Y = 1 } } }`,
  kotlin: `class A { @Test fun \`a b\`() = f { it /* c */ shouldBe ${LONG} } ${GAP} val b: Int? = ( }`,
  python: `@a.b\nasync def a(b, *c):\n    # d\n    with e as f: await g(${LONG})${GAP}    assert (\n`,
  go: `package a\nfunc A(t *testing.T) { /* c */ for _, b := range []B{{c: ${LONG}}} { t.Run(b.c, nil) }${GAP} f( }`,
};

it.each(Object.entries(SOURCES))("copies %s out of memory as tree-sitter's API shows it", async (name, text) => {
  const parse = await loadGrammar(name, /^$/);
  const require = createRequire(import.meta.resolve('../../packages/core/package.json'));
  const language = await Language.load(require.resolve(`#grammars/${name}`));
  const named = new Set(language.types.filter((_, id) => language.nodeTypeIsNamed(id)));
  const shown = ({ type, startIndex: start, endIndex: end, children }: Node): TreeNode[] =>
    named.has(type) ? [{ type, start, end, children: children.flatMap(shown) }] : children.flatMap(shown);
  expect(parse(text).root.children).toEqual(shown(new Parser().setLanguage(language).parse(text)!.rootNode));
});
