/** Every command, in the order that people use them, with the flags that it takes. */
import { type FlagName, namesIn } from './flag-table.ts';

export interface CommandInfo {
  /** What follows `methodatlas`. */
  usage: string;
  summary: string;
  more?: string;
  example: string;
  flags: FlagName[];
  /** It is chosen by a flag of its name, and not by a word. */
  isFlag?: true;
}

const GENERAL = namesIn('General');
const READING = [...namesIn('Which tests are read', 'Decisions and controls'), ...GENERAL];
const CLASSIFYING = namesIn('The classifier', "A model's prompts and answers");
const PRINTING = namesIn('Output', 'Columns that reports always have');
const JUDGING = [...READING, ...PRINTING, ...namesIn('The gate', 'Which guards are listed', 'Coverage by tags')];
const REPORTING = [...JUDGING, ...CLASSIFYING, ...namesIn('Files and results')];
const ASKING: FlagName[] = ['ai', 'ai-taxonomy', 'ai-taxonomy-mode', 'ai-max-class-chars', 'ai-cache'];

const TABLE = {
  guards: {
    usage: 'guards [PATH...]',
    summary: 'List where your code can refuse somebody',
    more: 'It prints CSV with one row a guard, and runs nothing.',
    example: 'guards src',
    flags: [
      'json',
      'no-source',
      'exclude',
      'override-file',
      'require-approval',
      ...namesIn('Which guards are listed'),
      ...GENERAL,
    ],
  },
  run: {
    usage: 'run [PATH...] -- COMMAND',
    summary: 'Run your tests, and write the report',
    more: "It exits with the command's code, or with 1 if only the gate fails.",
    example: 'run -- npm test',
    flags: REPORTING,
  },
  prove: {
    usage: 'prove [PATH...] [-- COMMAND]',
    summary: 'Run your tests, then see which notice when a guard is off',
    more: "Without a command, it takes the project's own. Tests run with guards off, against whatever services they use.",
    example: 'prove -- npm test',
    flags: ['guard', 'control', 'since', 'budget-sec', ...REPORTING],
  },
  baseline: {
    usage: 'baseline [PATH... | REPORT] [-update [ID...]]',
    summary: "Record today's tests and guards for the gate",
    more: 'It learns which tests ran from the last report, or from -results.',
    example: 'baseline',
    flags: ['update', 'baseline', 'out', 'results', ...READING, ...CLASSIFYING, ...namesIn('Which guards are listed')],
  },
  review: {
    usage: 'review -import FILE',
    summary: "Record the decisions that you made on the report's page",
    example: 'review -import methodatlas-decisions.yaml',
    flags: ['import', ...READING],
  },
  pack: {
    usage: 'pack REPORTS -out PACK',
    summary: 'Make a signed package for an auditor',
    more: 'PACK is a folder or a zip file. Without a key, the pack is unsigned.',
    example: 'pack reports/methodatlas -out evidence.zip -key ../key.pem',
    flags: ['key', 'key-env', 'framework', 'control', 'out', 'no-source', ...GENERAL],
  },
  verify: {
    usage: 'verify PACK',
    summary: 'Check such a package',
    more: 'It exits with 1 if a file was changed, or if the signature is not by the key.',
    example: 'verify evidence.zip -key ../key.pub',
    flags: ['key'],
  },
  init: {
    usage: 'init [NAME...]',
    summary: 'Start a controls file, or add MethodAtlas to a build',
    more: 'NAME is controls, or one of jest, vitest, python, go, maven, gradle, kotlin and dotnet. It overwrites nothing.',
    example: 'init controls',
    flags: READING,
  },
  report: {
    usage: 'report [PATH...]',
    summary: 'Write the report without running tests',
    example: 'report -out reports/methodatlas',
    flags: REPORTING,
  },
  merge: {
    usage: 'merge DIR... -out DIR',
    summary: 'Join the reports of shards, modules and languages',
    example: 'merge parts -out evidence',
    flags: [
      'allow-incomplete',
      'out',
      'no-source',
      'mutations',
      'exclude',
      ...namesIn('The gate', 'Decisions and controls', 'Which guards are listed'),
      ...PRINTING,
      ...GENERAL,
    ],
  },
  scan: {
    usage: '[PATH...]',
    summary: 'The scanner: print one row a test',
    more: 'It prints CSV. It classifies with -ai, and offline with -security-only, -emit-controls or a gate.',
    example: '. -security-only',
    flags: REPORTING.filter((name) => name !== 'out'),
  },
  diff: {
    usage: '-diff BEFORE.csv AFTER.csv',
    summary: 'List what changed between two scans',
    example: '-diff before.csv after.csv',
    flags: [],
    isFlag: true,
  },
  'apply-tags': {
    usage: '-apply-tags [PATH...]',
    summary: 'Write the verdicts into the source as tags',
    example: '-apply-tags -dry-run',
    flags: ['dry-run', ...READING, ...CLASSIFYING],
    isFlag: true,
  },
  'apply-tags-from-csv': {
    usage: '-apply-tags-from-csv FILE [PATH...]',
    summary: "Make the source's tags those of a CSV",
    example: '-apply-tags-from-csv tests.csv -dry-run',
    flags: ['dry-run', 'mismatch-limit', 'verbose', 'promote-ai', ...READING],
    isFlag: true,
  },
  'manual-prepare': {
    usage: '-manual-prepare WORK RESPONSES [PATH...]',
    summary: 'Write prompts for a model that you have no connection to',
    example: '-manual-prepare work responses',
    flags: [...ASKING, ...namesIn('Which tests are read'), 'ai-confidence', ...GENERAL],
    isFlag: true,
  },
  'manual-consume': {
    usage: '-manual-consume WORK RESPONSES [PATH...]',
    summary: "Check and store that model's replies",
    example: '-manual-consume work responses',
    flags: [...ASKING, 'ai-cache-out', 'results', 'no-source', ...JUDGING],
    isFlag: true,
  },
} satisfies Record<string, CommandInfo>;

export type Command = keyof typeof TABLE;
export const COMMANDS: Record<Command, CommandInfo> = TABLE;
export const COMMAND_NAMES = Object.keys(TABLE) as Command[];

/** As it is typed. The scanner has no word of its own. */
export const typedName = (command: Command): string =>
  command === 'scan' ? '.' : COMMANDS[command].isFlag ? `-${command}` : command;

export const spelled = (command: Command): string =>
  command === 'scan' ? 'the scanner' : `"methodatlas ${typedName(command)}"`;

export const usageOf = (command: Command): string =>
  `Usage: methodatlas ${COMMANDS[command].usage}\nFor example: methodatlas ${COMMANDS[command].example}`;
