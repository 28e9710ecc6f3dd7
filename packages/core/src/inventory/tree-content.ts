/** What the project's code consists of, whatever its commit, its times and its line ends. */
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { unique } from '../support/collections.ts';
import { askGit } from '../support/git.ts';
import { gitWorkTree } from '../support/paths.ts';
import { sha256, withUnixLineEnds } from '../support/text.ts';
import { isCode, isNewCode, isOutput } from './code-files.ts';
import { listAround } from './files.ts';

export interface TreeContent {
  /** Each file of code, with the id that git gives or would give its bytes. */
  files: Map<string, string>;
  digest: string;
}

/** Settings and data that people write. Of files that git does not track, any other kind may be a run's output. */
const SETTINGS = [
  '*.{yaml,yml,toml,ini,cfg,properties,rego,sql,gradle,csproj}',
  '{package.json,pom.xml,go.mod,Makefile}',
].map((pattern) => `**/${pattern}`);
const isSetting = picomatch(SETTINGS);
const isUntrackedCode = (file: string): boolean => isNewCode(file) || (isSetting(file) && !isOutput(file));

function blobId(path: string, algorithm: string): string | undefined {
  try {
    const bytes = withUnixLineEnds(readFileSync(path));
    return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  } catch {
    return undefined;
  }
}

/** Git's index has the ids of the unchanged files, so only the others are read. */
async function filesByGit(root: string, prefix = ''): Promise<[file: string, id: string | undefined][]> {
  const records = await askGit(
    join(root, prefix),
    'ls-files',
    '-v',
    '--stage',
    '--modified',
    '--others',
    '--exclude-standard',
  );
  const parsed = records.map((record) => /^(.) (?:(\d{6}) (\w+) \d\t)?([^]*)$/.exec(record) ?? []);
  const algorithm = parsed.some(([, , , id]) => id?.length === 64) ? 'sha256' : 'sha1';
  const files: [string, string | undefined][] = [];
  for (const [, tag, mode, id, name = ''] of parsed) {
    const file = prefix + name;
    const isSubmodule = mode === '160000';
    if (isSubmodule && existsSync(join(root, file, '.git'))) {
      if (tag !== 'C') files.push(...(await filesByGit(root, `${file}/`)));
    } else if (tag === 'H' || isSubmodule) files.push([file, id]);
    else if (tag !== '?' || isUntrackedCode(file))
      // A sparse checkout leaves files out, and is the same code.
      files.push([file, blobId(join(root, file), algorithm) ?? (tag === 'S' ? id : undefined)]);
  }
  return files;
}

function filesByWalking(root: string): [file: string, id: string | undefined][] {
  const settings = globSync(SETTINGS, { cwd: root, followSymbolicLinks: false, ignore: ['**/node_modules'] });
  return [...listAround(root, ['.']), ...settings]
    .filter(isUntrackedCode)
    .map((file) => [file, blobId(join(root, file), 'sha1')]);
}

/** `except` are files that the run is meant to write. */
export async function readTreeContent(root: string, except: readonly string[] = []): Promise<TreeContent> {
  // The report says so where git refuses.
  const found = gitWorkTree(root) === root ? await filesByGit(root).catch(() => undefined) : undefined;
  const files = new Map<string, string>();
  const written = new Set(except);
  // A changed file comes twice, and the later record holds.
  for (const [file, id] of new Map(found ?? filesByWalking(root)))
    if (id !== undefined && isCode(file) && !written.has(file)) files.set(file, id);
  return {
    files,
    digest: sha256(
      [...files.keys()]
        .sort()
        .map((file) => `${file}\0${files.get(file) ?? ''}`)
        .join('\n'),
    ),
  };
}

export function filesThatDiffer(before: TreeContent['files'], after: TreeContent['files']): string[] {
  return unique([...before.keys(), ...after.keys()]).filter((file) => before.get(file) !== after.get(file));
}

/** An edit that was undone leaves only this trace. Nobody can set a file's change time back. */
export function filesWrittenSince(root: string, { files }: TreeContent, since: number): string[] {
  const now = Date.now() + 1;
  return [...files.keys()].filter((file) => {
    const changed = statSync(`${root}/${file}`, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    // `since` is cut to whole milliseconds.
    return changed >= since + 1 && changed <= now;
  });
}
