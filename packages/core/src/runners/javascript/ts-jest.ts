/** Switched code does not keep its types, so ts-jest must neither check it nor refuse to emit it. */
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const EMITS = { noEmitOnError: false };

/** `folder` takes a configuration that extends the user's, where they name a file. */
export function withoutTypeChecks(options: { tsconfig?: unknown }, rootDir: string, folder: string): object {
  const { tsconfig } = options;
  if (typeof tsconfig !== 'string')
    return { ...options, diagnostics: false, tsconfig: { ...(typeof tsconfig === 'object' && tsconfig), ...EMITS } };
  const path = join(folder, `tsconfig.${randomUUID()}.json`);
  const named = resolve(rootDir, tsconfig.replace('<rootDir>', '.'));
  writeFileSync(path, JSON.stringify({ extends: named, compilerOptions: EMITS }));
  return { ...options, diagnostics: false, tsconfig: path };
}
