import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Spooled {
  start: number;
  length: number;
}

/** Keeps texts out of memory until they are needed. Its file has no name, so a killed run leaves nothing behind. */
export class Spool {
  private readonly descriptor: number;
  private size = 0;

  constructor(folder: string) {
    const path = join(folder, `${randomUUID()}.tmp`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.descriptor = openSync(path, 'wx+');
    rmSync(path);
  }

  add(text: string): Spooled {
    const place = { start: this.size, length: Buffer.byteLength(text) };
    writeFileSync(this.descriptor, text);
    this.size += place.length;
    return place;
  }

  read({ start, length }: Spooled): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, length, start));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
