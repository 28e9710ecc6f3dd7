/** The files that shaped a report: found by their hashes, and copied without what is private. */
import { existsSync, readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { stringify } from 'yaml';
import type { Input } from '../model/atlas.ts';
import { ENTRY_KEYS } from '../overrides/schema.ts';
import { isSmallBaseline } from '../stored/baseline.ts';
import { openStored } from '../stored/file.ts';
import { UsageError } from '../support/errors.ts';
import { hashText, sha256 } from '../support/text.ts';
import { isRecord } from '../support/validation.ts';
import { readYamlFile } from '../support/yaml-file.ts';
import { publicPath } from './public-part.ts';

export interface PackedInput extends Input {
  /** Its path in the pack. */
  name: string;
  content: Buffer;
}

const SECRET = /^(?:ai)?(?:apiKey|headers|baseUrl)$/i;
/** Under these keys stand names and prose, which may start with a slash and be no path. */
const PATTERN_KEY = /^(?:method|fqcn|tag|title|reason|justification|displayName|notApplicable)$/;
function publicValues(value: unknown, key = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => publicValues(item, key));
  if (typeof value === 'string') return PATTERN_KEY.test(key) ? value : publicPath(value);
  if (!isRecord(value)) return value;
  // An entry's note, and any key that is not known, is for the file's own readers.
  const isKept = (name: string): boolean =>
    !SECRET.test(name) && (key !== 'overrides' || (name !== 'note' && ENTRY_KEYS.some((known) => known === name)));
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, item]) =>
      isKept(name) && item !== null ? [[name, publicValues(item, name)]] : [],
    ),
  );
}

/** A file with nothing to take out keeps its bytes, and so its hash. Comments may hold anything. */
function contentOf(role: Input['role'], path: string): Buffer {
  const bytes = readFileSync(path);
  if (
    role === 'baseline' ||
    role === 'answers' ||
    role === 'tags' ||
    (role === 'controls' && /\.(?:json|[ct]sv)$/i.test(path))
  )
    return bytes;
  const { value, text } = readYamlFile(path, `${role} file`, 'overrides');
  const kept = publicValues(value);
  if (JSON.stringify(kept) === JSON.stringify(value) && !/(?:^|\s)#/.test(text)) return bytes;
  const head =
    '# A copy without comments, notes, keys and absolute paths. The report states the hash of the original.\n';
  return Buffer.from(head + stringify(kept ?? {}, { schema: 'failsafe', lineWidth: 0, aliasDuplicateObjects: false }));
}

const hasHash = (bytes: Buffer, hash: string): boolean => hashText(bytes) === hash || sha256(bytes) === hash;

/** A baseline and a model's answers quote the source. A whole report that serves as a baseline also holds a runner's words. */
function mayBeCopied(role: Input['role'], path: string, hasSource: boolean): boolean {
  if (role === 'baseline') return hasSource && isSmallBaseline(openStored(path, 'baseline'));
  return hasSource || role !== 'answers';
}

export function packedInputs(inputs: readonly Input[], folders: readonly string[], hasSource: boolean): PackedInput[] {
  const packed: PackedInput[] = [];
  const faults: string[] = [];
  for (const input of inputs.filter(({ role }) => role !== 'report')) {
    const { role, file } = input;
    const present = folders.map((folder) => resolve(folder, file)).filter((path) => existsSync(path));
    const path = present.find((each) => hasHash(readFileSync(each), input.sha256));
    // Results are not packed, and often stay behind in the job that made them, or differ by shard.
    const isResults = role === 'results' || role === 'mutations';
    const isOneOfSeveral = inputs.some((other) => other !== input && other.file === file);
    if (!path && (!isResults || (present.length > 0 && !isOneOfSeveral)))
      faults.push(
        `The ${role} file ${file} ${present.length > 0 ? 'has changed since the report was written' : 'is not here; run pack in the project'}.`,
      );
    if (!path || isResults || !mayBeCopied(role, path, hasSource)) continue;
    const own = posix
      .basename(file)
      .replace(/^\./, '')
      .replace(/[^\w.-]/g, '_');
    const name = `inputs/${packed.some((each) => each.name.toLowerCase() === `inputs/${own}`.toLowerCase()) ? `${packed.length}-` : ''}${own}`;
    packed.push({ ...input, name, content: contentOf(role, path) });
  }
  if (faults.length > 0) throw new UsageError([...faults, 'Nothing was packed. Write the report again.'].join('\n'));
  return packed;
}
