/** Modules and languages share people's files, and each scan sees only its own tests. */
import { languageOf, LANGUAGES } from '../languages/index.ts';
import type { Evidence } from '../model/atlas.ts';
import type { Selector } from '../model/reference.ts';
import { selectorIndex } from '../results/selectors.ts';
import { memoize, once } from '../support/collections.ts';
import { stemOf } from '../support/paths.ts';
import { mayHoldTests } from '../support/test-code.ts';

/** Whether a selector may mean tests in the `unread` files. */
export function outsideTest({ entries }: Evidence, unread: () => readonly string[]): (selector: Selector) => boolean {
  const withRows = once(() => new Set(entries.map(({ test }) => test.file)));
  const mayDeclare = memoize((fqcn: string) =>
    unread().some((path) => {
      const language = languageOf(path);
      return language
        ? LANGUAGES[language].mayDeclare(path, fqcn)
        : !withRows().has(path) && fqcn.split(/\W/).includes(stemOf(path));
    }),
  );
  const inUnread = once(() => selectorIndex(unread().map((file) => ({ id: '', file, fqcn: '', method: '' }))));
  const hasUnreadTests = once(() =>
    unread().some((path) => {
      const language = languageOf(path);
      return mayHoldTests(path) && (language ? LANGUAGES[language].isCandidate(path) : !withRows().has(path));
    }),
  );
  // A tag or a glob may be meant for any test.
  return ({ fqcn, file }) =>
    file !== undefined
      ? inUnread()({ file }).length > 0
      : fqcn && !fqcn.includes('*')
        ? mayDeclare(fqcn)
        : hasUnreadTests();
}
