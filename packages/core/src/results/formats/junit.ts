import type { ExecutionStatus } from '../../model/results.ts';
import type { ResultsFile, XmlReader } from './xml.ts';

const STATUS_ELEMENTS = new Map<string, ExecutionStatus>([
  ['failure', 'failed'],
  ['error', 'failed'],
  ['rerunFailure', 'failed'],
  ['rerunError', 'failed'],
  ['flakyFailure', 'flaky'],
  ['flakyError', 'flaky'],
  ['skipped', 'skipped'],
]);

/** The names under which runners report a class that failed outside its tests. */
export const CLASS_LEVEL_NAME = /^(|initializationError|executionError|classMethod|warning)$/;

export function junitReader(): XmlReader {
  const results: ResultsFile['results'] = [];
  const suites: string[] = [];
  let current: ResultsFile['results'][number] | undefined;
  return {
    open(element, { name = '', classname, status }) {
      if (element === 'testsuite') suites.push(name);
      else if (element === 'testcase') {
        const className = classname ?? suites.at(-1) ?? '';
        const isWholeClass =
          CLASS_LEVEL_NAME.test(name) || (name === className && !/\s/.test(name) && name.includes('.'));
        const declared = /^(notrun|skipped|disabled|ignored)$/i.test(status ?? '')
          ? 'skipped'
          : /^(fail|error)/i.test(status ?? '')
            ? 'failed'
            : 'passed';
        current = { className, name, isWholeClass, status: declared };
        results.push(current);
      } else if (current && current.status !== 'failed')
        current.status = STATUS_ELEMENTS.get(element) ?? current.status;
    },
    close(element) {
      if (element === 'testsuite') suites.pop();
      else if (element === 'testcase') current = undefined;
    },
    finish: () => ({ results }),
  };
}
