/**
 * A test's hash survives added tags by itself. That of a class, or of a test that loses a tag, is renewed in the
 * override file. Two files cannot change at once, so a note of what is due outlives an interruption.
 */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { checkStored, openStored } from '../stored/file.ts';
import { writeWhole } from '../support/files.ts';
import { respell } from '../support/respell.ts';
import { decode, sha256 } from '../support/text.ts';
import { editUserFile, whileLocked } from '../support/user-file.ts';
import type { Patch } from './patch.ts';

const HASH = /(?<=\btestHash['"]?:\s*['"]?)[\da-f]{64}/gi;
const noteSchema = z.object({
  file: z.string(),
  sha256: z.string(),
  renewals: z.array(z.tuple([z.string(), z.string()])),
});

/** The edit of the override file that these renewals call for. */
export function renewed(
  saved: Buffer,
  renewals: Patch['renewals'],
): Pick<Patch, 'before' | 'after' | 'bytes' | 'count'> | undefined {
  const hashes = new Map(renewals);
  const before = decode(saved);
  let count = 0;
  const after = before.replace(HASH, (hash) => {
    count += Number(hashes.has(hash.toLowerCase()));
    return hashes.get(hash.toLowerCase()) ?? hash;
  });
  return count > 0 ? { before, after, bytes: respell(saved, after), count } : undefined;
}

export class Renewals {
  /** How many hashes it has renewed. */
  count = 0;
  private readonly note: string;
  private named?: { saved: Buffer; hashes: Set<string> };

  constructor(
    private readonly root: string,
    private readonly overrideFile: string,
  ) {
    this.note = `${overrideFile}.pending`;
  }

  /** Somebody may save the file at any time, so only its decoding is spared. */
  private namedHashes(): Set<string> {
    const saved = readFileSync(this.overrideFile);
    if (!this.named?.saved.equals(saved))
      this.named = {
        saved,
        hashes: new Set(
          decode(saved)
            .match(HASH)
            ?.map((hash) => hash.toLowerCase()),
        ),
      };
    return this.named.hashes;
  }

  /** Before a patch is written. */
  announce({ file, bytes, renewals }: Patch): void {
    const hashes = this.namedHashes();
    const due = renewals.filter(([hash]) => hashes.has(hash));
    if (due.length > 0) writeWhole(this.note, [JSON.stringify({ file, sha256: sha256(bytes), renewals: due })]);
  }

  /** After it is written, or was to be. */
  async settle(): Promise<void> {
    if (!existsSync(this.note)) return;
    const {
      file,
      sha256: hash,
      renewals,
    } = checkStored(openStored(this.note, 'note of an interrupted write-back'), noteSchema);
    const path = join(this.root, file);
    if (existsSync(path) && sha256(readFileSync(path)) === hash) {
      const edit = await whileLocked(this.overrideFile, () =>
        editUserFile(this.overrideFile, (saved) => saved && renewed(saved, renewals)),
      );
      this.count += edit?.count ?? 0;
    }
    rmSync(this.note, { force: true });
  }
}
