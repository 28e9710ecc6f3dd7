/** Writes `docs/commands.md` from the tables that the parser and the help use. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { COMMAND_NAMES, COMMANDS, typedName } from '../packages/core/src/cli/command-table.ts';
import { type Flag, FLAG_GROUPS } from '../packages/core/src/cli/flag-table.ts';
import { flagHelp, flagUsage } from '../packages/core/src/cli/help.ts';

export const REFERENCE = join(import.meta.dirname, '../docs/commands.md');

const titleOf = (name: (typeof COMMAND_NAMES)[number]): string => (name === 'scan' ? 'The scanner' : typedName(name));

/** A whole group by its title, and the rest by name. */
function flagsOf(own: readonly string[]): string {
  const parts = Object.entries(FLAG_GROUPS).flatMap(([title, group]) => {
    const names = Object.keys(group);
    const link = `[${title.toLowerCase()}](#${title.toLowerCase().replaceAll("'", '').replaceAll(' ', '-')})`;
    return names.every((name) => own.includes(name))
      ? link
      : names.flatMap((name) => (own.includes(name) ? `\`-${name}\`` : []));
  });
  return parts.length > 0 ? `Flags: ${parts.join(', ')}.` : 'It takes no flags.';
}

function rowOf([name, flag]: [string, Flag]): string {
  const setting = flag.key ? `\`${flag.key}${flag.sets ? `: ${flag.sets}` : ''}\`` : '';
  return `| \`${flagUsage(name, flag)}\` | ${setting} | ${flagHelp(flag).replaceAll('*', '`*`')} |`;
}

export async function referenceText(): Promise<string> {
  const commands = COMMAND_NAMES.map((name) => {
    const { usage, summary, more = '', example, flags } = COMMANDS[name];
    return `### ${titleOf(name)}\n\n\`methodatlas ${usage}\`\n\n${summary}. ${more}\n\nExample: \`methodatlas ${example}\`\n\n${flagsOf(flags)}`;
  });
  const groups = Object.entries(FLAG_GROUPS).map(
    ([title, group]) =>
      `### ${title}\n\n| Flag | Setting | Meaning |\n| - | - | - |\n${Object.entries<Flag>(group).map(rowOf).join('\n')}`,
  );
  const text = `<!-- Written by "npm run docs". Change the tables in packages/core/src/cli/. -->

# Commands and flags

\`methodatlas -help\` lists the commands, and \`methodatlas prove -help\` explains one. \`methodatlas -version\` prints the version.

Exit 0 means done, and 1 a failed gate or check. Exit 2 is bad usage, configuration or I/O. Data goes to standard output, and all else to standard error.

## Commands

${commands.join('\n\n')}

## Flags

A flag takes one dash or two. A command refuses a flag that it has no use for. Most flags are also [settings](options.md).

${groups.join('\n\n')}
`;
  return format(text, { ...(await resolveConfig(REFERENCE)), filepath: REFERENCE });
}

if (process.argv[1] === import.meta.filename) writeFileSync(REFERENCE, await referenceText());
