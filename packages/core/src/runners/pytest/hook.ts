/** Python loads `sitecustomize` from its path at every start, and ours adds a plugin to pytest. */
import { cpSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fromHook, type Hook, linesOf, shipped, writtenIn } from '../hook.ts';
import { readPytestLog } from './log.ts';

export const pytestHook: Hook = {
  attach({ folder, has }) {
    if (!has(/\.py$/)) return [];
    // In the session's folder, the hook finds where to write whatever becomes of the environment.
    const own = join(folder, 'python');
    cpSync(shipped('hooks/python'), own, { recursive: true, filter: (path) => !path.includes('__pycache__') });
    return [
      {
        variable: 'PYTHONPATH',
        value: own,
        separator: delimiter,
        programs: ['pytest', 'python', 'python3', 'uv', 'coverage'],
      },
    ];
  },

  collect: (session) =>
    writtenIn(session, /^pytest-.*\.jsonl$/).map((path, at) => {
      const run = fromHook('pytest', readPytestLog(linesOf(path), session.root));
      // The same row in two runs is one row.
      for (const file of at > 0 ? (run.read ?? []) : []) file.source += ` (run ${at + 1})`;
      return run;
    }),
};
