import { dirname, resolve } from 'node:path';
import type { Vitest } from 'vitest/node';

/** The folder of the run's JUnit or JSON file, if it writes one. */
export function reportFolder({ config, version }: Vitest): string | undefined {
  for (const name of ['junit', 'json']) {
    const entry = (config.reporters as unknown[]).find((reporter) => Array.isArray(reporter) && reporter[0] === name);
    if (!entry) continue;
    const [, options] = entry as [string, { outputFile?: string } | undefined];
    const shared = config.outputFile as string | Record<string, string | undefined> | undefined;
    const usual = parseInt(version) >= 5 ? `.vitest/${name}/output` : undefined;
    const file = options?.outputFile ?? (typeof shared === 'string' ? shared : shared?.[name]) ?? usual;
    if (file) return dirname(resolve(config.root, file));
  }
  return undefined;
}
