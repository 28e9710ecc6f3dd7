/** What to tell somebody who has mistyped. */
import { closest, distance } from 'fastest-levenshtein';
import { leftOut } from '../config/java-tool.ts';
import { type Command, COMMAND_NAMES, COMMANDS, spelled, typedName } from './command-table.ts';
import { FLAGS } from './flag-table.ts';

const MOST_NAMED = 3;
const seeHelp = (command: Command): string => `"methodatlas ${typedName(command)} -help" lists its flags.`;

export function wrongFlag(name: string, command: Command): string {
  if (name === 'out' && (command === 'scan' || command === 'guards'))
    return `The option -out does nothing in ${spelled(command)}, which prints to standard output. For files, run "methodatlas report -out DIR".`;
  const takers = COMMAND_NAMES.filter((each) => COMMANDS[each].flags.some((flag) => flag === name));
  if (takers.length > 0) {
    const list = new Intl.ListFormat('en').format(takers.slice(0, MOST_NAMED).map(spelled));
    return `The option -${name} does nothing in ${spelled(command)}. It belongs to ${takers.length > MOST_NAMED ? 'commands such as ' : ''}${list}.\nLeave it out. ${seeHelp(command)}`;
  }
  const named = COMMAND_NAMES.find((each) => each === name && each !== 'scan');
  if (named) return `There is no option -${name}. The command is ${spelled(named)}.`;
  const others = command === 'scan' ? COMMAND_NAMES.filter((each) => COMMANDS[each].isFlag) : [];
  const own = closest(name, [...COMMANDS[command].flags, ...others, 'help', 'version']);
  // A slip in another command's flag is no slip in a distant one of this command's.
  const any = closest(name, [...FLAGS.keys()]);
  const isOfOther = distance(name, any) <= 2 && distance(name, own) > distance(name, any) + 1;
  return (
    leftOut(name) ??
    `Unknown option -${name}. The nearest is -${isOfOther ? `${any}, which is for other commands` : own}. ${seeHelp(command)}`
  );
}

/** For a first word that is neither a command nor a path. Undefined if it looks like a path. */
export function wrongCommand(word: string): string | undefined {
  if (!/^[a-z][a-z-]*$/i.test(word)) return undefined;
  const typed = new Map<string, string>([
    ...COMMAND_NAMES.map((name) => [name, typedName(name)] as const),
    ['help', '-help'],
    ['version', '-version'],
  ]);
  const nearest = closest(word.toLowerCase(), [...typed.keys()]);
  if (distance(word.toLowerCase(), nearest) > word.length / 2)
    return `Cannot scan ${word}: it does not exist. Name a path, or one of the commands that "methodatlas -help" lists.`;
  return `"${word}" is no command, and no such path exists. The nearest command is "methodatlas ${typed.get(nearest) ?? ''}". "methodatlas -help" lists them all.`;
}
