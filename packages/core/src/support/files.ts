import { createHash, randomUUID } from 'node:crypto';
import {
  chmodSync,
  closeSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { describeError, UsageError } from './errors.ts';

/**
 * A reader sees the old file or the new one, never a part. write-file-atomic cannot serve: when the
 * disk fills, it takes a short write for a whole one.
 */
export function writeWhole(path: string, pieces: Iterable<string | Buffer> & object): void {
  const temporary = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const descriptor = openSync(temporary, 'w');
    try {
      for (const piece of pieces) writeFileSync(descriptor, piece);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, path);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw new UsageError(`Cannot write ${path}: ${describeError(error)}.`);
  }
}

/** Replaces the content of a user's own file, which keeps its mode, and stays a link if it is one. */
export function rewrite(path: string, content: Buffer): void {
  const real = existsSync(path) ? realpathSync(path) : undefined;
  const mode = real && statSync(real).mode;
  writeWhole(real ?? path, [content]);
  if (real && mode) chmodSync(real, mode);
}

/** SHA-256 of a file of any size. */
export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) hash.update(chunk);
  return hash.digest('hex');
}
