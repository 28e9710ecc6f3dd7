import { expect, it } from 'vitest';
import { byMethod, Project } from '../support/project.ts';
import { LOGIN, PLAIN, SKIPPED } from '../support/suites.ts';

const BUILDS = {
  vite: "const { build } = await import('vite'); await build({ plugins: [plugin], logLevel: 'silent', build: { lib: { entry: 'main.js', formats: ['es', 'cjs'], fileName: 'main' } } });",
  rollup:
    "const { rollup } = await import('rollup'); await (await rollup({ input: 'main.js', plugins: [plugin] })).write({ dir: 'dist' });",
  webpack:
    "const { default: webpack } = await import('webpack'); webpack({ entry: './main.js', mode: 'none', plugins: [plugin] }, (error, stats) => { process.exitCode = error || stats.hasErrors() ? 1 : 0; });",
  esbuild:
    "const { build } = await import('esbuild'); await build({ entryPoints: ['main.js'], outdir: 'dist', plugins: [plugin] });",
};

it.each(Object.entries(BUILDS))('%s writes the reports once, and fails only at the gate', async (bundler, build) => {
  const project = new Project({
    'package.json': '{}',
    'main.js': 'export const a = 1;',
    'login.test.js': LOGIN,
    'build.mjs': `import methodatlas from 'methodatlas/unplugin'; const plugin = methodatlas.${bundler}({ failOn: process.argv.slice(2) }); ${build}`,
  }).link(bundler);
  const { code, stderr } = await project.node('build.mjs');
  expect(code, stderr).toBe(0);
  expect(stderr.match(/^MethodAtlas: /gm)).toHaveLength(1);
  expect(byMethod(project.csv(), 'status')).toMatchObject({ [PLAIN]: 'unknown', [SKIPPED]: 'skipped' });
  expect(await project.node('build.mjs', 'placebo')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('gate failed: 1 finding'),
  });
});
