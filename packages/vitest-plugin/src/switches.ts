/** Under `methodatlas prove`: gives Vitest the switched text. In a trial, only the plan's files run, and leave no trace. */
import type { Runtime } from '@methodatlas/core/switched';
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vitest/config';

/** These run code where there is no `process`. */
const OTHER_RUNTIMES = /workers|cloudflare|browser/;

export function switchesPlugin({ plan, switchedText }: Runtime): Plugin {
  let isReachable = true;
  return {
    name: 'methodatlas:switches',
    enforce: 'pre',

    configureVitest({ vitest, project }) {
      const { config } = project;
      isReachable = !config.browser.enabled && !OTHER_RUNTIMES.test(config.pool);
      vitest.config.watch = false;
      // Coverage of switched code is of no use, and neither that nor the code may land in the user's folders.
      for (const each of [vitest.config, config]) {
        each.coverage.enabled = false;
        Object.assign(each, { experimental: { ...each.experimental, fsModuleCache: false }, fsModuleCache: false });
      }
      const setUp = join(process.env.METHODATLAS_WATCH ?? '', 'vitest-journal.mjs');
      if (!existsSync(setUp)) copyFileSync(join(import.meta.dirname, 'vitest-journal.js'), setUp);
      project.vite.config.server.fs.allow.push(setUp);
      if (isReachable) config.setupFiles.unshift(setUp);

      const files = plan()?.steps.map(({ group }) => group);
      if (!files) return;
      Object.assign(vitest.config, { reporters: [], shard: undefined, cache: false, passWithNoTests: true });
      vitest.config.snapshotOptions.updateSnapshot = 'none';
      for (const each of [vitest.config, config])
        Object.assign(each, { fileParallelism: false, maxWorkers: 1, minWorkers: 1, bail: 0 });
      const glob = project.globTestFiles.bind(project);
      project.globTestFiles = async (filters) => ({
        testFiles: (await glob(filters)).testFiles.filter((file) => files.includes(file)),
        typecheckTestFiles: [],
      });
    },

    transform(code, id) {
      const text = isReachable && !id.includes('?') ? switchedText(id, code) : undefined;
      return text === undefined ? undefined : { code: text, map: null };
    },
  };
}
