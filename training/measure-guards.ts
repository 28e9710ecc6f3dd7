/** Compares `methodatlas guards` with the model-labelled entry points. It takes a folder with a checkout, `owner+name`, of each application. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../packages/core/src/support/collections.ts';

interface Place {
  file: string;
  line: number;
}
interface Label extends Place {
  method: string;
  path: string;
  guards: (Place & { declared: boolean })[];
}
interface Listing {
  guards: (Place & { guard_id: string })[];
  entry_points: (Place & { method: string; path: string; guards: string[] })[];
}
type Measure = 'entry points' | 'declared guards' | 'inline guards' | 'on their entry point';

const [checkouts = '.'] = process.argv.slice(2);
const linesOf = (name: string): string[] =>
  readFileSync(join(import.meta.dirname, 'guards', name), 'utf8')
    .trim()
    .split('\n');
/** Each framework spells parameters in its own way. */
const plain = (path: string): string =>
  path
    .replace(/\(\?P<\w+>[^)]*\)|\{[^?/][^/]*\}|:\w+|<[^>]*>/g, '*')
    .replace(/[$^]|\/\?/g, '')
    .replace(/\/+$/, '')
    .toLowerCase();

function outcomesOf(application: string): [Measure, boolean][] {
  const name = application.replace('/', '+');
  const cli = join(import.meta.dirname, '../dist/methodatlas.js');
  const printed = execFileSync('node', [cli, 'guards', '-json'], {
    cwd: join(checkouts, name),
    maxBuffer: 2 ** 28,
    stdio: 'pipe',
  });
  const listing = JSON.parse(printed.toString()) as Listing;
  const seen = new Set<string>();
  return linesOf(`${name}.jsonl`).flatMap((line) => {
    const label = JSON.parse(line) as Label;
    const same = listing.entry_points.filter(
      ({ method, path }) => method === label.method && plain(path) === plain(label.path),
    );
    const entry = same.find(({ file }) => file === label.file) ?? same[0];
    const outcomes: [Measure, boolean][] = [['entry points', !!entry]];
    for (const { file, line: at, declared } of label.guards) {
      // A call that declares a guard may start a line above its argument.
      const found = listing.guards.filter(
        (guard) => guard.file === file && Math.abs(guard.line - at) <= Number(declared),
      );
      if (entry && found.length > 0)
        outcomes.push(['on their entry point', found.some(({ guard_id: id }) => entry.guards.includes(id))]);
      if (!seen.has(`${file}:${at}`)) outcomes.push([declared ? 'declared guards' : 'inline guards', found.length > 0]);
      seen.add(`${file}:${at}`);
    }
    return outcomes;
  });
}

const summary = (outcomes: [Measure, boolean][]): string =>
  [...groupBy(outcomes, ([measure]) => measure)]
    .map(([measure, all]) => `${measure} ${all.filter(([, isFound]) => isFound).length}/${all.length}`)
    .sort()
    .join(', ');

const applications = linesOf('applications.tsv')
  .slice(1)
  .map((line) => line.split('\t'));
for (const [use, rows] of groupBy(applications, (row) => row[2])) {
  const outcomes = rows.flatMap(([application = '']) => {
    const own = outcomesOf(application);
    console.log(`${application}: ${summary(own)}`);
    return own;
  });
  console.log(`All that are ${use ?? ''}: ${summary(outcomes)}\n`);
}
