/** Gets hooks into whatever a command starts. */
import { accessSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { Addition } from './hook.ts';

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

export function programOnPath(name: string, path = process.env.PATH ?? ''): string | undefined {
  return path
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .find((candidate) => {
      try {
        accessSync(candidate, constants.X_OK);
        return statSync(candidate).isFile();
      } catch {
        return false;
      }
    });
}

/** A version manager's own stand-in may look for the program again and find ours, so the second time it steps aside. */
function standIn(real: string, { variable, value, separator }: Addition, own: Record<string, string>): string {
  return `#!/bin/sh
[ "$METHODATLAS_STAND_IN" = "$$ $0" ] && export PATH=${quoted(process.env.PATH ?? '')}
export METHODATLAS_STAND_IN="$$ $0"
[ -n "$METHODATLAS_WATCH" ] || export ${Object.entries(own)
    .map(([name, text]) => `${name}=${quoted(text)}`)
    .join(' ')}
case "$${variable}" in *${quoted(value)}*) ;; *) export ${variable}=${quoted(value)}"\${${variable}:+${separator}$${variable}}" ;; esac
exec ${quoted(real)} "$@"
`;
}

/** `own` are the variables that tell hooks where to write. */
export function environmentWith(
  additions: readonly Addition[],
  own: Record<string, string>,
  folder: string,
): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    METHODATLAS_RUNNER: undefined,
    METHODATLAS_SWITCHES: undefined,
    METHODATLAS_TRIAL: undefined,
    PYTEST_CURRENT_TEST: undefined,
    ...own,
  };
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  for (const addition of additions) {
    const { variable, value, separator, goesLast, programs = [] } = addition;
    env[variable] = (goesLast ? [env[variable], value] : [value, env[variable]]).filter(Boolean).join(separator);
    for (const name of process.platform === 'win32' ? [] : programs) {
      const real = programOnPath(name);
      if (real) writeFileSync(join(bin, name), standIn(real, addition, own), { mode: 0o755 });
    }
  }
  return process.platform === 'win32' ? env : { ...env, PATH: `${bin}${delimiter}${env.PATH ?? ''}` };
}
