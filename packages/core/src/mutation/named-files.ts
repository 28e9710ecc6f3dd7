import { stemOf } from '../support/paths.ts';

/** Whether one of these tests' sources may import or read a file, as it has the file's name for a word. */
export function namedIn(sources: readonly string[]): (file: string) => boolean {
  return (file) => {
    const stem = stemOf(file.replace(/\/index\.\w+$/, '')).replace(/[^\w-]/g, '.');
    const word = new RegExp(/^\p{Lu}/u.test(stem) ? `\\b${stem}\\b` : `[/'"]${stem}[./'"]`);
    return sources.some((source) => word.test(source));
  };
}
