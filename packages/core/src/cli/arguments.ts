import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { closest } from 'fastest-levenshtein';
import { type Flag, FLAGS } from '../config/flags.ts';
import { checkOptions } from '../config/options.ts';
import type { Options } from '../config/schema.ts';
import { UsageError } from '../support/errors.ts';
import { dottedKey } from '../support/validation.ts';

const COMMANDS = ['report', 'merge', 'baseline', 'init'] as const;
const ACTIONS = ['help', 'version', 'diff'] as const;
const LISTS = new Set(['fileSuffixes', 'testMarkers', 'exclude', 'assertions', 'decisiveCalls', 'failOn', 'results']);

export interface Arguments {
  command: 'scan' | (typeof COMMANDS)[number] | (typeof ACTIONS)[number];
  operands: string[];
  options: Options;
  /** With `baseline -update`: the ids of the tests to renew, or none for all. */
  update?: string[];
}

export function parseArguments(argv: readonly string[]): Arguments {
  const names = [...FLAGS.map(({ name }) => name), ...ACTIONS, 'update'];
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  // One dash is as good as two. A value such as `-test.js` is no flag, and stays as it is.
  const args = argv.map((argument, index) =>
    index < end && /^-[a-zA-Z][\w-]*(=|$)/.test(argument) ? `-${argument.replace(/^-h$/, '-help')}` : argument,
  );
  const { tokens } = parseArgs({
    args,
    options: Object.fromEntries(
      FLAGS.map(({ name, value }) => [name, { type: value ? 'string' : 'boolean' }] as const),
    ),
    strict: false,
    tokens: true,
  });

  const operands: string[] = [];
  const written: Record<string, unknown> = {};
  const ai: Record<string, unknown> = {};
  let update: string[] | undefined;
  let action: Arguments['command'] | undefined;
  for (const token of tokens) {
    // What follows `-update` is an id, unless it names a path.
    if (token.kind === 'positional')
      (update && operands.length > 0 && !existsSync(token.value) ? update : operands).push(token.value);
    if (token.kind !== 'option') continue;
    const flag = FLAGS.find(({ name }) => name === token.name);
    const asked = ACTIONS.find((name) => name === token.name);
    if (asked) action = action === 'help' ? action : asked;
    else if (token.name === 'update') update ??= token.value?.split(',') ?? [];
    else if (!flag)
      throw new UsageError(
        `Unknown option ${argv[token.index]?.split('=')[0] ?? ''}. The nearest is -${closest(token.name, names)}; -help lists all.`,
      );
    else {
      const isMissing = token.value === undefined || (!token.inlineValue && token.value.startsWith('--'));
      if (flag.value && isMissing) throw new UsageError(`The option -${flag.name} needs a value (${flag.value}).`);
      set(flag.key.startsWith('ai.') ? ai : written, flag, token.value);
    }
  }

  const nameOf = (path: PropertyKey[]): string =>
    `-${FLAGS.find(({ key }) => key === dottedKey(path))?.name ?? dottedKey(path)}`;
  const options = checkOptions({ ...written, ai }, process.cwd(), undefined, nameOf);
  const command = COMMANDS.find((name) => name === operands[0] && argv.indexOf(name) < end);
  if (update && command !== 'baseline' && !action)
    throw new UsageError('The option -update belongs to "methodatlas baseline".');
  return {
    command: action ?? command ?? 'scan',
    operands: command && !action ? operands.slice(1) : operands,
    options,
    update,
  };
}

function set(target: Record<string, unknown>, { key, name, sets }: Flag, value: string | undefined): void {
  const own = key.replace(/^ai\./, '');
  const earlier = target[own];
  if (sets && typeof earlier === 'string' && earlier !== sets)
    throw new UsageError(`Choose one format: -${earlier} or -${name}.`);
  target[own] = LISTS.has(key) ? [...((earlier as unknown[] | undefined) ?? []), value] : (sets ?? value ?? true);
}
