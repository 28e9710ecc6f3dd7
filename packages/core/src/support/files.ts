import { createHash, randomUUID } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { describeError, UsageError } from './errors.ts';

/**
 * A reader sees the old file or the new one, never a part. write-file-atomic cannot serve: when the
 * disk fills, it takes a short write for a whole one. `isReady` has the last word before the file is replaced.
 */
export function writeWhole(
  path: string,
  pieces: Iterable<string | Buffer> & object,
  isReady: (descriptor: number) => boolean = () => true,
): boolean {
  const temporary = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const descriptor = openSync(temporary, 'w');
    let replaces: boolean;
    try {
      for (const piece of pieces) writeFileSync(descriptor, piece);
      replaces = isReady(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (replaces) renameSync(temporary, path);
    else rmSync(temporary);
    return replaces;
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw new UsageError(`Cannot write ${path}: ${describeError(error)}. Mend that, or choose another place.`);
  }
}

/** SHA-256 of a file of any size. */
export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) hash.update(chunk);
  return hash.digest('hex');
}

/** The clock of a file system lags by a few milliseconds. */
export const wasWrittenSince = (writtenAt: number, time: number): boolean => writtenAt >= time - 5;
