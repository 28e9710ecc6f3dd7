import { type Command, COMMAND_NAMES, COMMANDS, typedName } from './command-table.ts';
import { type Flag, FLAG_GROUPS } from './flag-table.ts';

export const flagUsage = (name: string, { value }: Flag): string => (value ? `-${name} ${value}` : `-${name}`);
export const flagHelp = ({ help, repeats }: Flag): string => (repeats ? `${help} (repeatable)` : help);

const line = (left: string, right: string): string => `  ${left.padEnd(24)} ${right}`;

export function overview(): string {
  const lines = COMMAND_NAMES.map((name) =>
    line(name === 'scan' ? 'PATH...' : typedName(name), COMMANDS[name].summary),
  );
  const firstOther = COMMAND_NAMES.indexOf('init');
  return `MethodAtlas shows which tests verify security controls, and whether they would notice if one broke.

Usage: methodatlas COMMAND [flags]

From a first look to the auditor:
${lines.slice(0, firstOther).join('\n')}

Other commands:
${lines.slice(firstOther).join('\n')}
${line('-version', 'Print the version')}

Start with: methodatlas prove
A command's flags: methodatlas prove -help. The scanner's: methodatlas . -help
Exit 0: done. Exit 1: the gate or a check failed. Exit 2: bad usage, configuration or I/O.
`;
}

export function helpOf(command: Command): string {
  const { usage, summary, more, example, flags } = COMMANDS[command];
  const groups = Object.entries(FLAG_GROUPS).flatMap(([title, group], index) => {
    const lines = Object.entries<Flag>(group)
      .filter(([name]) => flags.some((own) => own === name))
      .map(([name, flag]) => line(flagUsage(name, flag), flagHelp(flag)));
    return lines.length > 0 ? `${index === 0 ? 'Its own flags' : title}:\n${lines.join('\n')}` : [];
  });
  const about = more ? `${summary}.\n${more}` : `${summary}.`;
  return `${[`Usage: methodatlas ${usage}`, about, `Example:\n  methodatlas ${example}`, ...groups].join('\n\n')}\n`;
}
