/** The guards of a project, and the entry points that they protect. */
import type { Place } from './test-case.ts';

export const GUARD_KINDS = ['condition', 'call', 'middleware', 'annotation', 'rule'] as const;
export type GuardKind = (typeof GUARD_KINDS)[number];

export const GUARD_STATES = ['unnoticed', 'shadowed', 'never-refused', 'unreached', 'unknown', 'defended'] as const;
export type GuardState = (typeof GUARD_STATES)[number];

/** Where in its file a listed guard is, more exactly than a report says. */
export interface GuardSpot {
  at: number;
  /** All of its text, which a report may cut short. */
  text: string;
  /** For a condition: the value on which it refuses. */
  refusesIf?: boolean;
  /** It is called with the handler, and gives a new one. */
  isWrapper?: true;
}

/** One use of a guard. */
export interface ListedGuard extends Place {
  /** Unchanged when lines move or code is reformatted. */
  id: string;
  kind: GuardKind;
  /** Its code on one line. Absent with `noSource`. */
  text?: string;
  /** The function, type or route that it stands in. */
  within: string;
  /** Digests of what it asks for: as it is spelled, and apart from the names that a refactoring changes. */
  spelling: string;
  shape: string;
  /** It names a list, whose items are guards too. */
  isList?: boolean;
  /** The first function that is called behind it, where it stands in a branch. */
  before?: string;
  /** The lines around it, for the HTML report. */
  excerpt?: { startLine: number; source: string };
  /** Rules whose findings on it are accepted risks. */
  accepted?: string[];
  /** Only for `prove`, and in no report. */
  spot?: GuardSpot;
}

/** A route or a resolver. */
export interface EntryPoint extends Place {
  /** `ANY` takes every method. */
  method: string;
  /** `{?}` stands for a part that is computed. */
  path: string;
  /** The name of its handler, if that has one. */
  handler?: string;
  /** The ids of the guards that stand before it or in its handler. */
  guards: string[];
  /** What lifts guards from it, such as an annotation that allows anybody. */
  exemptions?: string[];
}

/** A form that could not be followed, so that guards or entry points may be missing. */
export interface Unfollowed extends Place {
  cause: keyof typeof UNFOLLOWED_CAUSES;
}

export const UNFOLLOWED_CAUSES = {
  file: 'the file could not be read whole',
  path: 'a part of the path is computed',
  middleware: 'the definition of a middleware was not found',
  mount: 'the routes that are mounted here were not found',
  router: 'it is not known where these routes are mounted',
  rule: 'it is not known which paths this rule is for',
  framework: 'the routes of this framework are not read',
  switch: 'nothing was found that switches this annotation on',
  client: 'the package is taken for code that runs in a browser',
  limit: 'the code that sets up the routes is too involved',
} as const;

export interface Survey {
  guards: ListedGuard[];
  entryPoints: EntryPoint[];
  unfollowed: Unfollowed[];
  /** Those that a person has said are none. */
  dismissed?: ListedGuard[];
}

/** A guard of the baseline that is gone, or asks for something else. */
export interface GuardChange extends Place {
  /** `lifted` is still there, and no longer stands before an entry point. `unread` lies in a file that is no longer read. */
  kind: 'removed' | 'lifted' | 'exempted' | 'unread' | 'changed';
  /** In the baseline. */
  guardId: string;
  before?: string;
  after?: string;
  /** The entry points that lost it, or else the function. */
  subjects: string[];
  accepted?: true;
}

/** What the guards alone do not tell of today's code. */
export interface Code {
  /** The file is there, and was not read. */
  isUnread(file: string): boolean;
  /** The same condition still throws there, and only its words no longer show that it is a guard. */
  stillThrows(guard: ListedGuard): boolean;
  /** Where the function that a guard stood in is now, if it and what the guard stood before are still there. */
  homeOf(guard: ListedGuard): { file: string; line: number } | undefined;
}
