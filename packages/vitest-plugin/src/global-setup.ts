import type { TestProject } from 'vitest/node';
import type { MethodAtlasReporter } from './reporter.ts';

/** The only place where a plugin of the root configuration meets the Vitest instance. */
export default function joinRun({ vite, vitest }: TestProject): void {
  const plugin = vite.config.plugins.find(({ name }) => name === 'methodatlas');
  (plugin?.api as MethodAtlasReporter | undefined)?.joinLate(vitest);
}
