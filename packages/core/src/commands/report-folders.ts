import type { Project } from '../config/project.ts';
import { usualFolder } from '../report/folder.ts';
import { buildReportFolder } from '../runners/index.ts';

/** Where an earlier run may have left its report. */
export const reportFolders = ({ cwd, options: { out } }: Project): string[] =>
  out ? [out] : [usualFolder(cwd), buildReportFolder(cwd)];
