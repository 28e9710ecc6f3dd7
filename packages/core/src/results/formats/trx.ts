import type { ExecutionStatus } from '../../model/results.ts';
import type { Attributes, XmlReader } from './xml.ts';

/** Only a plain pass is a pass; an outcome that is not known here counts as a failure. */
function statusOf(outcome = ''): ExecutionStatus {
  if (outcome === 'Passed' || outcome === 'PassedButRunAborted') return 'passed';
  return /^(NotExecuted|Inconclusive|Pending|Skipped|Warning)$/.test(outcome) ? 'skipped' : 'failed';
}

export function trxReader(): XmlReader {
  const methods = new Map<string, Attributes>();
  const rows: { attributes: Attributes; hasInner: boolean }[] = [];
  const open: typeof rows = [];
  let definition = '';
  return {
    open(element, attributes) {
      if (element === 'UnitTest') definition = attributes.id ?? '';
      else if (element === 'TestMethod') methods.set(definition, attributes);
      else if (element === 'UnitTestResult') {
        const parent = open.at(-1);
        if (parent) parent.hasInner = true;
        const row = { attributes: { ...attributes, parentId: parent?.attributes.testId }, hasInner: false };
        open.push(row);
        rows.push(row);
      }
    },
    close(element) {
      if (element === 'UnitTestResult') open.pop();
    },
    finish: () => ({
      assemblies: [...new Set([...methods.values()].flatMap(({ codeBase }) => codeBase ?? []))],
      // A result with inner ones only sums them up. Definitions follow the results in the file.
      results: rows
        .filter(({ hasInner }) => !hasInner)
        .map(({ attributes: { testId = '', parentId = '', testName = '', outcome } }) => {
          const method = methods.get(testId) ?? methods.get(parentId);
          return {
            className: method?.className ?? '',
            name: method?.name ?? testName,
            isMethodName: method !== undefined,
            status: statusOf(outcome),
          };
        }),
    }),
  };
}
