import type { NamedResult } from '../../model/results.ts';
import { kept } from './xml.ts';

/** Past this many passed rows of one method, more are only counted, so that millions of them fit in memory. */
const MOST_ROWS = 2000;

/** A file's results, held in little memory. */
export class ResultList {
  readonly results: NamedResult[] = [];
  private readonly rows = new Map<string, { count: number; last: NamedResult }>();
  private readonly known = new Map<string, string>();

  add(read: NamedResult): void {
    const method =
      read.status === 'passed' && /^[\w$]+(?:\([\w$., [\]]*\)(?=\[)|(?=\[)|(?=\(.*\)$))/.exec(read.name)?.[0];
    const key = method && `${read.className} ${read.file ?? ''} ${method}`;
    const rows = key ? this.rows.get(key) : undefined;
    if (rows && ++rows.count > MOST_ROWS) {
      rows.last.count = rows.count - MOST_ROWS + 1;
      return;
    }
    const result = {
      ...read,
      name: kept(read.name),
      className: this.shared(read.className),
      file: read.file === undefined ? undefined : this.shared(read.file),
    };
    this.results.push(result);
    if (rows) rows.last = result;
    else if (key) this.rows.set(kept(key), { count: 1, last: result });
  }

  /** One copy for all the results that repeat it. */
  private shared(text: string): string {
    const copy = this.known.get(text) ?? kept(text);
    this.known.set(copy, copy);
    return copy;
  }
}
