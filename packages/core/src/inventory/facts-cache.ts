import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Version } from './source-file.ts';
import { Spool, type Spooled } from './spool.ts';
import { ANALYSER, VERSION } from '../support/build-info.ts';
import { memoize } from '../support/collections.ts';
import { describeError } from '../support/errors.ts';
import { writeWhole } from '../support/files.ts';
import type { Log } from '../support/terminal.ts';
import { sha256 } from '../support/text.ts';

const MOST_BYTES = 512 * 1024 * 1024;
const PARTS = 32;
const SUM_LENGTH = 8;
export const WHOLE_PROJECT = '.';

export interface Cached extends Version {
  json: Buffer | string;
}

/** New facts take as much memory again as text, so they wait on disk until they are saved. */
interface Entry extends Version {
  json: Buffer | Spooled;
}

/** A file, and which of its readings. */
type Head = [key: string, stamp: string, hash: string, length: number];

interface Part {
  path: string;
  entries: Map<string, Entry>;
  used: Set<string>;
  isChanged: boolean;
}

const keyOf = (file: string, reading: string): string => `${reading} ${file}`;
const fileOf = (key: string): string => key.slice(key.indexOf(' ') + 1);
const sumText = (sum: number): string => sum.toString(16).padStart(SUM_LENGTH, '0');

/** A checksum, a line with each entry's head, and their JSON. A damaged part is empty. */
function readEntries(path: string): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return entries;
  }
  if (bytes.toString('latin1', 0, SUM_LENGTH) !== sumText(crc32(bytes.subarray(SUM_LENGTH)))) return entries;
  let start = bytes.indexOf('\n') + 1;
  for (const [key, stamp, hash, length] of JSON.parse(bytes.toString('utf8', SUM_LENGTH, start)) as Head[])
    entries.set(key, { stamp, hash, json: bytes.subarray(start, (start += length)) });
  return entries;
}

/**
 * What was learned from a project's files, for all commands and paths. It is split by folder into a few
 * parts: one file each would be slow to open, and one for all slow to write after an edit. Of two parallel
 * runs the later one wins.
 */
export class FactsCache {
  private readonly folder: string;
  private readonly name: string;
  private readonly parts = new Map<string, Part>();
  private spool: Spool | undefined;
  /** The first reason why the cache cannot be written. */
  private failure: string | undefined;

  /** `settings` are all that the facts depend on besides the files and the analyser. */
  constructor(
    cacheFolder: string,
    private readonly root: string,
    settings: unknown,
  ) {
    this.folder = join(cacheFolder, 'files');
    this.name = sha256(JSON.stringify([VERSION, ANALYSER, root, settings])).slice(0, 32);
  }

  private partNamed(name: string): Part {
    let part = this.parts.get(name);
    if (!part) {
      const path = join(this.folder, `${this.name}.${name}.facts`);
      this.parts.set(name, (part = { path, entries: readEntries(path), used: new Set(), isChanged: false }));
    }
    return part;
  }

  private readonly partOfFolder = memoize((folder: string) => this.partNamed(String(crc32(folder) % PARTS)));

  /** What is known of the project as a whole has a part for each reading. */
  private partOf(file: string, reading: string): Part {
    return file === WHOLE_PROJECT
      ? this.partNamed(reading)
      : this.partOfFolder(file.slice(0, file.lastIndexOf('/') + 1));
  }

  get(file: string, reading: string): Cached | undefined {
    const { entries, used } = this.partOf(file, reading);
    const key = keyOf(file, reading);
    used.add(key);
    const entry = entries.get(key);
    return entry && { ...entry, json: this.bytesOf(entry) };
  }

  private bytesOf({ json }: Entry): Buffer {
    return Buffer.isBuffer(json) ? json : (this.spool?.read(json) ?? Buffer.alloc(0));
  }

  set(file: string, reading: string, { stamp, hash, json }: Cached): void {
    this.unlessFailed(() => {
      const part = this.partOf(file, reading);
      const kept = typeof json === 'string' ? (this.spool ??= new Spool(this.folder)).add(json) : json;
      part.entries.set(keyOf(file, reading), { stamp, hash, json: kept });
      part.isChanged = true;
    });
  }

  private unlessFailed(write: () => void): void {
    try {
      if (this.failure === undefined) write();
    } catch (error) {
      this.failure = describeError(error).replace(/\.$/, '');
    }
  }

  /** The last use of a cache. */
  saveOrWarn(log: Log): void {
    this.unlessFailed(() => {
      const changed = [...this.parts.values()].filter(({ isChanged }) => isChanged);
      const grows = changed.some(({ path }) => !existsSync(path));
      for (const part of changed) this.save(part);
      if (grows) this.evictOldest();
    });
    if (this.failure !== undefined)
      log.warn(
        `The cache in ${dirname(this.folder)} could not be written: ${this.failure}. The next run will be slower.`,
      );
    this.spool?.close();
    this.spool = undefined;
    // They take about as much memory as the facts.
    for (const { entries } of this.parts.values()) entries.clear();
  }

  private save({ path, entries, used }: Part): void {
    const kept = [...entries].filter(([key]) => used.has(key) || existsSync(join(this.root, fileOf(key))));
    const heads = kept.map(([key, { stamp, hash, json }]): Head => [key, stamp, hash, json.length]);
    const body = Buffer.concat([
      Buffer.from(`${JSON.stringify(heads)}\n`),
      ...kept.map(([, entry]) => this.bytesOf(entry)),
    ]);
    writeWhole(path, [sumText(crc32(body)), body]);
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
