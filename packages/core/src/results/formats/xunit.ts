/** xUnit.net's own XML: `<assemblies>`, or one `<assembly>`. */
import type { NamedResult } from '../../model/results.ts';
import { ResultList } from './result-list.ts';
import { kept, laterTime, type XmlReader } from './xml.ts';

const STATUSES = new Map<string | undefined, NamedResult['status']>([
  ['Pass', 'passed'],
  ['Fail', 'failed'],
  ['Skip', 'skipped'],
  ['NotRun', 'skipped'],
]);

export function xunitReader(): XmlReader {
  const list = new ResultList();
  const failures: string[] = [];
  let assembly: string | undefined;
  let statedTime: number | undefined;
  let isBrokenOff = false;
  return {
    open(element, attributes) {
      const { name = '', type = '', method, result } = attributes;
      if (element === 'assembly') {
        assembly = name;
        const local = `${attributes['run-date'] ?? ''} ${attributes['run-time'] ?? ''}`;
        statedTime = laterTime(statedTime, attributes['finish-rtf'] ?? local);
      } else if (element === 'error') {
        isBrokenOff ||= type === 'fatal';
        failures.push(kept(`The run failed outside its tests (${[type, name].filter(Boolean).join(' of ')}).`));
      } else if (element === 'test') {
        // The display name is free text. It only keeps a theory's rows apart.
        const row = /\(.*\)$/s.exec(name)?.[0] ?? '';
        const names = method ? { className: type, name: method + row } : { className: '', name };
        list.add({
          ...names,
          suites: [],
          file: assembly,
          isMethodName: !!method,
          status: STATUSES.get(result) ?? 'unknown',
        });
      }
    },
    close: () => undefined,
    finish: () => ({ format: 'xunit', results: list.results, failures, isBrokenOff, statedTime }),
  };
}
