import type { Options, Run } from '@methodatlas/core';
import { startRun } from '@methodatlas/core/start-run';
import { basename } from 'node:path';
import type { Reporter, TestModule, Vitest } from 'vitest/node';
import { reportFolder } from './report-folder.ts';
import { runEnd, type UnhandledError } from './results.ts';

/** One reporter serves a run, however many ways it was configured. A restart brings a new configuration. */
const serving = new WeakMap<Vitest['config'], MethodAtlasReporter>();

export class MethodAtlasReporter implements Reporter {
  readonly #options: Options;
  #vitest: Vitest | undefined;
  #run: Run | undefined;

  constructor(options: Options = {}) {
    this.#options = options;
  }

  onInit(vitest: Vitest): void {
    if (!serving.has(vitest.config)) serving.set(vitest.config, this);
    if (serving.get(vitest.config) !== this || vitest.mode === 'benchmark') return;
    // A run of mutated code is no evidence.
    if (process.env.STRYKER_MUTATOR_WORKER !== undefined) return;
    this.#vitest = vitest;
    // Lines tell equal and computed titles apart. They cost Vitest some time, so a user's `false` stands.
    for (const { vite, config } of vitest.projects)
      if (vite.config.test?.includeTaskLocation !== false) config.includeTaskLocation = true;
  }

  /** Joins a run that has begun, unless a reporter serves it already. */
  joinLate(vitest: Vitest): void {
    if (serving.has(vitest.config)) return;
    (vitest as unknown as { reporters: Reporter[] }).reporters.push(this);
    this.onInit(vitest);
    this.onTestRunStart();
  }

  onTestRunStart(): void {
    if (this.#vitest) this.#run = this.#start(this.#vitest);
  }

  async onTestRunEnd(modules: readonly TestModule[], unhandled: readonly UnhandledError[] = []): Promise<void> {
    const vitest = this.#vitest;
    if (!vitest) return;
    const run = this.#run ?? this.#start(vitest);
    this.#run = undefined;
    // Watch mode passes only the modules that ran again.
    const all = vitest.config.watch ? vitest.state.getTestModules() : modules;
    const end = runEnd(all, unhandled, vitest);
    if (all.length > modules.length) end.replayed = 'the files that watch mode did not run again';
    const passes = await run.finish(end);
    if (!passes) process.exitCode = 1;
  }

  #start(vitest: Vitest): Run {
    const { root, shard } = vitest.config;
    // Suites of one folder differ by their configuration file.
    const file = basename(vitest.vite.config.configFile ?? '');
    return startRun({
      cwd: root,
      name: /^vite(st)?\.config\.\w+$|^$/.test(file) ? 'vitest' : `vitest ${file}`,
      options: { ...(shard && { shard: `${shard.index}/${shard.count}` }), ...this.#options },
      sources: async () => {
        const found = await Promise.all(vitest.projects.map((project) => project.globTestFiles()));
        return found.flatMap(({ testFiles, typecheckTestFiles }) => [...testFiles, ...typecheckTestFiles]);
      },
      folder: reportFolder(vitest),
    });
  }
}
