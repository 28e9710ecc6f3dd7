import type { Entry } from '../model/atlas.ts';
import { isSecurity } from '../model/entry.ts';
import { LineIndex } from '../support/lines.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { sha256, shorten } from '../support/text.ts';

const LONGEST_EXCERPT = 12_000;

/** Adds the source of security tests, as long as it is still the source that was analysed. */
export function withExcerpts(root: string, entries: Entry[]): Entry[] {
  const project = new ProjectFiles(root);
  let current: { file: string; text: string; lines: LineIndex } | undefined;
  return entries.map((entry) => {
    if (!isSecurity(entry) || entry.test.knownFrom) return entry;
    const { file, startLine, startColumn, endLine, endColumn, testHash } = entry.test;
    if (current?.file !== file) {
      const text = project.read(file);
      current = { file, text, lines: new LineIndex(text) };
    }
    const { text, lines } = current;
    const start = lines.offset(startLine, startColumn);
    const own = text.slice(start, lines.offset(endLine, endColumn));
    if (sha256(own) !== testHash) return entry;
    const indent = /^\s*/.exec(text.slice(lines.offset(startLine, 1), start))?.[0] ?? '';
    return { ...entry, source: shorten(indent + own, LONGEST_EXCERPT) };
  });
}
