import type { NamedResult } from '../../model/results.ts';
import { ResultList } from './result-list.ts';
import { type Attributes, kept, laterTime, type XmlReader } from './xml.ts';

type Outcome = NamedResult['status'];

/** All that a `<testcase>` may hold. Anything else may be a verdict that is not known here. */
const CHILDREN = new Map<string, Outcome>([
  ['failure', 'failed'],
  ['error', 'failed'],
  ['rerunFailure', 'failed'],
  ['rerunError', 'failed'],
  ['flakyFailure', 'flaky'],
  ['flakyError', 'flaky'],
  ['skipped', 'skipped'],
  ['ignored', 'skipped'],
  ['system-out', 'passed'],
  ['system-err', 'passed'],
  ['properties', 'passed'],
]);
/** node:test adds its failure to a test that is marked as still to do. */
const STRONGEST_FIRST: Outcome[] = ['todo', 'failed', 'skipped', 'unknown', 'flaky', 'passed'];

function statedOutcome(word = ''): Outcome {
  if (/^(|run|passed|pass|ok|success|successful|completed)$/i.test(word)) return 'passed';
  if (/^(notrun|not[ _-]run|skip|skipped|disabled|ignored|pending|suppressed)$/i.test(word)) return 'skipped';
  return /^(fail|error)/i.test(word) ? 'failed' : 'unknown';
}

interface Suite {
  /** Its name after those of the suites around it. */
  path: string[];
  file?: string;
  statesFailure: boolean;
  showsFailure: boolean;
  /** Its results are node:test's, which writes a test with subtests as a suite. */
  mayBeTest?: boolean;
  hasCases?: boolean;
  hasNodeHead: boolean;
  /** Ginkgo then calls every spec passed. */
  isDryRun?: boolean;
}

export function junitReader(): XmlReader {
  const list = new ResultList();
  const failures: string[] = [];
  const suites: Suite[] = [];
  let statedTime: number | undefined;
  let current: NamedResult | undefined;
  let depthInCase = 0;
  let isSurefire = false;
  let failedCases = 0;
  let isBrokenOff = false;
  let previous: NamedResult | undefined;
  let isOfPytest = false;
  const seen = new Set<string>();

  const fail = (why: string): void => {
    const name = suites.at(-1)?.path.at(-1);
    failures.push(kept(`${name ? `The suite "${name}"` : 'The run'} ${why}`));
    for (const suite of suites) suite.showsFailure = true;
  };

  const readInCase = (result: NamedResult, element: string, { name, type, message }: Attributes): void => {
    // Playwright's annotation of a test that is expected to fail.
    if (element === 'property' && name === 'fail') result.expectsFailure = true;
    if (depthInCase++ > 0) return;
    const said = element === 'skipped' && type === 'todo' ? 'todo' : (CHILDREN.get(element) ?? 'unknown');
    result.status = STRONGEST_FIRST.find((status) => status === said || status === result.status) ?? said;
    if (said === 'failed' && message) result.message ??= kept(message.slice(0, 1000));
    if (said === 'failed' || said === 'flaky') for (const suite of suites) suite.showsFailure = true;
  };

  return {
    open(element, attributes) {
      const { name = '', classname: className = '', timestamp, message } = attributes;
      const suite = suites.at(-1);
      // Ginkgo gives a suite's folder as its package.
      const folder = /^(?:\/|\w:\\)/.test(attributes.package ?? '') ? attributes.package : undefined;
      const file = attributes.file ?? attributes.filepath ?? folder ?? suite?.file;
      if (current) readInCase(current, element, attributes);
      else if (element === 'testsuite' || element === 'testsuites') {
        isSurefire ||= /surefire-test-report/.test(attributes['xsi:noNamespaceSchemaLocation'] ?? '');
        statedTime = laterTime(statedTime, timestamp);
        isOfPytest ||= element === 'testsuites' && name === 'pytest tests';
        // A later suite is another run.
        seen.clear();
        suites.push({
          path: element === 'testsuite' ? [...(suite?.path ?? []), kept(name)] : [],
          file,
          statesFailure: Number(attributes.failures) > 0 || Number(attributes.errors) > 0,
          showsFailure: false,
          hasNodeHead: 'disabled' in attributes && 'hostname' in attributes,
        });
      } else if (element === 'testcase') {
        // Later releases of node:test give the suites' names, joined by dots, as the class.
        const isNodeTest = className === 'test' || (suite?.hasNodeHead === true && className === suite.path.join('.'));
        const said = [statedOutcome(attributes.status), statedOutcome(attributes.result)];
        const status = STRONGEST_FIRST.find((each) => said.includes(each)) ?? 'unknown';
        current = { className, name, suites: suite?.path ?? [], file, status, isMethodName: isSurefire };
        if (isNodeTest) current.className = 'test';
        for (const each of suites) {
          each.showsFailure ||= status === 'failed';
          each.hasCases = true;
          each.mayBeTest ||= isNodeTest;
        }
      } else if (element === 'property' && name === 'DryRun' && suite) suite.isDryRun = attributes.value === 'true';
      else if (element === 'error' || element === 'failure')
        fail(`failed outside its tests${message ? `: ${message}` : '.'}`);
    },

    close(element) {
      const suite = suites.at(-1);
      if (depthInCase > 0) depthInCase--;
      else if (current) {
        // pytest leaves a case without a name when it is interrupted, and repeats one that it has tried again.
        const isPytest = isOfPytest || suite?.path[0] === 'pytest';
        // Other workers' cases may lie between the attempts.
        const key = isPytest ? kept(`${current.className} ${current.name}`) : '';
        const isRepeat = isPytest && seen.has(key);
        seen.add(key);
        if (current.status === 'passed' && (isRepeat || suite?.isDryRun))
          current.status = isRepeat ? 'flaky' : 'skipped';
        if (isPytest && !current.name && !current.className) {
          isBrokenOff = true;
          // The test before it may have had more rows.
          if (previous?.name.endsWith(']')) list.add({ ...previous, status: 'unknown', isGroup: true });
        } else list.add(current);
        previous = current;
        if (current.status === 'failed') failedCases++;
        current = undefined;
      } else if (suite && (element === 'testsuite' || element === 'testsuites')) {
        const { path, file, statesFailure, showsFailure, mayBeTest, hasCases } = suite;
        if (statesFailure && !showsFailure) fail('counts a failure that none of its tests shows.');
        const name = path.at(-1);
        if (mayBeTest && name)
          list.add({ className: 'test', name, suites: path.slice(0, -1), file, status: 'unknown', isGroup: true });
        else if (!hasCases && name)
          list.add({ className: name, name: '', suites: [], status: 'unknown', isGroup: true });
        suites.pop();
      }
    },

    text(text) {
      const isSpec = current?.status === 'passed' && current.name.startsWith('[It] ');
      if (current && isSpec && /Attempt #\d+ Failed/.test(text)) current.status = 'flaky';
    },

    // node:test sums up in comments, and only there shows that a test with subtests failed by itself.
    comment(text) {
      if (/^ fail [1-9]\d* $/.test(text) && failedCases === 0 && failures.length === 0)
        fail('counts a failure that none of its tests shows.');
    },

    finish: () => ({
      format: 'junit',
      results: list.results,
      failures: isBrokenOff ? ['The run was interrupted.', ...failures] : failures,
      isBrokenOff,
      statedTime,
    }),
  };
}
