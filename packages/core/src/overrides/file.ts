import type { OverrideEntry } from '../model/decision.ts';
import { readYamlFile, type YamlFile } from '../support/yaml-file.ts';
import { checkEntries, type WrittenEntry } from './schema.ts';

export type Override = OverrideEntry & { line: number };

/** An entry that is pasted from a report brings its own `overrides:`, so that key may repeat. */
export function openOverrideFile(
  path: string,
  what = 'override file',
  text?: string,
): { file: YamlFile; entries: WrittenEntry[] } {
  const file = readYamlFile(path, what, 'overrides', text);
  return { file, entries: checkEntries(file.value, (problems) => file.refusal(problems)) };
}

export function readOverrideFile(path: string): Override[] {
  const { file, entries } = openOverrideFile(path);
  // The note is for the file's readers, and must reach no output.
  return entries.map((entry, index) => ({ ...entry, note: undefined, line: file.lineOf(['overrides', index]) }));
}
