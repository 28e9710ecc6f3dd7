import type { FileFacts, HelperCall } from '../model/facts.ts';
import { sha256 } from '../support/text.ts';

const callsText = (calls: readonly HelperCall[]): string =>
  calls.map(({ name, owner = '\0', isOpaque }) => `${name} ${owner} ${isOpaque ? '?' : ''}`).join('\n');

/** Positions, hashes, verdicts and a test's own checks are left out, so that most edits need no new linking. */
export function linkHashOf({ tests, helpers, problem, ...rest }: FileFacts): string {
  const view = [
    { ...rest, containers: undefined },
    !!problem,
    helpers.map((helper) => ({ ...helper, calls: callsText(helper.calls) })),
    tests.map(({ fqcn, method, declaration, checks, calls }) => [
      fqcn,
      method,
      declaration,
      checks.length > 0,
      callsText(calls),
    ]),
  ];
  return sha256(JSON.stringify(view)).slice(0, 32);
}
