/** Keeps what was worked out from many files, for as long as all that it rests on is the same. */
import { statSync } from 'node:fs';
import { ProjectFiles } from '../support/project-files.ts';
import { sha256 } from '../support/text.ts';
import { type FactsCache, WHOLE_PROJECT } from './facts-cache.ts';
import { stampOf, type Version, versionOf } from './source-file.ts';

interface Stored<T> {
  files: [file: string, stamp: string, hash: string][];
  folders: [folder: string, digest: string][];
  value: T;
}

const ABSENT: Version = { stamp: '', hash: '' };
const digestOf = (names: Set<string>): string => sha256([...names].join('/'));

/** Undefined for a file that cannot be read. */
function versionNow(path: string, known?: Version): Version | undefined {
  try {
    return versionOf(path, stampOf(statSync(path)), known);
  } catch {
    return undefined;
  }
}

/** A view of the project that notes what it has shown. */
export class TracedFiles extends ProjectFiles {
  /** Without a version, a file cannot be vouched for. */
  readonly files = new Map<string, Version | undefined>();
  readonly folders = new Map<string, string>();

  /** The first version counts, so that a write between two readings shows next time. */
  readonly note = (file: string, version: Version | undefined): void => {
    if (!this.files.has(file)) this.files.set(file, version && { stamp: version.stamp, hash: version.hash });
  };

  override read(file: string): string {
    if (!this.files.has(file)) this.note(file, versionNow(`${this.root}/${file}`) ?? ABSENT);
    return super.read(file);
  }

  protected override list(folder: string): Set<string> {
    const names = super.list(folder);
    this.folders.set(folder, digestOf(names));
    return names;
  }
}

export class Derived<T> {
  private readonly reading: string;

  /** `name` tells it from others that are kept at the same time. */
  constructor(
    private readonly cache: FactsCache | undefined,
    private readonly root: string,
    name: unknown,
  ) {
    this.reading = sha256(JSON.stringify(name)).slice(0, 16);
  }

  /** `inputsOf` gives all that the value rests on besides the files and folders that were traced. */
  async find(inputsOf: (value: T) => unknown): Promise<T | undefined> {
    const cached = this.cache?.get(WHOLE_PROJECT, this.reading);
    if (!cached) return undefined;
    const stored = JSON.parse(cached.json.toString()) as Stored<T>;
    const project = new ProjectFiles(this.root);
    if (stored.folders.some(([folder, digest]) => digestOf(project.namesIn(folder)) !== digest)) return undefined;
    let hasNewStamps = false;
    for (const record of stored.files) {
      const [file, stamp, hash] = record;
      const now = versionNow(`${this.root}/${file}`, { stamp, hash }) ?? ABSENT;
      if (now.hash !== hash) return undefined;
      hasNewStamps ||= now.stamp !== stamp;
      record[1] = now.stamp;
    }
    if (sha256(JSON.stringify(await inputsOf(stored.value))) !== cached.hash) return undefined;
    if (hasNewStamps) this.store(cached.hash, stored);
    return stored.value;
  }

  keep(inputs: unknown, { files, folders }: TracedFiles, value: T): void {
    const versions = [...files].flatMap(([file, version]): Stored<T>['files'] =>
      version ? [[file, version.stamp, version.hash]] : [],
    );
    if (this.cache && versions.length === files.size)
      this.store(sha256(JSON.stringify(inputs)), { files: versions, folders: [...folders], value });
  }

  private store(hash: string, stored: Stored<T>): void {
    this.cache?.set(WHOLE_PROJECT, this.reading, { stamp: '', hash, json: JSON.stringify(stored) });
  }
}
