import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { languageOf, unreadLanguageOf } from '../languages/index.ts';
import type { Diagnostic } from '../model/atlas.ts';
import { describeError } from '../support/errors.ts';
import { gitRecords } from '../support/git.ts';
import { ancestors, gitWorkTree, isWithin, projectPath } from '../support/paths.ts';
import { decode } from '../support/text.ts';

const NEVER_SCANNED = new Set(['node_modules', '.git', '.stryker-tmp']);

interface IgnoreFile {
  prefix: string;
  rules: Ignore;
}

export interface Listing {
  /** Project paths of the files in a known language. */
  files: string[];
  /** The same for languages that are not read. */
  foreign: string[];
  /** Other work trees and clones inside this one, which are not entered. */
  nested: string[];
  /** Links to folders, which are not followed. */
  linked: string[];
  diagnostics: Diagnostic[];
}

/**
 * Lists the source files at or below `path`, which is read even if git ignores it. Ignored folders
 * are never entered, which is what makes this several times faster than a globber; git names the
 * files in them that it tracks all the same. Like git, it does not follow links to folders.
 */
export function listSources(root: string, path: string): Listing {
  const listing: Listing = { files: [], foreign: [], nested: [], linked: [], diagnostics: [] };
  const start = projectPath(root, path);
  if (!statSync(path).isDirectory()) return { ...listing, files: languageOf(start) ? [start] : [] };

  const readIgnoreFile = (folder: string): IgnoreFile => ({
    prefix: folder === '.' ? '' : `${folder}/`,
    rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(
      decode(readFileSync(join(root, folder, '.gitignore'))),
    ),
  });

  const listOf = (file: string): string[] | undefined =>
    languageOf(file) ? listing.files : unreadLanguageOf(file) ? listing.foreign : undefined;
  const isInRepository = gitWorkTree(path) !== undefined;
  const passedOver: string[] = [];

  const visit = (folder: string, inherited: IgnoreFile[]): void => {
    try {
      const entries = readdirSync(join(root, folder), { withFileTypes: true });
      const isWorkTree = folder !== start && entries.some(({ name }) => name === '.git');
      if (isWorkTree && isInRepository && !isSubmodule(root, folder)) {
        listing.nested.push(folder);
        return;
      }
      const hasRules = entries.some((entry) => entry.name === '.gitignore' && entry.isFile());
      const rules = hasRules ? [readIgnoreFile(folder), ...inherited] : inherited;
      for (const entry of entries) {
        const child = folder === '.' ? entry.name : `${folder}/${entry.name}`;
        if (entry.isDirectory()) {
          if (NEVER_SCANNED.has(entry.name)) continue;
          if (isIgnored(rules, `${child}/`)) passedOver.push(child);
          else visit(child, rules);
        } else if (entry.isSymbolicLink() && isFolder(join(root, child))) {
          if (!NEVER_SCANNED.has(entry.name) && !isIgnored(rules, child) && !isIgnored(rules, `${child}/`))
            listing.linked.push(child);
        } else if (listOf(child)) (isIgnored(rules, child) ? passedOver : listOf(child))?.push(child);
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

  if (!isInRepository || passedOver.length === 0) return listing;
  const ignored = new Set(passedOver);
  for (const file of gitRecords(root, ['ls-files', '-z', '--recurse-submodules', '--', start])) {
    const isMissed =
      listOf(file) && !file.includes('node_modules/') && ancestors(file).some((each) => ignored.has(each));
    if (isMissed && existsSync(join(root, file))) listOf(file)?.push(file);
  }
  return listing;
}

function isFolder(link: string): boolean {
  return existsSync(link) && statSync(link).isDirectory();
}

/** The repository tracks a submodule, which is thus part of its revision. */
function isSubmodule(root: string, folder: string): boolean {
  const [record = ''] = gitRecords(join(root, folder, '..'), ['ls-files', '-z', '--stage', '--', basename(folder)]);
  return record.startsWith('160000') && existsSync(join(gitWorkTree(join(root, folder, '..')) ?? root, '.gitmodules'));
}

/** The nearest `.gitignore` with an opinion decides. */
function isIgnored(files: IgnoreFile[], path: string): boolean {
  for (const { prefix, rules } of files) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** All source files in these project folders, in any language. */
export function listAround(root: string, folders: readonly string[]): string[] {
  return [...new Set(folders)].flatMap((folder) => {
    const { files, foreign } = listSources(root, join(root, folder));
    return [...files, ...foreign];
  });
}
