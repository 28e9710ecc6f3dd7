export const SCRIPT = /(?<!\.d)\.[cm]?[jt]sx?$/;
const TEST_FILE = /(?:[.-]test|\.spec|\.e2e-spec)\.[^./]+$|(?:^|\/)(?:tests?|__tests__)\//;

export const isTestFile = (file: string): boolean => SCRIPT.test(file) && TEST_FILE.test(file);

/** `src/auth/login.test.ts` gives `src.auth.login`. */
export function dottedName(file: string): string {
  return file.replace(/(?:[.-]test|\.spec|\.e2e-spec)?\.[^./]+$/, '').replaceAll('/', '.');
}

/** Starts the owner of a call on a fixture, in place of a module's path. */
export const FIXTURE = 'fixture:';

/** Code reaches a file only by a quoted path: in an import, or in a command that starts it. */
export function filesNamedIn(text: string): string[] {
  const paths = text.match(/(?<=['"`])[^'"`\s]+(?=['"`])|[\w/.-]\/[\w/.-]+|[\w-]+\.[cm]?[jt]sx?\b/g) ?? [];
  return paths.flatMap((path) => {
    const steps = path.split('/').flatMap((step) => /\w+/.exec(step) ?? []);
    // Below a package, any step may name it.
    if (!path.startsWith('.')) return steps;
    return steps.at(-1) ?? 'index';
  });
}
