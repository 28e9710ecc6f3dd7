/** Flags that choose a command or belong to one. Unlike options, they have no key in the configuration. */

export const COMMANDS = [
  'report',
  'run',
  'guards',
  'merge',
  'baseline',
  'init',
  'review',
  'prove',
  'pack',
  'verify',
] as const;
/** Flags that are commands, the first winning. */
export const ACTIONS = [
  'help',
  'version',
  'diff',
  'apply-tags',
  'apply-tags-from-csv',
  'manual-prepare',
  'manual-consume',
] as const;

export type Command = 'scan' | (typeof COMMANDS)[number] | (typeof ACTIONS)[number];

export interface CommandFlag {
  takesValue?: true;
  /** The commands that it belongs to. Absent for any. */
  of?: Command[];
}

export const COMMAND_FLAGS = {
  help: {},
  version: {},
  diff: {},
  'apply-tags': { of: ['apply-tags'] },
  'apply-tags-from-csv': { takesValue: true, of: ['apply-tags-from-csv'] },
  'manual-prepare': { of: ['manual-prepare'] },
  'manual-consume': { of: ['manual-consume'] },
  update: { of: ['baseline'] },
  import: { takesValue: true, of: ['review'] },
  'dry-run': { of: ['apply-tags', 'apply-tags-from-csv'] },
  'mismatch-limit': { takesValue: true, of: ['apply-tags-from-csv'] },
  'budget-sec': { takesValue: true, of: ['prove'] },
  control: { takesValue: true, of: ['prove', 'pack'] },
  guard: { takesValue: true, of: ['prove'] },
  since: { takesValue: true, of: ['prove'] },
  framework: { takesValue: true, of: ['pack'] },
  key: { takesValue: true, of: ['pack', 'verify'] },
  'key-env': { takesValue: true, of: ['pack'] },
  verbose: {},
} satisfies Record<string, CommandFlag>;

export type CommandFlagName = keyof typeof COMMAND_FLAGS;

export const isCommandFlag = (name: string): name is CommandFlagName => Object.hasOwn(COMMAND_FLAGS, name);

export const spelled = (command: Command): string =>
  COMMANDS.some((each) => each === command) ? `"methodatlas ${command}"` : `-${command}`;
