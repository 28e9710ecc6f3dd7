/** Vitest has no flag that adds a plugin, so it is given a Vite that adds ours to each of its servers. */
import type { ResolveHook } from 'node:module';

export const resolve: ResolveHook = async (specifier, context, next) => {
  const found = await next(specifier, context);
  if (specifier !== 'vite' || !context.parentURL?.includes('/vitest/dist/')) return found;
  const real = JSON.stringify(found.url);
  const source = `import * as vite from ${real};
import plugins from ${JSON.stringify(new URL('vitest-hook.js', import.meta.url).href)};
export * from ${real};
const withOurs = (config) => config.inlineConfig ? config : { ...config, plugins: [...(config.plugins ?? []), ...plugins()] };
export const createServer = (config) => vite.createServer(withOurs(config));
export const resolveConfig = (config, ...rest) => vite.resolveConfig(withOurs(config), ...rest);`;
  return { url: `data:text/javascript,${encodeURIComponent(source)}`, format: 'module', shortCircuit: true };
};
