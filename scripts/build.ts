/** Bundles the workspaces into `dist/`, which is the installable package. */
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { build } from 'esbuild';
import { build as bundle } from 'rolldown';
import { globSync } from 'tinyglobby';
import * as z from 'zod/mini';
import manifest from '../package.json' with { type: 'json' };
import { optionsSchema } from '../packages/core/src/config/schema.ts';
import { sha256 } from '../packages/core/src/support/text.ts';
import { thirdPartyNotices } from './notices.ts';
import { sharedShapes } from './shared-shapes.ts';

const GRAMMARS = {
  runtime: 'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  java: 'node_modules/tree-sitter-java/tree-sitter-java.wasm',
  csharp: 'node_modules/tree-sitter-c-sharp/tree-sitter-c_sharp.wasm',
  kotlin: 'node_modules/@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
  python: 'node_modules/tree-sitter-python/tree-sitter-python.wasm',
  go: 'node_modules/tree-sitter-go/tree-sitter-go.wasm',
};
// The parser is one file. Its package, with the types that it depends on, is nine times as large.
const BABEL = 'node_modules/@babel/parser/lib/index.js';

/** Each file takes Node.js half a millisecond to load. These make one each, with what they import and no earlier one does. */
const TOGETHER: [name: string, modules: RegExp][] = [
  ['base', /core.src.support.(?:terminal|environment|paths|collections|stages)\.ts$/],
  ['languages', /core.src.(?:languages.index|inventory.source-file)\.ts$/],
  ['options', /core.src.config.project\.ts$/],
  ['cli', /core.src.cli.commands\.ts$/],
  ['scan', /core.src.commands.scan\.ts$/],
  ['analysis', /core.src.inventory.analyse-file\.ts$/],
  ['report', /core.src.report.files\.ts$/],
];

const sources = [...globSync('packages/core/src/**').sort(), 'package.json'];
const digest = sha256(sources.map((file) => sha256(readFileSync(file))).join());

rmSync('dist', { recursive: true, force: true });
const { output } = await bundle({
  input: {
    methodatlas: 'packages/core/src/cli/main.ts',
    'methodatlas-bridge': 'packages/gradle-bridge/src/index.ts',
    core: 'packages/core/src/index.ts',
    worker: 'packages/core/src/pipeline/worker.ts',
    'run-thread': 'packages/core/src/run/run-thread.ts',
    jest: 'packages/jest-reporter/src/index.ts',
    vitest: 'packages/vitest-plugin/src/index.ts',
    'vitest-setup': 'packages/vitest-plugin/src/global-setup.ts',
    'module-loader': 'packages/core/src/runners/javascript/module-loader.ts',
    'vitest-hook': 'packages/vitest-plugin/src/hook.ts',
    'vite-loader': 'packages/core/src/runners/javascript/vite-loader.ts',
    unplugin: 'packages/unplugin/src/index.ts',
  },
  platform: 'node',
  // zod is a dependency only for its types: the part that is used loads much faster bundled.
  external: Object.keys(manifest.dependencies).filter((name) => name !== 'zod'),
  transform: {
    target: 'node20.19',
    define: { SOURCE_DIGEST: JSON.stringify(digest), __filename: 'import.meta.filename' },
  },
  preserveEntrySignatures: 'allow-extension',
  checks: { eval: false },
  plugins: [sharedShapes],
  output: {
    dir: 'dist',
    comments: { legal: true, jsdoc: false, annotation: false },
    codeSplitting: { groups: TOGETHER.map(([name, test]) => ({ name, test })) },
  },
});

for (const program of Object.values(manifest.bin)) chmodSync(program, 0o755);

// Only CommonJS can be loaded before a program without delaying it.
await build({
  entryPoints: ['preload', 'switched', 'jest-runner'].map((name) => `packages/core/src/runners/javascript/${name}.ts`),
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node16',
});

// Vitest runs a copy of this file, and gives it its own package.
await build({
  entryPoints: ['packages/vitest-plugin/src/journal.ts'],
  outfile: 'dist/vitest-journal.js',
  format: 'esm',
});

const page = await build({
  entryPoints: ['packages/core/page/main.tsx', 'packages/core/page/style.css'],
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  metafile: true,
  target: 'es2022',
});

for (const [language, path] of Object.entries(GRAMMARS)) cpSync(path, `dist/grammars/${language}.wasm`);
cpSync(BABEL, 'dist/grammars/babel.cjs');
cpSync('packages/core/src/classify/builtin/model', 'dist/model', { recursive: true });
writeFileSync('dist/methodatlas.schema.json', `${JSON.stringify(z.toJSONSchema(optionsSchema), null, 2)}\n`);
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  thirdPartyNotices([
    ...Object.values(GRAMMARS),
    BABEL,
    ...output
      .flatMap((each) => (each.type === 'chunk' ? each.moduleIds : []))
      .map((id) => relative('.', id).replaceAll(sep, '/')),
    ...Object.keys(page.metafile.inputs),
  ]),
);
