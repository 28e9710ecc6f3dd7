/** TestNG's `testng-results.xml`. */
import type { NamedResult } from '../../model/results.ts';
import { ResultList } from './result-list.ts';
import { laterTime, type XmlReader } from './xml.ts';

const STATUSES = new Map<string | undefined, NamedResult['status']>([
  ['PASS', 'passed'],
  ['FAIL', 'failed'],
  ['SKIP', 'skipped'],
  ['SUCCESS_PERCENTAGE_FAILURE', 'flaky'],
]);

export function testngReader(): XmlReader {
  const list = new ResultList();
  let className = '';
  let statedTime: number | undefined;
  return {
    open(element, attributes) {
      const { name = '', retried } = attributes;
      if (element === 'suite') statedTime = laterTime(statedTime, attributes['finished-at']);
      else if (element === 'class') className = name;
      else if (element === 'test-method') {
        const status = retried === 'true' ? 'flaky' : (STATUSES.get(attributes.status) ?? 'unknown');
        const isHook = attributes['is-config'] === 'true';
        if (!isHook || status === 'failed') list.add({ className, name, suites: [], isMethodName: true, status });
      }
    },
    close: () => undefined,
    finish: () => ({ format: 'testng', results: list.results, failures: [], statedTime }),
  };
}
