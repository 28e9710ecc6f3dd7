import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import type * as Builtin from '../packages/core/src/classify/builtin/classify.ts';
import { folderOf, ROOT } from './measure.ts';
import { readTests, scanCheckout } from '../training/repositories.ts';

const CASES = [
  ['spring-projects+spring-security', 'java'],
  ['bitwarden+server', 'csharp'],
  ['better-auth+better-auth', 'javascript'],
] as const;

/** The built-in classifier alone, on one thread, over parsed tests that it has not seen. */
export async function benchClassifier(checkouts: string): Promise<void> {
  // Bundled as in the package: tsx names every closure at run time, which costs more than the work.
  const outfile = resolve(folderOf([]), 'classify.mjs');
  await build({
    entryPoints: [resolve(ROOT, 'packages/core/src/classify/builtin/classify.ts')],
    bundle: true,
    format: 'esm',
    platform: 'node',
    outfile,
  });
  const { classifyOffline } = (await import(pathToFileURL(outfile).href)) as typeof Builtin;
  let count = 0;
  let milliseconds = 0;
  for (const [name, language] of CASES) {
    const root = resolve(checkouts, name);
    const tests = await readTests(
      root,
      scanCheckout(root, language).map(({ test }) => test),
    );
    const start = performance.now();
    for (const { subject } of tests) classifyOffline(subject);
    milliseconds += performance.now() - start;
    count += tests.length;
  }
  console.log(`builtin: ${count} tests at ${Math.round((count / milliseconds) * 1000)} a second`);
}
