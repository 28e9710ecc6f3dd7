/** The languages that are read. */

export const LANGUAGE_IDS = ['java', 'csharp', 'javascript', 'kotlin', 'python', 'go'] as const;

export type Language = (typeof LANGUAGE_IDS)[number];

/** Of a test that is known only from results, where no file tells its language. */
export const UNKNOWN_LANGUAGE = 'unknown';
