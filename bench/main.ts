/** See `docs/performance.md`. */
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { benchClassifier } from './classifier.ts';
import { seconds, sideBySide } from './measure.ts';
import { benchModel } from './model.ts';
import { benchPage } from './page.ts';
import { benchGuards, benchScale } from './scale.ts';
import { benchScans } from './scans.ts';

const repeatable = { type: 'string', multiple: true, default: [] as string[] } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: repeatable,
    rounds: { type: 'string', default: '5' },
    suite: repeatable,
    without: repeatable,
    with: repeatable,
  },
});
const [checkouts] = positionals;
const rounds = Number(values.rounds);

/** A prepared suite, run by the given commands without MethodAtlas and with it. */
async function benchSuites(): Promise<void> {
  for (const [index, folder] of values.suite.entries()) {
    const without = values.without[index];
    const including = values.with[index];
    if (!without || !including) throw new Error('Each --suite needs a --without and a --with command.');
    const [plain, cold, warm] = await sideBySide(['sh', '-c', without], ['sh', '-c', including], folder, rounds);
    const added = (time: number): string =>
      `${Math.round((time - plain) * 1000)} ms (${((time / plain - 1) * 100).toFixed(1)}%)`;
    console.log(`${folder}: ${seconds(plain)} without; added cold ${added(cold)}, warm ${added(warm)}`);
  }
}

const PARTS = {
  ...(checkouts && { scans: () => benchScans(checkouts, rounds), classifier: () => benchClassifier(checkouts) }),
  suites: benchSuites,
  scale: benchScale,
  guards: benchGuards,
  page: benchPage,
  model: benchModel,
};

console.log(`${availableParallelism()} cores, ${cpus()[0]?.model ?? ''}, Node.js ${process.version}`);
if (!checkouts) console.log('Without a folder of checkouts, the scans and the classifier are left out.');
for (const [name, measure] of Object.entries(PARTS))
  if (values.only.length === 0 || values.only.includes(name)) await measure();
