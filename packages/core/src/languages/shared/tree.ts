import { createRequire } from 'node:module';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { LIMITS, TOO_DEEP, TOO_SLOW } from '../../model/limits.ts';
import type { Span } from '../../model/syntax.ts';

/** A named node of tree-sitter's tree, copied out of WebAssembly memory. */
export interface TreeNode extends Span {
  type: string;
  children: TreeNode[];
}

export interface Tree {
  root: TreeNode;
  /** Where the first syntax error starts. */
  errorAt?: number;
}

let runtime: Promise<void> | undefined;

/** Nodes whose type matches `omitted` are left out, and their children take their place. */
export async function loadGrammar(name: string, omitted: RegExp): Promise<(text: string) => Tree> {
  await (runtime ??= Parser.init());
  const language = await Language.load(createRequire(import.meta.url).resolve(`#grammars/${name}`));
  const parser = new Parser().setLanguage(language);
  const kept = [...new Set(language.types.filter((type, id) => language.nodeTypeIsNamed(id) && !omitted.test(type)))];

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
      const root = nest(rootNode.descendantsOfType(kept), language.types, text.length);
      return { root, errorAt: rootNode.hasError ? firstError(rootNode) : undefined };
    } finally {
      tree.delete();
    }
  };
}

/** Rebuilds the tree from one flat list, which crosses into WebAssembly far less than a cursor. */
function nest(nodes: Node[], types: string[], length: number): TreeNode {
  const root: TreeNode = { type: 'root', start: 0, end: length + 1, children: [] };
  const open: TreeNode[] = [];
  let parent = root;
  for (const node of nodes) {
    const start = node.startIndex;
    while (start >= parent.end) parent = open.pop() ?? root;
    const type = types[node.typeId] ?? '';
    // A long concatenation is flat to its author, so it must not count as nesting.
    if (type === 'binary_expression' && parent.type === type) continue;
    const child: TreeNode = { type, start, end: node.endIndex, children: [] };
    parent.children.push(child);
    if (open.push(parent) > LIMITS.nesting) throw new Error(TOO_DEEP);
    parent = child;
  }
  return root;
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
