import type { Edit } from '../model/edit.ts';
import type { Span } from '../syntax/expression.ts';

/** Edits do not overlap. Equal ones, such as an import that several tests need, count once. */
export function applyEdits(
  text: string,
  edits: readonly Edit[],
  within: Span = { start: 0, end: text.length },
): string {
  const distinct = new Map(edits.map((edit) => [`${edit.start} ${edit.end} ${edit.text}`, edit]));
  let result = '';
  let from = within.start;
  for (const edit of [...distinct.values()].sort((a, b) => a.start - b.start)) {
    if (edit.start < within.start || edit.end > within.end) continue;
    result += text.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return result + text.slice(from, within.end);
}
