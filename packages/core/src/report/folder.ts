/** The names of the report files, and where they go. */
import { join } from 'node:path';

export const REPORT_FILES = ['.sha256', '.csv', '.sarif', '.json', '.html', '.md', '-controls.csv', '-guards.csv'].map(
  (ending) => `methodatlas${ending}`,
);

export const usualFolder = (cwd: string): string => join(cwd, 'reports', 'methodatlas');

/** For a shard such as `2/3`. */
export const shardFolder = (shard: string): string => `shard-${shard.replace('/', '-of-')}`;
