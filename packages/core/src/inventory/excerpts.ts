import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../model/atlas.ts';
import { isSecurity } from '../model/entry.ts';
import { decode, sha256, shorten } from '../support/text.ts';

const LONGEST_EXCERPT = 12_000;

/** Adds the source of security tests, as long as it is still the source that was analysed. */
export function withExcerpts(root: string, entries: Entry[]): Entry[] {
  let current = { file: '', lines: [] as string[] };
  return entries.map((entry) => {
    if (!isSecurity(entry)) return entry;
    const { file, startLine, startColumn, endLine, endColumn, testHash } = entry.test;
    if (current.file !== file) current = { file, lines: linesOf(join(root, file)) };
    const lines = current.lines.slice(startLine - 1, endLine);
    const whole = lines.join('\n');
    const end = whole.length - (lines.at(-1)?.length ?? 0) + endColumn - 1;
    const own = whole.slice(startColumn - 1, end);
    if (sha256(own) !== testHash) return entry;
    const indent = /^\s*/.exec(whole)?.[0] ?? '';
    return { ...entry, source: shorten(indent + own, LONGEST_EXCERPT) };
  });
}

function linesOf(path: string): string[] {
  try {
    return decode(readFileSync(path)).split('\n');
  } catch {
    return [];
  }
}
