import { createRequire } from 'node:module';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { LIMITS, TOO_SLOW } from '../../model/limits.ts';
import { once } from '../../support/collections.ts';
import type { Span } from '../../syntax/expression.ts';
import { copyTree, type TreeNode } from './tree-memory.ts';

export type { TreeNode };

export interface Tree {
  root: TreeNode;
  /** Where the first syntax error starts. */
  errorAt?: number;
}

const wasmFile = (name: string): string => createRequire(import.meta.url).resolve(`#grammars/${name}`);

/** TypeScript has its types only among a browser's. */
declare const WebAssembly: { Memory: new (pages: typeof MEMORY) => { buffer: ArrayBuffer } };

/** In pages of 64 KB, as tree-sitter was built. */
const MEMORY = { initial: 512, maximum: 32_768 };

const startRuntime = once(async () => {
  const wasmMemory = new WebAssembly.Memory(MEMORY);
  await Parser.init({ wasmMemory, locateFile: () => wasmFile('runtime') });
  return wasmMemory;
});

/** Nodes whose type matches `omitted` are left out, and their children take their place. */
export async function loadGrammar(name: string, omitted: RegExp): Promise<(text: string) => Tree> {
  const memory = await startRuntime();
  const language = await Language.load(wasmFile(name));
  const parser = new Parser().setLanguage(language);
  const kept = new Set(language.types.filter((type, id) => language.nodeTypeIsNamed(id) && !omitted.test(type)));
  const types = Array.from(language.types, (type) => (kept.has(type) ? type : undefined));

  return (text) => {
    const deadline = performance.now() + LIMITS.parseSeconds * 1000;
    const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    if (!tree) {
      // Otherwise the next parse resumes this one.
      parser.reset();
      throw new Error(TOO_SLOW);
    }
    try {
      const { rootNode } = tree;
      const root: TreeNode = { type: 'root', start: 0, end: text.length + 1, children: [] };
      copyTree(memory.buffer, language, types, rootNode, root);
      return { root, errorAt: rootNode.hasError ? firstError(rootNode) : undefined };
    } finally {
      tree.delete();
    }
  };
}

function firstError(root: Node): number {
  let node = root;
  for (let next: Node | undefined = root; next; next = node.children.find((child) => child.hasError)) node = next;
  return node.startIndex;
}

export function childOfType(node: TreeNode | undefined, type: string): TreeNode | undefined {
  return node?.children.find((child) => child.type === type);
}

export function childrenOfType(node: TreeNode | undefined, type: string): TreeNode[] {
  return node?.children.filter((child) => child.type === type) ?? [];
}

export function textOf(text: string, node: Span | undefined): string {
  return node ? text.slice(node.start, node.end) : '';
}

/** `a.b.List<X>?` gives `List`. */
export function simpleTypeName(written: string): string {
  const name = written.replace(/[<?(][^]*/, '');
  return name.slice(Math.max(name.lastIndexOf('.'), name.lastIndexOf(':')) + 1).trim();
}
