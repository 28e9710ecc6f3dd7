import { countBelow } from './collections.ts';

/** Turns offsets in a text into 1-based lines and columns and back, whatever its line ends. */
export class LineIndex {
  private readonly starts = [0];

  constructor(text: string) {
    const lineEnd = /\r\n?|\n/g;
    while (lineEnd.test(text)) this.starts.push(lineEnd.lastIndex);
  }

  line(offset: number): number {
    return Math.max(1, countBelow(this.starts, offset + 1));
  }

  offset(line: number, column: number): number {
    return (this.starts[line - 1] ?? Infinity) + column - 1;
  }

  column(offset: number): number {
    return offset - (this.starts[this.line(offset) - 1] ?? 0) + 1;
  }
}
