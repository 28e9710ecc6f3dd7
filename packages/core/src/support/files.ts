import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeError, UsageError } from './errors.ts';

/**
 * A reader sees the old file or the new one, never a part. write-file-atomic cannot serve: when the
 * disk fills, it takes a short write for a whole one.
 */
export function writeWhole(path: string, data: string | Buffer): void {
  const temporary = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporary, data);
    renameSync(temporary, path);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw new UsageError(`Cannot write ${path}: ${describeError(error)}.`);
  }
}
