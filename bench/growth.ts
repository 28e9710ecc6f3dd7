/** Every command at a usual size and at ten times that. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { growingProject } from './growing-project.ts';
import { emptyCache, METHODATLAS, run, seconds } from './measure.ts';

/** In an order in which each finds what it needs. Only the first to read a file does so cold. */
const COMMANDS = [
  '-ai -ai-provider builtin -details',
  'guards',
  'report -out out/report -results out/results.xml',
  'report -out out/mutated -mutations out/mutations.json',
  'run -out out/run -results out/copy.xml -- cp out/results.xml out/copy.xml',
  'baseline out/report',
  'report -out out/gated -results out/results.xml -fail-on high -baseline methodatlas-baseline.json',
  'merge out/report -out out/merged',
  'pack out/report -out out/pack.zip',
  'verify out/pack.zip',
  '-diff out/0.txt out/0.txt',
  '-manual-prepare out/prompts out/replies',
  'review -import out/decisions.yaml',
  '-apply-tags',
  '-apply-tags-from-csv out/0.txt',
];

async function timesOf(files: number, size: number): Promise<number[]> {
  const folder = growingProject(files, size);
  emptyCache();
  const times: number[] = [];
  for (const [index, command] of COMMANDS.entries()) {
    const timed = await run([...METHODATLAS, ...command.split(' ')], folder);
    writeFileSync(join(folder, `out/${index}.txt`), timed.stdout);
    times.push(timed.seconds);
  }
  return times;
}

export async function benchGrowth(): Promise<void> {
  const shapes = [
    ['more files', await timesOf(20, 20), await timesOf(200, 20)],
    ['longer files', await timesOf(1, 400), await timesOf(1, 4000)],
  ] as const;
  for (const [index, command] of COMMANDS.entries()) {
    const figures = shapes.map(([name, small, large]) => {
      const usual = small[index] ?? NaN;
      const tenfold = large[index] ?? NaN;
      return `${name} ${seconds(usual)} to ${seconds(tenfold)} (${(tenfold / usual).toFixed(1)}×)`;
    });
    console.log(`${command}\n  ${figures.join(', ')}`);
  }
}
