import type { Title } from '../../../model/facts.ts';
import { once } from '../../../support/collections.ts';
import type { LinkContext } from '../../language.ts';
import { isTelling, TitleIndex } from '../../shared/tests/title-patterns.ts';
import { isTestFile } from '../paths.ts';
import { withPlainSeparators } from './reported-path.ts';

/** A string that is a call's first argument and not its last, as a title is. */
const FIRST_ARGUMENT = /(?:\b(?:it|test|specify)(?:\.\w+)*|[)`])\(\s*(['"`])((?:\\.|(?!\1)[^\\\n])*)\1\s*,/g;
const PLACEHOLDER = /\$\{[^}]*\}|\$\w+|%\w/;

/** Whether a result's name may end in the title of a test in a file that the scan leaves out. Such files are not parsed. */
export function unreadTest(context: LinkContext): (name: string) => boolean {
  const index = once(() => {
    const titles = context
      .unread()
      .filter(isTestFile)
      .flatMap((file) => Array.from(context.project.read(file).matchAll(FIRST_ARGUMENT), (match) => match[2] ?? ''))
      .map((written): Title => {
        const text = withPlainSeparators(written.replace(/\\(.)/g, '$1')).trim();
        return { text, pieces: PLACEHOLDER.test(text) ? text.split(PLACEHOLDER) : undefined };
      });
    return new TitleIndex(
      titles.filter((title) => isTelling(title, 1)),
      (title) => title,
    );
  });
  return (name) => name.split(' ').some((_, at, words) => index().find(words.slice(at).join(' ')).length > 0);
}
