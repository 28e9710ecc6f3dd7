/** The state of the project's code as a whole, production code included. */
import { resolve } from 'node:path';
import { supportOfFile } from '../languages/index.ts';
import type { Input, Provenance } from '../model/atlas.ts';
import { once, unique } from '../support/collections.ts';
import { commitTimes, describeRefusal, gitRecords, type GitStatus, readStatus } from '../support/git.ts';
import { gitWorkTree, isWithin, projectPath, realPath } from '../support/paths.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { compareText, sha256 } from '../support/text.ts';
import { isCode, isNewCode, isNewSource, isSource } from './code-files.ts';

const MOST_HIDDEN = 100;
const isLoadedUnasked = (file: string): boolean => supportOfFile(file)?.loadedUnasked?.test(file) === true;

export class WorkTree {
  private constructor(
    private readonly root: string,
    private readonly status: GitStatus | undefined,
    private readonly sources: () => readonly string[],
    /** Why git would not say what the tree holds, though it is a repository. */
    readonly refusal?: string,
  ) {}

  /** `sources` serve where git does not. */
  static async open(root: string, sources: () => readonly string[]): Promise<WorkTree> {
    if (!gitWorkTree(root)) return new WorkTree(root, undefined, sources);
    try {
      return new WorkTree(root, await readStatus(root), sources);
    } catch (error) {
      return new WorkTree(root, undefined, sources, describeRefusal(error));
    }
  }

  /** Git's paths are the project's. */
  get hasCommits(): boolean {
    return this.status !== undefined && gitWorkTree(this.root) === this.root;
  }

  /**
   * Which code a report is of. `read` are the files that it rests on, and `own` those among them that
   * are no code. Without commits the digest takes in all source, which only shards repay.
   */
  state(
    read: readonly string[],
    own: readonly string[],
    isShard: boolean,
  ): Pick<Provenance, 'revision' | 'dirty' | 'changes'> {
    const project = new ProjectFiles(this.root);
    const digest = (): string => {
      const changed = this.withoutOthers(this.uncommitted(), own).sort(compareText);
      return sha256(changed.map((file) => `${file} ${sha256(project.read(file))}`).join('\n'));
    };
    if (!this.status) return { changes: isShard ? digest() : undefined };
    const { revision, edited, untracked } = this.status;
    const inputs = new Set(read);
    // Other untracked files, such as the last run's reports, change nothing that ran or was read.
    const dirty = edited.length > 0 || untracked.some((file) => inputs.has(file) || isNewSource(file));
    return { revision, dirty, changes: this.hasCommits ? digest() : undefined };
  }

  /** What the report or the run rests on and the commit does not vouch for, also if git ignores it or it lies elsewhere. */
  notCommitted(inputs: readonly Input[]): string[] {
    if (!this.status || !this.hasCommits) return [];
    const { edited, ignored, unwatched } = this.status;
    const given = inputs.flatMap(({ role, file }) => (role === 'baseline' || role === 'answers' ? [] : file));
    // A link in the commit says nothing of what it leads to.
    const files = unique([
      ...given,
      ...given.map((file) => projectPath(this.root, realPath(resolve(this.root, file)))),
    ]);
    const inside = files.filter((file) => isWithin('.', file));
    const tracked = new Set(
      inside.length > 0 ? gitRecords(this.root, ['ls-files', '-z', '--recurse-submodules', '--', ...inside]) : [],
    );
    const hidden = [
      ...unwatched.filter((file) => isSource(file) || /(?:^|\/)\.?methodatlas[^/]*$/.test(file)),
      ...ignored.filter(isLoadedUnasked),
    ];
    return unique([
      ...files.filter((file) => !tracked.has(file) || edited.includes(file)),
      ...hidden.slice(0, MOST_HIDDEN),
    ]);
  }

  /** Every file that a result may depend on, with its last commit if that came after `since`. */
  codeFiles(since: number, own: readonly string[]): { file: string; isSource: boolean; committedAt?: number }[] {
    const uncommitted = new Set(this.uncommitted());
    const times = this.hasCommits ? commitTimes(this.root, since) : new Map<string, number>();
    const tracked = this.hasCommits ? gitRecords(this.root, ['ls-files', '-z']) : [];
    const present = new Set(tracked);
    return this.withoutOthers(unique([...tracked, ...times.keys(), ...uncommitted]), own).map((file) => ({
      file,
      isSource: isSource(file) && present.has(file),
      committedAt: uncommitted.has(file) ? undefined : (times.get(file) ?? 0),
    }));
  }

  private readonly uncommitted = once((): string[] => {
    if (this.status && this.hasCommits) return [...this.status.edited, ...this.status.untracked.filter(isNewCode)];
    return this.sources().filter(isNewSource);
  });

  private withoutOthers(files: readonly string[], own: readonly string[]): string[] {
    const others = new Set(own);
    return files.filter((file) => isCode(file) && !others.has(file));
  }
}
