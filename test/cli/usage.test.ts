import { describe, expect, it } from 'vitest';
import { parseArguments } from '../../packages/core/src/cli/arguments.ts';
import { COMMAND_NAMES, COMMANDS, typedName } from '../../packages/core/src/cli/command-table.ts';
import { FLAGS } from '../../packages/core/src/cli/flag-table.ts';
import { helpOf } from '../../packages/core/src/cli/help.ts';
import { Project } from '../support/project.ts';

const project = new Project({
  'login.test.js': `it('rejects an expired token', () => { expect(verify(expired).status).toBe(401); });
    it('sorts orders by date', () => { expect(listOrders()[0].id).toBe(2); });`,
});

describe('the help', () => {
  it('lists the commands in the order of use, and no flags', async () => {
    const { code, stdout } = await project.cli('-help');
    const names = [...stdout.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => name);
    expect([code, names.slice(0, 7)]).toEqual([0, ['guards', 'run', 'prove', 'baseline', 'review', 'pack', 'verify']]);
    expect(stdout).not.toContain('-ai-model');
  });

  it("shows one command's flags and an example", async () => {
    const { code, stdout } = await project.cli('verify', '--help');
    expect([code, stdout.match(/^ {2}\S+/gm)]).toEqual([0, ['  methodatlas', '  -key']]);
  });

  it.each(COMMAND_NAMES)('of %s shows the flags that it takes, and it refuses all others', (command) => {
    const example = COMMANDS[command].example.split(' ');
    expect(parseArguments(example).command).toBe(command);
    expect(
      parseArguments([typedName(command), '-h'].toSpliced(1, 0, ...(command === 'apply-tags-from-csv' ? ['x'] : []))),
    ).toMatchObject({ command, asks: 'help' });
    const shown = [...helpOf(command).matchAll(/^ {2}-(\S+)/gm)].map(([, name]) => name);
    expect(shown.toSorted()).toEqual([...new Set(COMMANDS[command].flags)].sort());
    for (const [name, { value }] of FLAGS)
      if (!shown.includes(name))
        expect(() => parseArguments([`-${name}`, ...(value ? ['1'] : []), ...example])).toThrow(
          `-${name} does nothing in`,
        );
  });
});

it.each([
  ['reprot', 'The nearest command is "methodatlas report"'],
  ['Guard', 'The nearest command is "methodatlas guards"'],
  ['diff a.csv b.csv', 'The nearest command is "methodatlas -diff"'],
  ['-prove', 'The command is "methodatlas prove"'],
  ['report -fail-no high', 'The nearest is -fail-on.'],
  ['guards -fail-on high', '-fail-on does nothing in "methodatlas guards"'],
  ['report -allow-incomplete', 'It belongs to "methodatlas merge"'],
  ['init jest -no-cache', 'Only "methodatlas init controls" takes flags'],
  ['run pytest -x', 'Put -- before the command'],
  ['prove npm test', 'Put -- before the command'],
  ['pack', 'For example: methodatlas pack reports/methodatlas -out'],
  ['src/missing', 'Cannot scan'],
])('refuses "%s", and says what to do', async (typed, advice) => {
  expect(await project.cli(...typed.split(' '))).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(advice),
  });
});

it('classifies offline for -security-only', async () => {
  const rows = await project.rows('-security-only');
  expect(rows.map((row) => [row.method, row.classified_by])).toEqual([
    ['rejects an expired token', expect.stringMatching(/^builtin/)],
  ]);
});
