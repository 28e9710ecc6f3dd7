import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeError } from '../support/errors.ts';
import { writeWhole } from '../support/files.ts';
import type { Log } from '../support/terminal.ts';
import { sha256 } from '../support/text.ts';

const MOST_BYTES = 512 * 1024 * 1024;
const KEY_LENGTH = 64;

/**
 * Files' facts as JSON, by a hash of path and content. One scan's entries share a file, because
 * opening thousands would cost more than the rest of a warm run. The first line is a checksum, so a
 * damaged file is a miss; of two parallel runs the later one wins.
 */
export class FactsCache {
  private readonly stored = new Map<string, Buffer>();
  private readonly used = new Map<string, Buffer>();
  private readonly path: string;
  private isChanged = false;

  /** `scan` names all that the facts depend on besides the files: analyser, settings and paths. */
  constructor(
    private readonly folder: string,
    scan: string,
  ) {
    this.path = join(folder, `${sha256(scan).slice(0, 32)}.facts`);
    let bytes: Buffer;
    try {
      bytes = readFileSync(this.path);
    } catch {
      return;
    }
    const body = bytes.subarray(KEY_LENGTH + 1);
    if (bytes.toString('latin1', 0, KEY_LENGTH) !== sha256(body)) return;
    for (let start = 0; start < body.length;) {
      const end = body.indexOf('\n', start) + 1;
      this.stored.set(body.toString('latin1', start, start + KEY_LENGTH), body.subarray(start, end));
      start = end;
    }
  }

  get(key: string): string | undefined {
    const line = this.stored.get(key);
    if (line) this.used.set(key, line);
    return line?.toString('utf8', KEY_LENGTH);
  }

  set(key: string, json: string): void {
    this.used.set(key, Buffer.from(`${key}${json}\n`));
    this.isChanged = true;
  }

  saveOrWarn(log: Log): void {
    try {
      this.save();
    } catch (error) {
      log.warn(
        `The cache in ${dirname(this.folder)} could not be written: ${describeError(error).replace(/\.$/, '')}. The next run will be slower.`,
      );
    }
  }

  private save(): void {
    if (!this.isChanged) return;
    const body = Buffer.concat([...this.used.values()]);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeWhole(this.path, [`${sha256(body)}\n`, body]);
    this.evictOldest();
  }

  private evictOldest(): void {
    const files = readdirSync(this.folder).flatMap((name) => {
      const path = join(this.folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, size: stats.size, time: stats.mtimeMs }] : [];
    });
    let total = 0;
    for (const { path, size } of files.sort((a, b) => b.time - a.time)) {
      total += size;
      if (total > MOST_BYTES) rmSync(path, { force: true });
    }
  }
}
