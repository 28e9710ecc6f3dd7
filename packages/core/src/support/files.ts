import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { describeError, UsageError } from './errors.ts';

/** A reader sees the old file or the new one, never a part. */
export function writeWhole(path: string, data: string | Buffer): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, data, { fsync: false });
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${describeError(error)}.`);
  }
}
