/** Reads source files, and tells without reading whether one is as it was. */
import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import type { FileFacts } from '../model/facts.ts';
import { LIMITS } from '../model/limits.ts';
import { describeError } from '../support/errors.ts';
import { NOT_UTF8, sha256 } from '../support/text.ts';

export type Problem = NonNullable<FileFacts['problem']>;

/** A file as it was read: its stamp, and the hash of its bytes. */
export interface Version {
  stamp: string;
  hash: string;
}

/** A file system's clock moves in steps, and two writes within one have the same time. */
const RACY_MS = 100;

/**
 * Differs after any write, as nobody can set a file's change time back. It is empty where that does
 * not hold: for a file that has just been written, and on a file system that keeps coarse times.
 */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return ctimeMs % 10 === 0 || Date.now() - ctimeMs < RACY_MS ? '' : `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}

export function readSource(path: string): Buffer {
  // Not blocking, so that a named pipe cannot hang the scan.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(descriptor);
    if (size > LIMITS.fileBytes) throw new Error(`it is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB`);
    const buffer = Buffer.allocUnsafe(size || 1);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}

export const readingProblem = (file: string, error: unknown): Problem => ({
  message: `The file could not be read: ${file.includes('\ufffd') ? `its name ${NOT_UTF8}` : describeError(error)}.`,
});

/** `known` itself if the stamp vouches for it. A new checkout has new stamps and the same bytes. */
export function versionOf(path: string, stamp: string, known?: Version): Version {
  return stamp !== '' && known?.stamp === stamp ? known : { stamp, hash: sha256(readSource(path)) };
}
