/** NUnit's own XML: `<test-run>` from version 3, and `<test-results>` before. */
import type { NamedResult } from '../../model/results.ts';
import { ResultList } from './result-list.ts';
import { type Attributes, kept, laterTime, type XmlReader } from './xml.ts';

function statusOf({ result, executed, success }: Attributes): NamedResult['status'] {
  const said = result ?? (executed === 'False' ? 'Skipped' : { True: 'Passed', False: 'Failed' }[success ?? '']) ?? '';
  if (/^(Passed|Success)$/.test(said)) return 'passed';
  if (/^(Skipped|Ignored|Inconclusive|Warning)$/.test(said)) return 'skipped';
  return /^(Failed|Failure|Error|NotRunnable|Cancelled)$/.test(said) ? 'failed' : 'unknown';
}

export function nunitReader(): XmlReader {
  const list = new ResultList();
  const failures: string[] = [];
  const suites: { name: string; hasFailed: boolean; showsFailure: boolean }[] = [];
  let assembly: string | undefined;
  let statedTime: number | undefined;
  let isBrokenOff = false;
  const isSuite = (element: string): boolean => element === 'test-suite' || element === 'test-run';

  return {
    open(element, attributes) {
      const { name = '', fullname = name, classname, methodname, type, site, label } = attributes;
      const status = statusOf(attributes);
      if (element === 'test-results')
        statedTime = laterTime(statedTime, `${attributes.date ?? ''} ${attributes.time ?? ''}`);
      else if (isSuite(element)) {
        statedTime = laterTime(statedTime, attributes['end-time']);
        isBrokenOff ||= label === 'Cancelled' && type !== 'TestFixture';
        if (type === 'Assembly') assembly = fullname;
        if (status === 'failed' && site === 'TearDown')
          failures.push(kept(`The suite "${fullname}" failed in its tear-down.`));
        suites.push({ name: kept(fullname), hasFailed: status === 'failed', showsFailure: site === 'TearDown' });
      } else if (element === 'test-case') {
        // Each case keeps its own name after its method's, so that rows stay apart.
        const row =
          methodname && !name.startsWith(`${methodname}(`) && name !== methodname ? `${methodname}[${name}]` : name;
        const names = classname ? { className: classname, name: row } : { className: '', name: fullname };
        list.add({ ...names, suites: [], file: assembly, isMethodName: methodname !== undefined, status });
        if (status === 'failed') for (const suite of suites) suite.showsFailure = true;
      }
    },
    close(element) {
      const suite = isSuite(element) ? suites.pop() : undefined;
      if (!suite) return;
      if (suite.hasFailed && !suite.showsFailure)
        failures.push(`The ${suite.name ? `suite "${suite.name}"` : 'run'} failed outside its tests.`);
      const outer = suites.at(-1);
      if (outer) outer.showsFailure ||= suite.hasFailed;
    },
    finish: () => ({
      format: 'nunit',
      results: list.results,
      failures: isBrokenOff ? ['The run was aborted.', ...failures] : failures,
      isBrokenOff,
      statedTime,
    }),
  };
}
