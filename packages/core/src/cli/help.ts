import { FLAGS } from '../config/flags.ts';

export function helpText(): string {
  const rows: [string, string][] = [
    ...FLAGS.map(({ name, value, help }): [string, string] => [`-${name} ${value ?? ''}`, help]),
    ['-help', 'This text'],
    ['-version', 'The version'],
  ];
  return `MethodAtlas shows which tests verify security controls.

Usage:
  methodatlas [options] [path...]              One row a test, on standard output
  methodatlas run [options] -- COMMAND         Run your tests, watch them, and write the report files
  methodatlas report [path...] [-results GLOB] [-out DIR]
                                               Write the report files
  methodatlas guards [path...] [-json]         One row a guard, with the entry points that it protects
  methodatlas merge DIR... -out DIR            Join the reports of shards, modules and languages
  methodatlas baseline [-update [TEST_ID...]]  Write the gate's baseline, or renew it
  methodatlas init controls                    Write a controls file to start from
  methodatlas prove [path...] [-guard ID] [-control ID] [-since REF] [-budget-sec N] [-- COMMAND]
                                               The same as run, then switch each guard off and see which tests notice
  methodatlas pack REPORTS -out DIR|FILE.zip [-key FILE | -key-env NAME] [-framework NAME] [-control ID]
                                               Make the auditor's package
  methodatlas verify PACK [-key PUBLIC_KEY]    Check one
  methodatlas review -import FILE              Record decisions from the report's page, or from a CSV
  methodatlas -apply-tags [-dry-run] [path...] Write the verdicts into the source as tags
  methodatlas -apply-tags-from-csv FILE [-dry-run] [-mismatch-limit N] [-verbose] [path...]
                                               Make the source's tags those of a CSV
  methodatlas -manual-prepare WORK RESPONSES [path...]
  methodatlas -manual-consume WORK RESPONSES [path...]
                                               Ask a model without a connection to it
  methodatlas -diff BEFORE.csv AFTER.csv       What changed between two scans
  methodatlas init [gradle|maven|dotnet|jest|vitest|kotlin|python|go]
                                               Add MethodAtlas to a build

To classify offline: methodatlas -ai -ai-provider builtin

Options, with one dash or two:
${rows.map(([flag, help]) => `  ${flag.padEnd(25)}${help}`).join('\n')}

Exit 0: done. Exit 1: the gate failed. Exit 2: bad usage, configuration or I/O.
`;
}
