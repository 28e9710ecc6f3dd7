/** `tests/auth/test_login.py` gives `tests.auth.test_login`. */
export const dottedName = (file: string): string => file.replace(/(?:\/__init__)?\.py$/, '').replaceAll('/', '.');

/** Where tests and their helpers live. An `assert` anywhere else is the code under test. */
export const isTestCode = (file: string): boolean =>
  /(?:^|[/_.-])(?:conf|unit|py)?test(?:s|ing|cases?|utils?)?[/_.-]/.test(file);

/** Starts the owner of a call on something that the runner passes in. */
export const FIXTURE = 'fixture:';
