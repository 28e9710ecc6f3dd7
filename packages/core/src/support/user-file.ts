/** Changing a file that is the user's own, and that they or another process may be changing too. */
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { describeError, errorCode, UsageError } from './errors.ts';
import { writeWhole } from './files.ts';

const MOST_ATTEMPTS = 5;

export class KeptChanging extends UsageError {}

/** What the file that is open holds now, whatever has become of its name. */
function contentOf(descriptor: number): Buffer {
  const bytes = Buffer.alloc(fstatSync(descriptor).size);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0));
}

/** Returns false, and changes nothing, if the file no longer holds `saved`. It keeps its owner and mode, and stays a link if it is one. */
function replace(path: string, saved: Buffer | undefined, content: Buffer): boolean {
  if (!existsSync(path)) return !saved && writeWhole(path, [content], () => !existsSync(path));
  const real = realpathSync(path);
  const old = openSync(real, 'r');
  const put = (bytes: Buffer, isReady: () => boolean): boolean =>
    writeWhole(real, [bytes], (descriptor) => {
      const { uid, gid, mode } = fstatSync(old);
      const made = fstatSync(descriptor);
      if (made.uid !== uid || made.gid !== gid) fchownSync(descriptor, uid, gid);
      fchmodSync(descriptor, mode);
      return isReady();
    });
  try {
    if (!saved || !put(content, () => readFileSync(real).equals(saved))) return false;
    // An editor may have written to the old file in the moment before it was replaced.
    const last = contentOf(old);
    if (!last.equals(saved)) put(last, () => true);
    return last.equals(saved);
  } finally {
    closeSync(old);
  }
}

/**
 * Gives `edit` what the file holds, and writes what it returns. Where the file was saved meanwhile, it starts
 * again from the new content. Returns the edit that was written.
 */
export async function editUserFile<T extends { bytes: Buffer }>(
  path: string,
  edit: (saved: Buffer | undefined) => Promise<T | undefined> | T | undefined,
): Promise<T | undefined> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const saved = existsSync(path) ? readFileSync(path) : undefined;
    const edited = await edit(saved);
    if (!edited || replace(path, saved, edited.bytes)) return edited;
  }
  throw new KeptChanging(`${path} kept changing while it was edited, and is left as it is. Try again.`);
}

/** Lets one process at a time do `work` on a file. The lock of one that was killed lapses. */
export async function whileLocked<T>(path: string, work: () => Promise<T>): Promise<T> {
  const retries = { retries: 400, factor: 1.2, minTimeout: 20, maxTimeout: 200 };
  mkdirSync(dirname(path), { recursive: true });
  const release = await lock(path, { realpath: false, retries, onCompromised: () => undefined }).catch(
    (error: unknown) => {
      throw new UsageError(
        errorCode(error) === 'ELOCKED'
          ? `Another MethodAtlas is changing ${path}. Try again when it has finished.`
          : `Cannot write ${path}: ${describeError(error)}.`,
      );
    },
  );
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}
