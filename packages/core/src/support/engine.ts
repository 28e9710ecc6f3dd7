import { setFlagsFromString } from 'node:v8';

/** V8 complains of a flag that it does not know, so each is kept to the versions of Node.js that are known to have it. */
const FLAGS: [flag: string, lastVersion: number][] = [
  ['--no-turbo-inlining', 26],
  ['--semi-space-growth-factor=16', 26],
  // By default a heap grows to four times what is alive before it is collected.
  ['--heap-growing-percent=10', 26],
  ['--interrupt-budget=500000', 20],
];

/**
 * A scan runs much code for a short time, and by default V8 spends a third of it on optimising that never repays.
 * Flags hold for a whole process, so this is not for one that runs the user's tests or program.
 */
export function tuneEngine(): void {
  for (const [flag, lastVersion] of FLAGS) if (parseInt(process.versions.node) <= lastVersion) setFlagsFromString(flag);
}
