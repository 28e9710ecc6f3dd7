/** Scans of real projects, against another release and against tools that do only a part of the job. */
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unique } from '../packages/core/src/support/collections.ts';
import { coldAndWarm, folderOf, inShell, inTurns, METHODATLAS, run, SCANNER, seconds, type Timed } from './measure.ts';

interface Row {
  file: string;
  method: string;
}

const testsIn = async (folder: string): Promise<Row[]> =>
  JSON.parse((await run([...METHODATLAS, '-json', '-details'], folder)).stdout) as Row[];

const times = (ratio: number): string => `${ratio.toFixed(2)}×`;
const geometricMean = (ratios: number[]): number => ratios.reduce((all, each) => all * each, 1) ** (1 / ratios.length);

/** Renames a test from the middle of the project, to another name each time. */
function editorOf(folder: string, tests: Row[]): () => void {
  const textOf = ({ file }: Row): string => readFileSync(join(folder, file), 'utf8');
  const test = tests.slice(tests.length / 2).find((each) => textOf(each).includes(each.method.slice(-20)));
  if (!test) throw new Error(`No test to edit in ${folder}.`);
  const ending = test.method.slice(-20);
  return () => {
    writeFileSync(
      join(folder, test.file),
      textOf(test).replace(ending, (same) => `${same}X`),
    );
  };
}

export async function benchCheckouts(checkouts: string[], release: string, rounds: number): Promise<void> {
  const jobs = { scanner: SCANNER, report: ['report', '-out', folderOf([])] };
  const ratios = new Map<string, number[][]>(Object.keys(jobs).map((job) => [job, []]));
  for (const checkout of checkouts) {
    const folder = folderOf([]);
    cpSync(checkout, folder, { recursive: true, verbatimSymlinks: true });
    const edit = editorOf(folder, await testsIn(folder));
    for (const [job, args] of Object.entries(jobs)) {
      const ours = [...METHODATLAS, ...args];
      const edited = (): Promise<Timed> => {
        edit();
        return run(ours, folder);
      };
      const steps = [...coldAndWarm([...inShell(release), ...args], folder), ...coldAndWarm(ours, folder), edited];
      const [oldCold = NaN, oldWarm = NaN, cold = NaN, warm = NaN, after = NaN] = await inTurns(steps, rounds);
      ratios.get(job)?.push([oldCold / cold, oldWarm / warm, after / warm]);
      console.log(
        `${basename(checkout)}, ${job}: cold ${seconds(cold)} against ${seconds(oldCold)}, warm ${seconds(warm)} against ${seconds(oldWarm)}, after an edit ${seconds(after)}`,
      );
    }
  }
  for (const [job, all] of ratios) {
    const mean = (at: number): string => times(geometricMean(all.map((each) => each[at] ?? NaN)));
    console.log(`${job}: ${mean(0)} as fast cold, ${mean(1)} warm; after an edit it takes ${mean(2)} the warm time`);
  }
}

/** Both sides get the same input: the files that hold tests and end so. */
export async function benchPeer(checkout: string, ending: string, command: string, rounds: number): Promise<void> {
  const files = unique((await testsIn(checkout)).map(({ file }) => file)).filter((file) =>
    ending.split(',').some((each) => file.endsWith(each)),
  );
  const folder = folderOf(files.map((file) => [file, readFileSync(join(checkout, file))]));
  const steps = [
    () => run([...inShell(command), ...files], folder),
    ...coldAndWarm([...METHODATLAS, ...SCANNER], folder),
  ];
  const [other = NaN, cold = NaN, warm = NaN] = await inTurns(steps, rounds);
  const against = (ours: number): string => `${seconds(ours)} (${times(other / ours)})`;
  console.log(
    `${basename(checkout)}, ${files.length} files: the peer ${seconds(other)}, cold ${against(cold)}, warm ${against(warm)}`,
  );
}
