import { readFileSync } from 'node:fs';
import type { ExecutionStatus, NamedResult } from '../../model/results.ts';
import type { Content } from './xml.ts';

const STATUSES = new Map<string, ExecutionStatus>([
  ['SUCCESS', 'passed'],
  ['SKIPPED', 'skipped'],
  ['FAILURE', 'failed'],
]);

type Line =
  | (Record<'className' | 'name' | 'result', string> & { suites?: string[]; message?: string | null })
  | { brokenOff: string }
  | { filter: string }
  | { began: number };

/** What the Gradle script's listener writes, one result a line. */
export function readGradleLog(path: string): Content {
  const results: NamedResult[] = [];
  const failures: string[] = [];
  const filters: string[] = [];
  let beganAt: number | undefined;
  for (const text of readFileSync(path, 'utf8').split('\n').filter(Boolean)) {
    const line = JSON.parse(text) as Line;
    if ('brokenOff' in line) failures.push(`The run was aborted: ${line.brokenOff}`);
    else if ('began' in line) beganAt = line.began;
    else if ('filter' in line) filters.push(`gradle: --tests ${line.filter}`);
    else
      results.push({
        className: line.className,
        name: line.name,
        suites: line.suites ?? [],
        hasAllSuites: !!line.suites?.length,
        isMethodName: true,
        message: line.message ?? undefined,
        status: STATUSES.get(line.result) ?? 'unknown',
      });
  }
  return { format: 'gradle', results, failures, filters, beganAt, isBrokenOff: failures.length > 0 };
}
