import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { FLAG_ALIASES } from '../config/java-tool.ts';
import { checkOptions } from '../config/options.ts';
import type { Options } from '../config/schema.ts';
import { UsageError } from '../support/errors.ts';
import { dottedKey } from '../support/validation.ts';
import { type Command, COMMAND_NAMES, COMMANDS, spelled, usageOf } from './command-table.ts';
import { type Flag, type FlagName, FLAGS } from './flag-table.ts';
import { wrongCommand, wrongFlag } from './mistakes.ts';

export interface Arguments {
  command: Command;
  /** What is to be printed in place of running it. */
  asks?: 'overview' | 'help' | 'version';
  operands: string[];
  /** What follows `--`, for the commands that run tests. */
  testCommand: string[];
  options: Options;
  /** Those that have no setting. A switch has the empty text. */
  flags: Partial<Record<FlagName | 'apply-tags-from-csv', string>>;
  /** With `baseline -update`: the ids of the tests to renew, or none for all. */
  update?: string[];
}

type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];
type FlagToken = Extract<Token, { kind: 'option' }>;

const valueOf = (name: string): string | undefined =>
  name === 'apply-tags-from-csv' ? 'FILE' : FLAGS.get(name)?.value;

/** `end` is where the user's own command starts. */
function tokensOf(argv: readonly string[], end: number): Token[] {
  // One dash is as good as two. A value such as `-test.js` is no flag, and stays as it is.
  const args = argv.map((argument, index) => {
    const [, name, rest = ''] = (index < end && /^--?([a-zA-Z][\w-]*)(=.*)?$/s.exec(argument)) || [];
    return name ? `--${name === 'h' ? 'help' : (FLAG_ALIASES.get(name) ?? name)}${rest}` : argument;
  });
  const withValue = [...FLAGS.keys(), ...COMMAND_NAMES].filter(valueOf);
  const options = Object.fromEntries(withValue.map((name) => [name, { type: 'string' }] as const));
  return parseArgs({ args, options, strict: false, tokens: true }).tokens;
}

function commandOf(tokens: readonly Token[], end: number): { command: Command; word?: Token } {
  const [chosen, other] = COMMAND_NAMES.filter(
    (name) => COMMANDS[name].isFlag && tokens.some((token) => token.kind === 'option' && token.name === name),
  );
  if (chosen && other) throw new UsageError(`Choose one: -${chosen} or -${other}.`);
  if (chosen) return { command: chosen };
  const word = tokens.find((token) => token.kind === 'positional');
  const named = COMMAND_NAMES.find((name) => name === word?.value && name !== 'scan' && !COMMANDS[name].isFlag);
  return named && word && word.index < end ? { command: named, word } : { command: 'scan' };
}

function checkFlag({ name, value, inlineValue }: FlagToken, command: Command): void {
  const isChoice = name === command && COMMANDS[command].isFlag;
  if (!isChoice && !COMMANDS[command].flags.some((own) => own === name)) throw new UsageError(wrongFlag(name, command));
  if (valueOf(name) && (value === undefined || (!inlineValue && value.startsWith('--'))))
    throw new UsageError(`The option -${name} needs a value. Write -${name} ${valueOf(name) ?? ''}.`);
}

export function parseArguments(argv: readonly string[]): Arguments {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const tokens = tokensOf(argv, end);
  const { command, word } = commandOf(tokens, end);
  const runsTests = command === 'run' || command === 'prove';
  const own = tokens.filter((token) => token !== word && (!runsTests || token.index < end));
  const given: Arguments = {
    command,
    operands: [],
    testCommand: runsTests ? argv.slice(end + 1) : [],
    options: {},
    flags: {},
  };

  const has = (name: string): boolean => own.some((token) => token.kind === 'option' && token.name === name);
  if (has('help')) return { ...given, asks: argv.length === 1 ? 'overview' : 'help' };
  if (has('version')) return { ...given, asks: 'version' };

  // What follows an unknown flag may be its value, and that flag is then the mistake to name.
  const first = own.find((token) => token.kind === 'positional' || (token.kind === 'option' && !FLAGS.has(token.name)));
  if (first?.kind === 'positional' && !existsSync(first.value)) {
    const mistake = command === 'scan' && wrongCommand(first.value);
    if (mistake) throw new UsageError(mistake);
    if (runsTests && end === argv.length)
      throw new UsageError(
        `"${first.value}" is no path. Put -- before the command that runs your tests.\n${usageOf(command)}`,
      );
  }

  const written: Record<string, unknown> = {};
  const ai: Record<string, unknown> = {};
  for (const token of own) {
    // What follows `-update` is an id, unless it names a path.
    if (token.kind === 'positional')
      (given.update && !existsSync(token.value) ? given.update : given.operands).push(token.value);
    if (token.kind !== 'option') continue;
    checkFlag(token, command);
    const name = token.name as keyof Arguments['flags'];
    const flag = FLAGS.get(name);
    if (name === 'update') given.update ??= token.value?.split(',') ?? [];
    else if (flag?.key) set(flag.key.startsWith('ai.') ? ai : written, flag.key, flag, token.value);
    else given.flags[name] = [(flag?.repeats && given.flags[name]) ?? [], token.value ?? []].flat().join();
  }
  if (command === 'init' && given.operands.join() !== 'controls' && own.some(({ kind }) => kind === 'option'))
    throw new UsageError(`Only "methodatlas init controls" takes flags. Leave them out of ${spelled(command)}.`);

  const nameOf = (path: PropertyKey[]): string =>
    `-${[...FLAGS].find(([, { key }]) => key === dottedKey(path))?.[0] ?? dottedKey(path)}`;
  return { ...given, options: checkOptions({ ...written, ai }, process.cwd(), undefined, nameOf) };
}

function set(target: Record<string, unknown>, key: string, { sets, repeats }: Flag, value: string | undefined): void {
  const own = key.replace(/^ai\./, '');
  const earlier = target[own];
  if (sets && typeof earlier === 'string' && earlier !== sets)
    throw new UsageError(`Choose one format: -${earlier} or -${sets}.`);
  target[own] = repeats ? [...((earlier as unknown[] | undefined) ?? []), value] : (sets ?? value ?? true);
}
