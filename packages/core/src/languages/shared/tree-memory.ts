/**
 * Copies a tree straight out of tree-sitter's memory. Its API crosses into WebAssembly several times for
 * each node, which costs a third as much as parsing. The layout is that of the version that we bundle,
 * and a test compares the copy with what the API says.
 */
import type { Language, Node } from 'web-tree-sitter';
import { LIMITS, TOO_DEEP } from '../../model/limits.ts';
import type { Span } from '../../syntax/expression.ts';

/** A named node of tree-sitter's tree. */
export interface TreeNode extends Span {
  type: string;
  children: TreeNode[];
}

/** A subtree takes a slot of eight bytes: a small leaf itself, or the address of its record. */
const SLOT = 8;
const LEAF = { symbol: 1, padding: 6, size: 7, isLeaf: 1, isExtra: 8 };
/** Offsets in `SubtreeHeapData`. The children's slots stand just before it. */
const RECORD = { padding: 4, size: 16, childCount: 36, symbol: 40, flags: 44, production: 66, isExtra: 4 };
/** Offsets in `TSLanguage`. A production may give its children other names. */
const GRAMMAR = { aliasesInRow: 36, aliases: 84 };
/** Text is handed over as UTF-16. */
const BYTES_IN_UNIT = 2;

interface Pending {
  /** Of the record; 0 for a leaf. */
  address: number;
  type: string | undefined;
  start: number;
  end: number;
  parent: TreeNode;
  depth: number;
}

/** `types` holds the name of each symbol to keep. The children of another take its place. */
export function copyTree(
  buffer: ArrayBuffer,
  language: Language,
  types: readonly (string | undefined)[],
  top: Node,
  root: TreeNode,
): void {
  const memory = new DataView(buffer);
  const grammar = Reflect.get(language, 0) as number;
  const aliases = memory.getUint32(grammar + GRAMMAR.aliases, true);
  const aliasesInRow = memory.getUint16(grammar + GRAMMAR.aliasesInRow, true);
  const pending: Pending[] = [];

  /** Queues the subtrees in a row of slots, so that the first is taken first. `end` is where the last one ends. */
  const queue = (
    slots: number,
    count: number,
    aliasRow: number,
    end: number,
    parent: TreeNode,
    depth: number,
  ): void => {
    let position = aliasRow ? countPlaced(memory, slots, count) : 0;
    for (let slot = slots + (count - 1) * SLOT; slot >= slots; slot -= SLOT) {
      const address = memory.getUint8(slot) & LEAF.isLeaf ? 0 : memory.getUint32(slot, true);
      const alias = aliasRow && !isExtra(memory, slot) ? memory.getUint16(aliasRow + 2 * --position, true) : 0;
      const symbol = address ? memory.getUint16(address + RECORD.symbol, true) : memory.getUint8(slot + LEAF.symbol);
      const start = end - (address ? memory.getUint32(address + RECORD.size, true) : memory.getUint8(slot + LEAF.size));
      const type = (alias || symbol) < types.length ? types[alias || symbol] : undefined;
      if (address || type) pending.push({ address, type, start, end, parent, depth });
      end = start - (address ? memory.getUint32(address + RECORD.padding, true) : memory.getUint8(slot + LEAF.padding));
    }
  };

  queue(top.id, 1, 0, top.endIndex * BYTES_IN_UNIT, root, 0);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { address, type, start, end } = next;
    let { parent, depth } = next;
    // A long concatenation is flat to its author, so it must not count as nesting.
    if (type && !(type === 'binary_expression' && parent.type === type)) {
      const node = { type, start: start / BYTES_IN_UNIT, end: end / BYTES_IN_UNIT, children: [] };
      parent.children.push(node);
      parent = node;
      if (++depth > LIMITS.nesting) throw new Error(TOO_DEEP);
    }
    const count = address && memory.getUint32(address + RECORD.childCount, true);
    if (count === 0) continue;
    const production = memory.getUint16(address + RECORD.production, true);
    queue(address - count * SLOT, count, production && aliases + 2 * production * aliasesInRow, end, parent, depth);
  }
}

/** An extra, such as a comment, has no place in its parent's production. */
function isExtra(memory: DataView, slot: number): boolean {
  const first = memory.getUint8(slot);
  if (first & LEAF.isLeaf) return (first & LEAF.isExtra) !== 0;
  return (memory.getUint8(memory.getUint32(slot, true) + RECORD.flags) & RECORD.isExtra) !== 0;
}

function countPlaced(memory: DataView, slots: number, count: number): number {
  let placed = 0;
  for (let at = 0; at < count; at++) if (!isExtra(memory, slots + at * SLOT)) placed++;
  return placed;
}
