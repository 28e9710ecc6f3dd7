/** See `docs/performance.md`. */
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { benchGrowth } from './growth.ts';
import { benchModel } from './model.ts';
import { benchPage } from './page.ts';
import { benchGuards, benchScale } from './scale.ts';
import { benchCheckouts, benchPeer } from './scans.ts';
import { benchSuite } from './suites.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '5' } },
});
const [chosen, ...args] = positionals;
const [first = '', second = '', third = ''] = args;
const rounds = Number(values.rounds);

/** Each part, after the arguments that it needs. */
const PARTS: Record<string, [needs: string[], measure: () => Promise<void>]> = {
  checkouts: [['RELEASE_COMMAND', 'CHECKOUT...'], () => benchCheckouts(args.slice(1), first, rounds)],
  peer: [['CHECKOUT', 'FILE_ENDINGS', 'PEER_COMMAND'], () => benchPeer(first, second, third, rounds)],
  suite: [['FOLDER', 'COMMAND_WITHOUT', 'COMMAND_WITH'], () => benchSuite(first, second, third, rounds)],
  scale: [[], benchScale],
  growth: [[], benchGrowth],
  guards: [[], benchGuards],
  page: [[], benchPage],
  model: [[], benchModel],
};

const parts = Object.entries(PARTS).filter(
  ([name, [needs]]) => (chosen ?? name) === name && needs.length <= args.length,
);
if (parts.length === 0)
  throw new Error(
    Object.entries(PARTS)
      .map(([name, [needs]]) => `\n  npm run bench -- ${[name, ...needs].join(' ')}`)
      .join(''),
  );
console.log(`${availableParallelism()} cores, ${cpus()[0]?.model ?? ''}, Node.js ${process.version}`);
for (const [, [, measure]] of parts) await measure();
