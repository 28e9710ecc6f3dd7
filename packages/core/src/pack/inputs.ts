/** The files that shaped a report: found by their hashes, and copied without what is private. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, resolve } from 'node:path';
import { stringify } from 'yaml';
import type { Input } from '../model/atlas.ts';
import { ENTRY_KEYS } from '../overrides/schema.ts';
import { UsageError } from '../support/errors.ts';
import { decode, sha256 } from '../support/text.ts';
import { isRecord } from '../support/validation.ts';
import { readYamlFile } from '../support/yaml-file.ts';

export interface PackedInput extends Input {
  /** Its path in the pack. */
  name: string;
  content: Buffer;
}

const SECRET = /^(?:ai)?(?:apiKey|headers)$/i;
const ABSOLUTE = /^(?:\/(?!\/)|[a-z]:[\\/]|\\\\|~\/)/i;
const PATH_KEY =
  /(?:file|dir|cache(?:out)?|mapping)$|^(?:out|baseline|config|controls|results|mutations|frameworks|exclude|code)$/i;

/** `folders` are where the project may be. */
export function withoutOwnPaths(text: string, folders: readonly string[]): string {
  const spelled = (folder: string): string => JSON.stringify(folder).slice(1, -1);
  const long = [...folders, homedir()].filter((folder) => folder.length > 4);
  return long.reduce((rest, folder) => rest.replaceAll(`${spelled(folder)}/`, ''), text);
}

function publicPart(value: unknown, key = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => publicPart(item, key));
  if (typeof value === 'string')
    return PATH_KEY.test(key) && ABSOLUTE.test(value) ? `…/${value.split(/[\\/]/).at(-1) ?? ''}` : value;
  if (!isRecord(value)) return value;
  // An entry's note, and any key that is not known, is for the file's own readers.
  const isKept = (name: string): boolean =>
    !SECRET.test(name) && (key !== 'overrides' || (name !== 'note' && ENTRY_KEYS.some((known) => known === name)));
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, item]) =>
      isKept(name) && item !== null ? [[name, publicPart(item, name)]] : [],
    ),
  );
}

/** A file with nothing to take out keeps its bytes, and so its hash. Comments may hold anything. */
function contentOf(role: Input['role'], path: string, hasSource: boolean): Buffer {
  const bytes = readFileSync(path);
  if (role === 'baseline') {
    const isCode = (key: string): boolean => key === 'source' || key === 'expects' || key === 'code';
    const replacer = (key: string, value: unknown): unknown =>
      !isCode(key) ? value : Array.isArray(value) ? [] : undefined;
    return hasSource ? bytes : Buffer.from(`${JSON.stringify(JSON.parse(decode(bytes)), replacer)}\n`);
  }
  if (role === 'answers' || (role === 'controls' && /\.(?:json|[ct]sv)$/i.test(path))) return bytes;
  const { value, text } = readYamlFile(path, `${role} file`, 'overrides');
  const kept = publicPart(value);
  if (JSON.stringify(kept) === JSON.stringify(value) && !/(?:^|\s)#/.test(text)) return bytes;
  const head =
    '# A copy without comments, notes, keys and absolute paths. The report states the hash of the original.\n';
  return Buffer.from(head + stringify(kept ?? {}, { schema: 'failsafe', lineWidth: 0, aliasDuplicateObjects: false }));
}

export function packedInputs(inputs: readonly Input[], folders: readonly string[], hasSource: boolean): PackedInput[] {
  const packed: PackedInput[] = [];
  const faults: string[] = [];
  for (const input of inputs.filter(({ role }) => role !== 'report')) {
    const { role, file } = input;
    const present = folders.map((folder) => resolve(folder, file)).filter((path) => existsSync(path));
    const path = present.find((each) => sha256(readFileSync(each)) === input.sha256);
    // Results are not packed, and often stay behind in the job that made them, or differ by shard.
    const isResults = role === 'results' || role === 'mutations';
    const isOneOfSeveral = inputs.some((other) => other !== input && other.file === file);
    if (!path && (!isResults || (present.length > 0 && !isOneOfSeveral)))
      faults.push(
        `The ${role} file ${file} ${present.length > 0 ? 'has changed since the report was written' : 'is not here; run pack in the project'}.`,
      );
    if (!path || isResults) continue;
    const own = posix
      .basename(file)
      .replace(/^\./, '')
      .replace(/[^\w.-]/g, '_');
    const name = `inputs/${packed.some((each) => each.name.toLowerCase() === `inputs/${own}`.toLowerCase()) ? `${packed.length}-` : ''}${own}`;
    packed.push({ ...input, name, content: contentOf(role, path, hasSource) });
  }
  if (faults.length > 0) throw new UsageError([...faults, 'Nothing was packed. Write the report again.'].join('\n'));
  return packed;
}
