/** A pack on disk: a folder or a zip. */
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { describeError, UsageError } from '../support/errors.ts';
import { writeWhole } from '../support/files.ts';
import { projectPath } from '../support/paths.ts';
import { compareText } from '../support/text.ts';
import { ATTESTATION, type PackFiles } from './attestation.ts';

const MOST_BYTES = 512 * 2 ** 20;
const MOST_FILES = 1000;

export interface Opened {
  files: PackFiles;
  /** What is wrong with the container itself. */
  faults: string[];
  /** Where the folder lies, if a pack that was to replace it was interrupted. */
  setAside?: string;
}

const asideOf = (path: string): string => `${resolve(path)}.replaced`;

/** A zip keeps local time, so a local date gives the same bytes everywhere. */
const zipped = (files: PackFiles): Buffer =>
  Buffer.from(
    zipSync(Object.fromEntries([...files].sort(([a], [b]) => compareText(a, b))), { mtime: new Date(2000, 0, 1) }),
  );

function sizeCounter(path: string): (bytes: number) => void {
  let total = 0;
  let count = 0;
  return (bytes) => {
    if ((total += bytes) > MOST_BYTES || ++count > MOST_FILES)
      throw new UsageError(
        `The pack ${path} is past the limit of ${MOST_BYTES / 2 ** 20} MB or ${MOST_FILES} files. Pack less, with -no-source or -control.`,
      );
  };
}

/** All of it appears, or nothing. `mayReplace` is asked of a folder that is not empty. */
export function writePack(path: string, files: PackFiles, mayReplace: () => boolean): void {
  const count = sizeCounter(path);
  for (const { length } of files.values()) count(length);
  if (/\.zip$/i.test(path)) {
    writeWhole(path, [zipped(files)]);
    return;
  }
  // An earlier run was interrupted between its two steps.
  if (!existsSync(path) && existsSync(asideOf(path))) renameSync(asideOf(path), path);
  if (existsSync(path) && !(statSync(path).isDirectory() && (readdirSync(path).length === 0 || mayReplace())))
    throw new UsageError(`${path} holds something else than an untouched pack. Name a new folder with -out.`);
  let temporary: string | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    temporary = mkdtempSync(`${resolve(path)}.`);
    for (const [name, content] of files) {
      mkdirSync(dirname(join(temporary, 'pack', name)), { recursive: true });
      writeFileSync(join(temporary, 'pack', name), content);
    }
    // No folder can take the place of another in one step. The old one stays whole until the new one is there.
    if (existsSync(asideOf(path))) {
      if (!existsSync(join(asideOf(path), ATTESTATION))) throw new Error(`${asideOf(path)} is in the way`);
      renameSync(asideOf(path), join(temporary, 'older'));
    }
    const replaces = existsSync(path);
    if (replaces) renameSync(path, asideOf(path));
    renameSync(join(temporary, 'pack'), path);
    if (replaces) renameSync(asideOf(path), join(temporary, 'old'));
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${describeError(error)}.`);
  } finally {
    if (temporary) rmSync(temporary, { recursive: true, force: true });
  }
}

function openFolder(path: string): Opened {
  const opened: Opened = { files: new Map(), faults: [] };
  const count = sizeCounter(path);
  const read = (folder: string): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const full = join(folder, entry.name);
      count(entry.isFile() ? statSync(full).size : 0);
      if (entry.isDirectory()) read(full);
      else if (entry.isFile()) opened.files.set(projectPath(path, full), readFileSync(full));
      else opened.faults.push(`Not a plain file: ${projectPath(path, full)}`);
    }
  };
  read(path);
  return opened;
}

function openZip(path: string): Opened {
  sizeCounter(path)(statSync(path).size);
  const bytes = readFileSync(path);
  const count = sizeCounter(path);
  const seen: Set<string> = new Set();
  const faults: string[] = [];
  let entries: [string, Uint8Array][];
  try {
    // The sizes are counted first, and nothing is inflated beyond the size that it states.
    unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        count(Math.max(size, originalSize));
        if (seen.has(name) || name === '__proto__') faults.push(`Added: ${name} (a second entry of this name)`);
        seen.add(name);
        return false;
      },
    });
    entries = Object.entries(unzipSync(bytes)).filter(([name, { length }]) => !name.endsWith('/') || length > 0);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return { files: new Map(), faults: ['It is not a whole zip.'] };
  }
  // Somebody may have zipped the pack's folder.
  const prefix = entries.find(([name]) => name.endsWith(`/${ATTESTATION}`))?.[0].slice(0, -ATTESTATION.length) ?? '';
  const cut = entries.every(([name]) => name.startsWith(prefix)) ? prefix.length : 0;
  const files = new Map(entries.map(([name, content]) => [name.slice(cut), Buffer.from(content)]));
  // Another program's zip of the same files is fine. One of ours with altered headers might unpack differently elsewhere.
  const own = zipped(files);
  const isAltered = bytes.length === own.length ? !bytes.equals(own) : bytes.includes(own);
  return { files, faults: isAltered ? [...faults, "Changed: the zip's own structure"] : faults };
}

export function openPack(path: string): Opened {
  try {
    if (!existsSync(path) && existsSync(asideOf(path)))
      return { ...openFolder(asideOf(path)), setAside: asideOf(path) };
    return statSync(path).isDirectory() ? openFolder(path) : openZip(path);
  } catch (error) {
    throw error instanceof UsageError
      ? error
      : new UsageError(
          `Cannot read the pack ${path}: ${describeError(error)}. Name the zip or the folder that "pack" wrote.`,
        );
  }
}
