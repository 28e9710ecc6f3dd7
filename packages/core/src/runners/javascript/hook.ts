/** Every Node.js process loads our preload, which adds the integration to Jest or Vitest. That hands its results over. */
import { readFileSync } from 'node:fs';
import type { HandedOver } from '../../run/hand-over.ts';
import { type Hook, type SeenRun, shipped, writtenIn } from '../hook.ts';

export const javascriptHook: Hook = {
  attach({ has }) {
    const value = `--require ${JSON.stringify(shipped('dist/preload.cjs'))}`;
    return has(/\.[cm]?[jt]sx?$/) ? [{ variable: 'NODE_OPTIONS', value, separator: ' ', programs: ['node'] }] : [];
  },

  collect: (session) =>
    writtenIn(session, /^handed-.*\.json$/).map((path): SeenRun => {
      const { name, shard, beganAt, end } = JSON.parse(readFileSync(path, 'utf8')) as HandedOver;
      const problems = [{ file: session.root, message: `${name} did not come to the end of its tests.` }];
      return { name, shard, beganAt, ...(end ?? { problems }) };
    }),
};
