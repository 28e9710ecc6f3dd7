/** What `methodatlas run` adds to each of Vitest's servers. */
import type { Runtime } from '@methodatlas/core/switched';
import type { Plugin } from 'vitest/config';
import { MethodAtlasReporter } from './reporter.ts';
import { switchesPlugin } from './switches.ts';

const reporter = new MethodAtlasReporter();

export default function plugins(): Plugin[] {
  const watch: Plugin = {
    name: 'methodatlas:watch',
    configureVitest({ vitest }) {
      const reporters = vitest.config.reporters as unknown[];
      // The project's own plugin has its options, and hands the results over itself.
      const hasOwn = vitest.vite.config.plugins.some(
        ({ name, api }) => name === 'methodatlas' && api instanceof MethodAtlasReporter,
      );
      if (!hasOwn && !reporters.includes(reporter)) reporters.push(reporter);
    },
  };
  const { methodAtlas: switched } = process as { methodAtlas?: Runtime };
  return [...(switched?.plan() ? [] : [watch]), ...(switched ? [switchesPlugin(switched)] : [])];
}
