import type { Options } from '@methodatlas/core';
import { startRun } from '@methodatlas/core/start-run';
import { createUnplugin, type UnpluginInstance } from 'unplugin';

/** `methodatlas.vite()`, `.rollup()`, `.webpack()` or `.esbuild()`: the build writes the reports once. */
const methodatlas: UnpluginInstance<Options | undefined, false> = createUnplugin<Options | undefined, false>(
  (options = {}) => {
    let cwd = process.cwd();
    // Several outputs or environments end the build several times, and share one report.
    let passing: Promise<boolean> | undefined;
    const report = async (): Promise<void> => {
      passing ??= startRun({ cwd, options, sources: { paths: [cwd] } }).finish();
      if (!(await passing)) throw new Error('The MethodAtlas gate failed.');
    };
    return {
      name: 'methodatlas',
      buildEnd: report,
      watchChange() {
        passing = undefined;
      },
      vite: {
        apply: 'build',
        configResolved({ root }) {
          cwd = root;
        },
      },
    };
  },
);

export default methodatlas;
