/** Editing works on decoded text with `\n` line ends. This puts an edited text back as its file was saved. */
import { isUtf8 } from 'node:buffer';
import { diffArrays } from 'diff';
import { UsageError } from './errors.ts';
import { decode } from './text.ts';

const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

/** Untouched lines keep their bytes. Throws if a new line cannot be written in the file's encoding. */
export function respell(saved: Buffer, edited: string): Buffer {
  const mark = /^(?:efbbbf|fffe|feff)/.exec(saved.toString('hex', 0, 3))?.[0] ?? '';
  const isWide = mark.length === 4;
  const ordered = (bytes: Buffer): Buffer => (mark === 'feff' ? Buffer.from(bytes).swap16() : bytes);
  // Latin-1 carries any bytes through a string unharmed.
  const carrier = isWide ? 'utf16le' : 'latin1';
  const savedLines = linesOf(ordered(saved.subarray(mark.length / 2)).toString(carrier));
  const isUnicode = isWide || isUtf8(saved);

  let at = 0;
  const lines = diffArrays(linesOf(decode(saved)), linesOf(edited)).flatMap(({ value, added, removed }) => {
    if (!added) {
      at += value.length;
      return removed ? [] : savedLines.slice(at - value.length, at);
    }
    if (!isUnicode && value.some((line) => /[^\0-\x7f]/.test(line)))
      throw new UsageError('the file is not UTF-8, and a changed line is not plain ASCII. Save it as UTF-8');
    const near = [savedLines[at - 1], savedLines[0]].map((line) => /\r\n?$|\n$/.exec(line ?? '')?.[0]);
    const lineEnd = near.find(Boolean) ?? '\n';
    return value.map((line) => (isWide ? line : Buffer.from(line).toString(carrier)).replace('\n', lineEnd));
  });
  return Buffer.concat([Buffer.from(mark, 'hex'), ordered(Buffer.from(lines.join(''), carrier))]);
}
