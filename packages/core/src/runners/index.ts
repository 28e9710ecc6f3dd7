/** The test runners and builds that are known by name, and what shows that a project uses one. */
import { join } from 'node:path';
import type { Atlas } from '../model/atlas.ts';

export const RUNNER_IDS = ['gradle', 'maven', 'dotnet', 'pytest', 'go', 'jest', 'vitest'] as const;
export type RunnerId = (typeof RUNNER_IDS)[number];

interface Runner {
  /** Names of files in a project's folder. */
  sign: RegExp;
  /** It is installed as a package of this name. */
  isPackage?: true;
  /** A language whose name stands for it. */
  language?: string;
}

export const RUNNERS: Record<RunnerId, Runner> = {
  gradle: { sign: /^(build|settings)\.gradle(\.kts)?$/, language: 'kotlin' },
  maven: { sign: /^pom\.xml$/, language: 'kotlin' },
  dotnet: { sign: /\.(slnx?|csproj)$/ },
  pytest: {
    sign: /^(pyproject\.toml|pytest\.(ini|toml)|conftest\.py|setup\.(py|cfg)|tox\.ini|manage\.py|requirements.*\.txt)$/,
    language: 'python',
  },
  go: { sign: /^go\.(mod|work)$/ },
  jest: { sign: /^jest\.config\..+$/, isPackage: true },
  vitest: { sign: /^vitest\.(config|workspace)\..+$/, isPackage: true },
};

export const buildReportFolder = (cwd: string): string => join(cwd, 'target', 'methodatlas');

/** Where a build keeps its reports, if the results show that it ran the tests. */
export function reportFolderOf({ entries }: Atlas, cwd: string): string | undefined {
  const isMaven = entries.some(
    ({ outcome }) =>
      outcome.kind === 'matched' &&
      /(^|\/)target\/(surefire|failsafe)-reports\//.test(outcome.executions[0]?.file ?? ''),
  );
  return isMaven ? buildReportFolder(cwd) : undefined;
}
