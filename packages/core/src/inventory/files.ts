import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import picomatch from 'picomatch';
import type { Diagnostic } from '../model/atlas.ts';
import { describeError } from '../support/errors.ts';
import { ancestors, isWithin, projectPath } from '../support/paths.ts';
import { decode } from '../support/text.ts';
import { languageOf } from '../languages/index.ts';

const NEVER_SCANNED = new Set(['node_modules', '.git']);

interface IgnoreFile {
  prefix: string;
  rules: Ignore;
}

export interface Listing {
  /** Project paths of the files in a known language. */
  files: string[];
  diagnostics: Diagnostic[];
}

/** Matches project paths. As in `.gitignore`, a glob without a slash applies at any depth. */
export function excluder(globs: readonly string[]): (file: string) => boolean {
  const patterns = globs.flatMap((typed) => {
    const glob = typed.replaceAll('\\', '/').replace(/^\.?\/|\/$/g, '');
    const anchored = /[\\/]./.test(typed) ? glob : `**/${glob}`;
    return [anchored, `${anchored}/**`];
  });
  return patterns.length > 0 ? picomatch(patterns, { dot: true }) : () => false;
}

/**
 * Lists the source files at or below `path`, which is read even if git ignores it. Ignored folders
 * are never entered, which is what makes this several times faster than a globber. Like git, it
 * does not follow links to folders.
 */
export function listSources(root: string, path: string): Listing {
  const listing: Listing = { files: [], diagnostics: [] };
  const start = projectPath(root, path);
  if (!statSync(path).isDirectory()) return { ...listing, files: languageOf(start) ? [start] : [] };

  const readIgnoreFile = (folder: string): IgnoreFile => ({
    prefix: folder === '.' ? '' : `${folder}/`,
    rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(
      decode(readFileSync(join(root, folder, '.gitignore'))),
    ),
  });

  const visit = (folder: string, inherited: IgnoreFile[]): void => {
    try {
      const entries = readdirSync(join(root, folder), { withFileTypes: true });
      const hasRules = entries.some((entry) => entry.name === '.gitignore' && entry.isFile());
      const rules = hasRules ? [readIgnoreFile(folder), ...inherited] : inherited;
      for (const entry of entries) {
        const child = folder === '.' ? entry.name : `${folder}/${entry.name}`;
        if (entry.isDirectory()) {
          if (!NEVER_SCANNED.has(entry.name) && !isIgnored(rules, `${child}/`)) visit(child, rules);
        } else if (languageOf(child) && !isIgnored(rules, child)) listing.files.push(child);
      }
    } catch (error) {
      const message = `The folder could not be read: ${describeError(error)}.`;
      listing.diagnostics.push({ kind: 'source', file: folder, message });
    }
  };

  const above = ancestors(path)
    .slice(1)
    .map((folder) => projectPath(root, folder))
    .filter((folder) => isWithin('.', folder) && existsSync(join(root, folder, '.gitignore')))
    .map(readIgnoreFile);
  visit(start, isIgnored(above, `${start}/`) ? [] : above);
  return listing;
}

/** The nearest `.gitignore` with an opinion decides. */
function isIgnored(files: IgnoreFile[], path: string): boolean {
  for (const { prefix, rules } of files) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
