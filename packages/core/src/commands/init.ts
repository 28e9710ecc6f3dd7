import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { RUNNER_IDS, type RunnerId, RUNNERS } from '../runners/index.ts';
import { SET_UP } from '../runners/set-up.ts';
import { unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';

/** With no operand, sets up what the folder's files show. Overwrites nothing. */
export function init(operands: readonly string[], folder: string): string {
  const known = unique([...RUNNER_IDS, ...RUNNER_IDS.flatMap((id) => RUNNERS[id].language ?? [])]);
  const files = readdirSync(folder);
  const isSeen = (id: RunnerId): boolean =>
    files.some((file) => RUNNERS[id].sign.test(file)) ||
    (RUNNERS[id].isPackage === true && existsSync(join(folder, 'node_modules', id)));
  const named = operands.map((operand) => {
    const meant = RUNNER_IDS.filter((id) => [id, RUNNERS[id].language].includes(operand.toLowerCase()));
    if (meant.length === 0)
      throw new UsageError(`Unknown integration "${operand}". Choose one of ${known.join(', ')}.`);
    return meant.find(isSeen) ?? meant[0];
  });
  const chosen = RUNNER_IDS.filter((id) => (operands.length > 0 ? named.includes(id) : isSeen(id)));
  if (chosen.length === 0)
    throw new UsageError(`No build is recognised here. Name one: methodatlas init ${known.join('|')}`);
  return `${chosen.map((id) => SET_UP[id](folder)).join('\n\n')}\n`;
}
