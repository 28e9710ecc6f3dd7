/** Which of the project's files an import means. */
import { posix } from 'node:path';
import type { WebSupport } from '../../../model/wiring.ts';
import { append, best, memoize } from '../../../support/collections.ts';
import { ancestors, sharedFolders } from '../../../support/paths.ts';

const withoutExtension = (path: string): string =>
  path.replace(/\.[cm]?[jt]sx?$/, '').replace(/(?:^|\/)index$/, '') || '.';

/** Aliases are set in many places. All that is taken from one is that the rest of the specifier ends a path. */
export const moduleResolver: WebSupport['resolver'] = (files, read) => {
  const byStem = new Map<string, string>();
  const byName = new Map<string, string[]>();
  for (const { file } of files) {
    const stem = withoutExtension(file);
    if (!byStem.has(stem) || /\.[cm]?ts$/.test(file)) byStem.set(stem, file);
    append(byName, posix.basename(stem), file);
  }
  const manifestOf = memoize((folder: string) => read(posix.join(folder, 'package.json')));
  const resolveIn = memoize((folder: string) =>
    memoize((from: string): string[] => {
      if (from.startsWith('.'))
        return [byStem.get(withoutExtension(posix.join(folder, from).replace(/\/$/, '')))].filter(
          (file) => file !== undefined,
        );
      const parts = withoutExtension(from)
        .replace(/^[~#$]\/?|^@\//, '')
        .split('/');
      const name = parts.slice(0, from.startsWith('@') ? 2 : 1).join('/');
      const isInstalled = new RegExp(`"${name.replace(/\W/g, '\\$&')}"\\s*:\\s*"(?!workspace:|file:|link:|\\*")`);
      const isAlias = /^[~#$]|^@\//.test(from);
      if (
        from.startsWith('node:') ||
        (!isAlias && (parts.length < 2 || ancestors(folder).some((each) => isInstalled.test(manifestOf(each)))))
      )
        return [];
      const shared = (file: string): number => {
        const own = withoutExtension(file).split('/').reverse();
        return parts.toReversed().findIndex((part, at) => own[at] !== part.replace('@', '')) >>> 0;
      };
      const needed = Math.max(1, parts.length - (from.startsWith('@') && !isAlias ? 2 : isAlias ? 0 : 1));
      const found = (byName.get(parts.at(-1) ?? '') ?? []).filter(
        (file) => shared(file) >= needed && (parts.length > 2 || isAlias || shared(file) >= 2),
      );
      return best(
        found,
        (file) => Math.min(shared(file), parts.length) + sharedFolders(file, `${folder}/`) / 100,
      ).slice(0, 1);
    }),
  );
  return (from, importer) => resolveIn(posix.dirname(importer))(from);
};
