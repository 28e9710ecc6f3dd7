/** Surefire and Failsafe write all that is needed, so the files of this run are read. */
import { readFileSync, statSync } from 'node:fs';
import { stemOf } from '../../support/paths.ts';
import { filesWritten, type Hook } from '../hook.ts';

const FILTER = /^(?:-D(?:test|it\.test|groups|excludedGroups|skipTests|skipITs)\b|-pl$|--projects|-rf$|--resume-from)/;
const PHASE = /^(?:test-compile|test|package|integration-test|verify|install|deploy)$/;

/** A class's file is written when its tests end, and says how long they took. */
function beginningOfClass(path: string): number {
  const seconds = /<testsuite [^>]*?\btime="([\d.,]+)"/.exec(readFileSync(path, 'latin1'))?.[1] ?? 'Infinity';
  return statSync(path).mtimeMs - Number(seconds.replaceAll(',', '')) * 1000;
}

export const mavenHook: Hook = {
  // These extensions would put the files of an earlier build into place.
  attach: ({ has }) =>
    has(/pom\.xml$/) && has(/\.mvn\/extensions\.xml$/)
      ? [
          {
            variable: 'MAVEN_OPTS',
            value: '-Dmaven.build.cache.skipCache=true -DrerunGoals',
            separator: ' ',
            programs: ['mvn'],
          },
        ]
      : [],

  collect({ root, has }, since, [program = '', ...args]) {
    const files = has(/pom\.xml$/) ? filesWritten(['**/*-reports/TEST-*.xml'], root, since) : [];
    if (files.length === 0) return [];
    const typed = /^mvn[wd]?$/.test(stemOf(program)) ? args : [];
    const isUncompiled =
      typed.some((each) => /^(?:surefire|failsafe):/.test(each)) && !typed.some((each) => PHASE.test(each));
    return [
      {
        name: 'maven',
        resultFiles: files,
        beganAt: files.map(beginningOfClass).reduce((first, time) => Math.min(first, time)),
        filters: typed.filter((each) => FILTER.test(each)).map((each) => `maven: ${each}`),
        replayed: isUncompiled ? 'the classes of an earlier build' : undefined,
      },
    ];
  },
};
