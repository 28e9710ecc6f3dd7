/** Keeps switched code out of the user's build cache. */
import { existsSync, linkSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runQuietly, type Session } from '../hook.ts';

/** A cache of our own, whose entries at first are links to the user's, so that no dependency is compiled again. */
export async function prepareGoCopy({ has, root }: Session, folder: string): Promise<Record<string, string>> {
  if (!has(/\.go$/)) return {};
  const own = join(folder, 'go-cache');
  const theirs = await runQuietly('go', ['env', 'GOCACHE'], { cwd: root }).then(
    ({ stdout }) => stdout.trim(),
    () => '',
  );
  if (existsSync(theirs) && !existsSync(own))
    for (const part of readdirSync(theirs).filter((name) => /^[\da-f]{2}$/.test(name))) {
      mkdirSync(join(own, part), { recursive: true });
      for (const entry of readdirSync(join(theirs, part), { withFileTypes: true }))
        if (entry.isFile())
          (process.platform === 'win32' ? linkSync : symlinkSync)(
            join(theirs, part, entry.name),
            join(own, part, entry.name),
          );
    }
  return { GOCACHE: own, GOCACHEPROG: '', GOBIN: join(folder, 'go-bin') };
}
