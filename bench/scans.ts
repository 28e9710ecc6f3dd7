/** The scanner's whole job against tools that do only a part of it. */
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unique } from '../packages/core/src/support/collections.ts';
import { emptyCache, folderOf, METHODATLAS, ROOT, run, seconds, sideBySide, WHOLE_JOB } from './measure.ts';

const BASELINES = join(ROOT, 'bench/baselines');
const JAVAPARSER = 'com.github.javaparser:javaparser-core:3.28.2';

async function javaParser(): Promise<string[]> {
  const folder = folderOf([]);
  await run(['mvn', '-q', 'dependency:copy', `-Dartifact=${JAVAPARSER}`, '-DoutputDirectory=.'], folder);
  const { stderr } = await run(['javac', '-cp', '*', '-d', '.', join(BASELINES, 'ParseOnly.java')], folder);
  if (!existsSync(join(folder, 'ParseOnly.class'))) throw new Error(`Cannot build the JavaParser baseline:\n${stderr}`);
  return ['java', '-cp', `${folder}:${folder}/*`, 'ParseOnly'];
}

const eslint = (): string[] => [
  process.execPath,
  join(ROOT, 'node_modules/eslint/bin/eslint.js'),
  '--no-inline-config',
  '--config',
  join(BASELINES, 'expect-expect.js'),
];

const treeSitter = (): string[] => [process.execPath, join(BASELINES, 'parse-only.js')];

const CASES: [checkout: string, files: RegExp, baseline: string, command: () => string[] | Promise<string[]>][] = [
  ['spring-projects+spring-security', /\.java$/, 'JavaParser', javaParser],
  ['better-auth+better-auth', /\.[jt]sx?$/, 'ESLint', eslint],
  ['bitwarden+server', /\.cs$/, 'tree-sitter', treeSitter],
];

export async function benchScans(checkouts: string, rounds: number): Promise<void> {
  for (const [name, pattern, baseline, command] of CASES) {
    const checkout = resolve(checkouts, name);
    const rows = JSON.parse((await run([...METHODATLAS, '-json', '-details'], checkout)).stdout) as { file: string }[];
    const files = unique(rows.map(({ file }) => file)).filter((file) => pattern.test(file));
    // Both sides get the same input: the files that hold tests.
    const folder = folderOf(files.map((file) => [file, readFileSync(join(checkout, file))]));
    const [other, cold, warm] = await sideBySide([...(await command()), ...files], WHOLE_JOB, folder, rounds);
    const against = (ours: number): string => `${seconds(ours)} (${(other / ours).toFixed(1)}×)`;
    console.log(
      `${name}, ${files.length} files: ${baseline} ${seconds(other)}, cold ${against(cold)}, warm ${against(warm)}`,
    );

    emptyCache();
    const first = await run(WHOLE_JOB, checkout);
    const second = await run(WHOLE_JOB, checkout);
    console.log(`  the whole checkout, once: cold ${seconds(first.seconds)}, warm ${seconds(second.seconds)}`);
  }
}
