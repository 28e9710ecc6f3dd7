import type { NamedResult } from '../../model/results.ts';
import { ResultList } from './result-list.ts';
import { kept, laterTime, type XmlReader } from './xml.ts';

function statusOf(outcome = ''): NamedResult['status'] {
  if (outcome === 'Passed' || outcome === 'PassedButRunAborted') return 'passed';
  if (/^(NotExecuted|Inconclusive|Pending|Skipped|Warning)$/.test(outcome)) return 'skipped';
  return /^(Failed|Error|Timeout|Aborted|NotRunnable)$/.test(outcome) ? 'failed' : 'unknown';
}

interface Row {
  testId: string;
  parent?: Row;
  name: string;
  status: NamedResult['status'];
  /** The statuses of its inner results, if it has any. */
  inner?: Set<Row['status']>;
}

const BROKEN_OFF = /\babort|\bcrash|\bcancel+ed/i;

export function trxReader(): XmlReader {
  const methods = new Map<string, Pick<NamedResult, 'className' | 'name' | 'file' | 'isMethodName'>>();
  const assemblies = new Map<string, string>();
  const rows: Row[] = [];
  let open: Row | undefined;
  let definition = '';
  let summary = '';
  let statedTime: number | undefined;
  const errors: string[] = [];
  let isInError = false;

  return {
    open(element, attributes) {
      const { outcome = '', codeBase = '' } = attributes;
      if (element === 'UnitTest') definition = kept(attributes.id);
      else if (element === 'TestMethod') {
        if (!assemblies.has(codeBase)) assemblies.set(kept(codeBase), kept(codeBase));
        // NUnit's adapter writes here the name that a case was given.
        const isMethodName = !/nunit/i.test(attributes.adapterTypeName ?? '');
        const className = kept(attributes.className);
        const name = kept(attributes.name);
        methods.set(definition, { className, name, file: assemblies.get(codeBase) || undefined, isMethodName });
      } else if (element === 'UnitTestResult') {
        const status = statusOf(outcome);
        if (open) (open.inner ??= new Set()).add(status);
        rows.push((open = { testId: kept(attributes.testId), parent: open, name: kept(attributes.testName), status }));
        if (outcome === 'PassedButRunAborted') summary = 'Aborted';
      } else if (element === 'Times') statedTime = laterTime(statedTime, attributes.finish);
      else if (element === 'ResultSummary') summary ||= outcome;
      else if (element === 'RunInfo') isInError = /^(Error|Failed|Aborted|Timeout)$/.test(outcome);
    },
    text(text) {
      if (isInError && text.trim()) errors.push(kept(text.trim().slice(0, 300)));
    },
    close(element) {
      if (element === 'UnitTestResult') open = open?.parent;
      else if (element === 'RunInfo') isInError = false;
    },
    finish() {
      const list = new ResultList();
      // A result with inner ones sums them up, unless it failed by itself. Definitions follow the results in the file.
      for (const { testId, parent, name, status, inner } of rows)
        if (!inner || (status === 'failed' && !inner.has('failed')))
          list.add({
            className: '',
            name,
            suites: [],
            status,
            ...(methods.get(testId) ?? methods.get(parent?.testId ?? '')),
          });
      // xUnit also logs each failed test as an error of the run.
      const causes = errors.filter((text) => !text.endsWith('[FAIL]'));
      const cause = causes.find((text) => BROKEN_OFF.test(text) && !text.startsWith('[xUnit'));
      const isBrokenOff = cause !== undefined || /^(Aborted|Timeout|Disconnected|InProgress)$/.test(summary);
      const isUnexplained = /^(Failed|Error)$/.test(summary) && !rows.some(({ status }) => status === 'failed');
      const said = cause ?? causes[0];
      const failure = `The run ${isBrokenOff ? 'was aborted' : 'failed outside its tests'}${said ? `: ${said}` : '.'}`;
      return {
        format: 'trx',
        results: list.results,
        failures: isBrokenOff || isUnexplained ? [failure] : [],
        isBrokenOff,
        statedTime,
        assemblies: [...assemblies.keys()].filter(Boolean),
      };
    },
  };
}
