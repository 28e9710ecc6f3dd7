import { closest } from 'fastest-levenshtein';
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { type Flag, FLAGS } from '../config/flags.ts';
import { FLAG_ALIASES, leftOut } from '../config/java-tool.ts';
import { checkOptions } from '../config/options.ts';
import type { Options } from '../config/schema.ts';
import { UsageError } from '../support/errors.ts';
import { dottedKey } from '../support/validation.ts';
import {
  ACTIONS,
  type Command,
  COMMAND_FLAGS,
  type CommandFlag,
  type CommandFlagName,
  COMMANDS,
  isCommandFlag,
  spelled,
} from './command-flags.ts';

const LISTS = new Set([
  'fileSuffixes',
  'testMarkers',
  'exclude',
  'assertions',
  'decisiveCalls',
  'guards',
  'notGuards',
  'failOn',
  'results',
  'mutations',
  'properties',
  'ai.headers',
]);

export const RUN_USAGE = 'Usage: methodatlas run [options] -- COMMAND, such as: methodatlas run -- pytest';

export interface Arguments {
  command: Command;
  operands: string[];
  /** What follows `--`, for the commands that run tests. */
  testCommand: string[];
  options: Options;
  /** A switch has the empty text. */
  flags: Partial<Record<CommandFlagName, string>>;
  /** With `baseline -update`: the ids of the tests to renew, or none for all. */
  update?: string[];
}

export function parseArguments(argv: readonly string[]): Arguments {
  const takesValue = new Map([
    ...FLAGS.map(({ name, value }) => [name, value !== undefined] as const),
    ...Object.entries<CommandFlag>(COMMAND_FLAGS).map(([name, flag]) => [name, !!flag.takesValue] as const),
  ]);
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  // One dash is as good as two. A value such as `-test.js` is no flag, and stays as it is.
  const args = argv.map((argument, index) =>
    index < end && /^-[a-zA-Z][\w-]*(=|$)/.test(argument) ? `-${argument.replace(/^-h$/, '-help')}` : argument,
  );
  const { tokens } = parseArgs({
    args: args.map((argument, index) =>
      index < end ? argument.replace(/(?<=^--)[\w-]+/, (name) => FLAG_ALIASES.get(name) ?? name) : argument,
    ),
    options: Object.fromEntries(
      [...takesValue].map(([name, value]) => [name, { type: value ? 'string' : 'boolean' }] as const),
    ),
    strict: false,
    tokens: true,
  });

  const operands: string[] = [];
  const written: Record<string, unknown> = {};
  const ai: Record<string, unknown> = {};
  let update: string[] | undefined;
  const flags: Arguments['flags'] = {};
  for (const token of tokens) {
    // What follows `-update` is an id, unless it names a path.
    if (token.kind === 'positional')
      (update && operands.length > 0 && !existsSync(token.value) ? update : operands).push(token.value);
    if (token.kind !== 'option') continue;
    const flag = FLAGS.find(({ name }) => name === token.name);
    const isMissing = token.value === undefined || (!token.inlineValue && token.value.startsWith('--'));
    if (takesValue.get(token.name) && isMissing)
      throw new UsageError(`The option -${token.name} needs a value${flag?.value ? ` (${flag.value})` : ''}.`);
    if (token.name === 'update') update ??= token.value?.split(',') ?? [];
    if (token.name === 'control' || token.name === 'guard')
      flags[token.name] = [flags[token.name] ?? [], token.value ?? []].flat().join();
    else if (isCommandFlag(token.name)) flags[token.name] = token.value ?? '';
    else if (flag) set(flag.key.startsWith('ai.') ? ai : written, flag, token.value);
    else if (operands[0] === 'run' && operands.length > 1 && end === argv.length) throw new UsageError(RUN_USAGE);
    else
      throw new UsageError(
        leftOut(token.name) ??
          `Unknown option ${argv[token.index]?.split('=')[0] ?? ''}. The nearest is -${closest(token.name, [...takesValue.keys()])}; -help lists all.`,
      );
  }

  const nameOf = (path: PropertyKey[]): string =>
    `-${FLAGS.find(({ key }) => key === dottedKey(path))?.name ?? dottedKey(path)}`;
  const options = checkOptions({ ...written, ai }, process.cwd(), undefined, nameOf);
  const action = ACTIONS.find((name) => name in flags);
  const named = action ? undefined : COMMANDS.find((name) => name === operands[0] && argv.indexOf(name) < end);
  const command = action ?? named ?? 'scan';
  for (const [name, { of }] of Object.entries<CommandFlag>(COMMAND_FLAGS))
    if (name in flags && of && !of.includes(command) && command !== 'help' && command !== 'version')
      throw new UsageError(
        of[0] === name
          ? `Choose one: ${spelled(command)} or -${name}.`
          : `The option -${name} belongs to ${of.map(spelled).join(' and ')}.`,
      );
  const testCommand = command === 'run' || command === 'prove' ? argv.slice(end + 1) : [];
  const own = operands.slice(named ? 1 : 0, operands.length - testCommand.length);
  return { command, operands: own, testCommand, options, flags, update };
}

function set(target: Record<string, unknown>, { key, name, sets }: Flag, value: string | undefined): void {
  const own = key.replace(/^ai\./, '');
  const earlier = target[own];
  if (sets && typeof earlier === 'string' && earlier !== sets)
    throw new UsageError(`Choose one format: -${earlier} or -${name}.`);
  target[own] = LISTS.has(key) ? [...((earlier as unknown[] | undefined) ?? []), value] : (sets ?? value ?? true);
}
