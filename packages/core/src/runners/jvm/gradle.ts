/** No variable names an init script. So Gradle's start scripts are given a main class that adds one. */
import { readFileSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { readGradleLog } from '../../results/formats/gradle.ts';
import { projectPath } from '../../support/paths.ts';
import { fromHook, type Hook, shipped, writtenIn } from '../hook.ts';
import { hookClasses } from './classes.ts';

export const gradleHook: Hook = {
  async attach(session) {
    const classes = session.has(/\.gradle(?:\.kts)?$/) ? await hookClasses(session, 'GradleLauncher') : undefined;
    if (!classes) return [];
    const scripts = ['gradle/methodatlas.gradle', ...(session.isSwitched ? ['hooks/jvm/switched.gradle'] : [])];
    const value = `"-Dmethodatlas.script=${scripts.map(shipped).join(delimiter)}" -cp "${classes}" methodatlas.GradleLauncher`;
    return [{ variable: 'GRADLE_OPTS', value, separator: ' ', goesLast: true }];
  },

  collect(session) {
    return writtenIn(session, /^gradle-.*\.jsonl$/).map((path) => {
      // Where two modules have one class, the log's own place tells them apart.
      const log = readFileSync(`${path}.origin`, 'utf8');
      const run = fromHook(`gradle ${basename(log, '.jsonl')}`, readGradleLog(path));
      for (const file of run.read ?? []) file.source = projectPath(session.root, log);
      return run;
    });
  },
};
