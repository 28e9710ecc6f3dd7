import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Provenance } from '../model/atlas.ts';
import { UsageError } from './errors.ts';

export function timestamp(): string {
  const epoch = process.env.SOURCE_DATE_EPOCH;
  if (epoch && !/^\d{1,11}$/.test(epoch))
    throw new UsageError(`SOURCE_DATE_EPOCH must be a whole number of seconds, not "${epoch}".`);
  return new Date(epoch ? Number(epoch) * 1000 : Date.now()).toISOString().replace(/\.\d+Z$/, 'Z');
}

/** Says, given the files that the report rests on, which revision it is of. */
export type Revision = (inputs: readonly string[]) => Pick<Provenance, 'revision' | 'dirty'>;

export async function readRevision(root: string): Promise<Revision> {
  // A repository's own configuration can name a program as its file monitor.
  const args = [
    '-c',
    'core.fsmonitor=false',
    '--no-optional-locks',
    'status',
    '--porcelain=v2',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '-z',
    '-uall',
  ];
  let records: string[];
  try {
    records = (await promisify(execFile)('git', args, { cwd: root, maxBuffer: 2 ** 28 })).stdout.split('\0');
  } catch {
    return () => ({});
  }
  const revision = records.map((record) => /^# branch\.oid ([\da-f]+)$/.exec(record)?.[1]).find(Boolean);
  const untracked = new Set(records.filter((record) => record.startsWith('? ')).map((record) => record.slice(2)));
  const isEdited = records.some((record) => /^[12u] /.test(record));
  // Other untracked files, such as the last run's reports, change nothing that was read.
  return (inputs) => (revision ? { revision, dirty: isEdited || inputs.some((file) => untracked.has(file)) } : {});
}
