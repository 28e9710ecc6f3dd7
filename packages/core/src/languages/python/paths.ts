/** `tests/auth/test_login.py` gives `tests.auth.test_login`. */
export const dottedName = (file: string): string => file.replace(/(?:\/__init__)?\.py$/, '').replaceAll('/', '.');

/** Starts the owner of a call on something that the runner passes in. */
export const FIXTURE = 'fixture:';
