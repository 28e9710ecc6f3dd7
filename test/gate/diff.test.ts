import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';

const BEFORE =
  'fqcn,method,loc,tags,ai_security_relevant,ai_interaction_score\na.A,same,3,x;y,false,0.5\na.A,changed,5,,true,0.0\na.A,gone,1,,true,\n';
const diff = (before: string | Buffer, after: string | Buffer) =>
  new Project({ 'a.csv': before, 'b.csv': after }).cli('-diff', 'a.csv', 'b.csv');

it('lists added, removed and changed tests, on the columns that both files have', async () => {
  const after =
    '# tool_version: 1\nfqcn,method,loc,ai_security_relevant,status\na.A,new,1,false,passed\na.A,changed,8,false,passed\na.A,same,3,false,failed\n';
  expect((await diff(BEFORE, after)).stdout).toBe(`~ a.A  changed  [loc: 5 → 8; security: true → false]
- a.A  gone
+ a.A  new

1 added, 1 removed, 1 changed, 1 unchanged
security tests: 2 → 0 (-2)
`);
});

it('reads a file that a spreadsheet saved', async () => {
  const saved =
    '\ufefffqcn;method;loc;tags;ai_security_relevant;ai_interaction_score\r\na.A;gone;1;;TRUE;\r\na.A;same;3;"x;y";FALSE;0,5\r\na.A;changed;5;;TRUE;0\r\n;;;;;\r\n';
  for (const encoding of ['utf8', 'utf16le'] as const)
    expect((await diff(BEFORE, Buffer.from(saved, encoding))).stdout).toContain(
      '0 added, 0 removed, 0 changed, 3 unchanged',
    );
});

it.each([
  ['name,value\n1,2\n', "b.csv is not a scan's CSV"],
  ['fqcn,method,loc\na.A,m,3\nTotal,,3', 'row 3: it names no test'],
  ['fqcn,method,loc\na.A,cut', 'b.csv, row 2'],
])('refuses %j', async (after, message) => {
  expect(await diff(BEFORE, after)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
