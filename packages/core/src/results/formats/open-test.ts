/** JUnit's open test report, as a list of events or as a tree. */
import type { NamedResult } from '../../model/results.ts';
import { ResultList } from './result-list.ts';
import { kept, laterTime, type XmlReader } from './xml.ts';

const STATUSES = new Map<string | undefined, NamedResult['status']>([
  ['SUCCESSFUL', 'passed'],
  ['FAILED', 'failed'],
  ['ERRORED', 'failed'],
  ['SKIPPED', 'skipped'],
  ['ABORTED', 'skipped'],
]);

/** An engine, a class, a method, or one of a method's rows. */
interface Node {
  name: string;
  parent?: Node;
  className?: string;
  /** The outermost method around it, with its parameter types. */
  method?: string;
  isRow?: boolean;
  isContainer?: boolean;
  status?: NamedResult['status'];
  /** Whether any node below it failed. Absent while it has none. */
  showsFailure?: boolean;
}

export function openTestReader(): XmlReader {
  const list = new ResultList();
  const failures: string[] = [];
  const running = new Map<string | undefined, Node>();
  let current: Node | undefined;
  let statedTime: number | undefined;
  let innermost = '';

  const start = (name: string, parent: Node | undefined): Node => {
    if (parent) parent.showsFailure ??= false;
    return { name: kept(name), parent, className: parent?.className, method: parent?.method, isRow: !!parent?.method };
  };

  const finish = ({
    name,
    parent,
    className,
    method,
    isRow,
    isContainer,
    status = 'unknown',
    showsFailure,
  }: Node): void => {
    if (parent) parent.showsFailure ||= status === 'failed' || showsFailure === true;
    const isTest = method !== undefined && showsFailure === undefined && !isContainer;
    // A container's pass says nothing of its tests, but its skip or its own failure does.
    if (!isTest && (status === 'passed' || (status === 'failed' && showsFailure))) return;
    if (className !== undefined)
      list.add({
        className,
        name: isRow ? `${method ?? ''}[${name}]` : (method ?? ''),
        suites: [],
        isMethodName: true,
        status,
      });
    else if (status === 'failed') failures.push(`"${name}" failed outside its tests.`);
  };

  return {
    open(
      element,
      { id, parentId, name = '', time, className, methodName, methodParameterTypes = '', status, start: started },
    ) {
      innermost = element;
      statedTime = laterTime(statedTime, time ?? started);
      if (element === 'started') running.set(kept(id), (current = start(name, running.get(parentId))));
      else if (element === 'root' || element === 'child') current = start(name, current);
      else if (element === 'finished') {
        current = running.get(id);
        running.delete(id);
      } else if (current && element === 'result') current.status = STATUSES.get(status);
      else if (current && !current.isRow && (element === 'classSource' || element === 'methodSource')) {
        current.className = kept(className);
        current.method = methodName && kept(`${methodName}(${methodParameterTypes})`);
      }
    },
    text(text) {
      if (current && innermost === 'type' && text === 'CONTAINER') current.isContainer = true;
    },
    close(element) {
      if (current && /^(finished|root|child)$/.test(element)) finish(current);
      if (/^(started|finished|root|child)$/.test(element)) current = element === 'child' ? current?.parent : undefined;
    },
    finish() {
      const isBrokenOff = running.size > 0;
      for (const node of running.values()) if (node.method) finish(node);
      if (isBrokenOff) failures.push('The run was aborted: what had started did not finish.');
      return { format: 'open-test', results: list.results, failures, isBrokenOff, statedTime };
    },
  };
}
