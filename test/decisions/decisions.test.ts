import { describe, expect, it } from 'vitest';
import { byMethod, Project } from '../support/project.ts';
import { LOGIN, PLACEBO, PLAIN, SKIPPED, SOUND } from '../support/suites.ts';

const FILE = '.methodatlas-overrides.yaml';
const SIGNED = 'by: Security team, justification: Read in full.';
const login = (...entries: string[]) =>
  new Project({
    'login.test.js': LOGIN,
    'r.xml': `<testsuite>${[SOUND, PLACEBO].map((name) => `<testcase classname="login.test.js" name="${name}"/>`).join('')}</testsuite>`,
    ...(entries.length > 0 && { [FILE]: `overrides:\n${entries.map((entry) => `  - { ${entry} }\n`).join('')}` }),
  });
const deciders = async (project: Project, ...args: string[]) => {
  await project.findings(...args);
  return project
    .csv()
    .flatMap((row) => (row.classified_by === 'override' ? `${row.method}=${row.ai_security_relevant}` : []));
};

it('lists each decision in a register, without its private note', async () => {
  const project = login(
    `fqcn: login, method: '${SKIPPED}', accept: skipped, ${SIGNED}, date: 2026-03-01, ticket: 0012, note: hush`,
  );
  await project.findings();
  expect(project.read('reports/methodatlas/methodatlas.md')).toContain(
    '| accepts skipped | Security team | 2026-03-01 | 0012 | Read in full. | In force |',
  );
  for (const kind of ['html', 'json', 'md'])
    expect(project.read(`reports/methodatlas/methodatlas.${kind}`)).not.toContain('hush');
});

it('counts a test whose checks are called sound, and lists no risk for it', async () => {
  const project = login(`fqcn: login, method: '${PLACEBO}', checks: sound`);
  const { code, stderr } = await project.cli('report', '-results', 'r.xml', '-fail-on', 'placebo');
  expect([code, stderr]).toEqual([0, expect.stringContaining('2 passed with real checks')]);
  expect(stderr).not.toContain('accepted');
  expect(byMethod(project.csv(), 'check_strength')[PLACEBO]).toBe('hollow');
});

describe('globs', () => {
  it('match files, classes and titles, and yield to a name that is spelled out', async () => {
    const project = login(
      `fqcn: login, method: '${SOUND}', securityRelevant: true`,
      "file: '**/log*.js', method: '* rejects *', securityRelevant: false",
      "fqcn: 'lo?in', method: '{formats,parses}*', securityRelevant: true",
    );
    expect(await deciders(project)).toEqual([`${SOUND}=true`, `${SKIPPED}=false`, `${PLAIN}=true`]);
  });

  it('are not tried while a title holds the very text', async () => {
    const project = login(
      "fqcn: a, method: 'allows *', securityRelevant: true",
      "fqcn: a, method: 'GET (*) x', securityRelevant: true",
    ).write({
      'a.test.js': "it('allows *', () => {}); it('allows any', () => {}); it('GET (/../a) x', () => {});",
    });
    expect(await deciders(project)).toEqual(['allows *=true', 'GET (/../a) x=true']);
  });
});

describe('-require-approval', () => {
  const lowering = [
    `method: '${PLACEBO}', accept: placebo`,
    `method: '${PLACEBO}', checks: sound`,
    `method: '${PLACEBO}', securityRelevant: false`,
  ];

  it.each(lowering)('holds back "%s" until it is signed, also in a merge', async (entry) => {
    const project = login(`fqcn: login, ${entry}, by: Security team`);
    const gate = ['-require-approval', '-fail-on', 'placebo'];
    expect((await project.cli('report', ...gate)).code).toBe(1);
    expect(project.read('reports/methodatlas/methodatlas.md')).toContain('Not applied: not approved');
    expect((await project.cli('merge', 'reports', '-out', 'plain', '-fail-on', 'placebo')).code).toBe(1);
    expect((await project.cli('report', '-out', 'part', '-fail-on', 'placebo')).code).toBe(0);
    expect((await project.cli('merge', 'part', '-out', 'all', ...gate)).code).toBe(1);
    expect((await login(`fqcn: login, ${entry}, ${SIGNED}`).cli('report', ...gate)).code).toBe(0);
  });

  it('applies what raises scrutiny', async () => {
    expect(await deciders(login(`fqcn: login, method: ${PLAIN}, securityRelevant: true`), '-require-approval')).toEqual(
      [`${PLAIN}=true`],
    );
  });
});

describe('review -import', () => {
  it('takes columns in any order, and warns of a reversal and of a whole class', async () => {
    const rows = ['securityRelevant,method,fqcn', `true,${PLAIN},login`, `false,${PLAIN},login`, 'false,,login'];
    const project = new Project({ 'login.test.js': LOGIN, 'd.csv': rows.join('\n') });
    const { code, stderr } = await project.cli('review', '-import', 'd.csv');
    expect([code, stderr]).toEqual([0, expect.stringMatching(/row 3: it reverses.*\n.*row 4: it names no method/)]);
  });

  const KEPT = `# Owned by the security team.
overrides:
# The old ones
- fqcn:   login   # spaced by hand
  method: "${SKIPPED}"
  accept: [ skipped ]

# Looked at in May
- fqcn: login
  method: ${PLAIN}
  securityRelevant: false # for now
  by: Somebody else
  note: private
# The end
`;
  const CSV = `fqcn,method,securityRelevant,tags,by,date,justification
login,${PLAIN},TRUE,"security;logging",Zoë,2026-12-27,"Dates: in ""audit"" lines"
login,${SKIPPED},true,,Zoë,2026-03-04,
`;
  const EXPECTED = KEPT.replace('false', 'true').replace(
    'Somebody else\n  note: private',
    `Zoë
  note: private
  tags: [security, logging]
  date: 2026-12-27
  justification: 'Dates: in "audit" lines'
- fqcn: login
  method: ${SKIPPED}
  securityRelevant: true
  by: Zoë
  date: 2026-03-04`,
  );

  it.each([
    ['plain', CSV],
    [
      'from Excel in the US',
      `\ufeff${CSV.replace('2026-12-27', '12/27/2026').replace('2026-03-04', '3/4/2026').replaceAll('\n', '\r\n')},,,,,,\r\n`,
    ],
    [
      'with semicolons',
      `sep=;\n${CSV.replaceAll(',', ';').replace('securityRelevant', 'Security Relevant').replace('2026-03-04', '04.03.2026')}`,
    ],
    ['as UTF-16', Buffer.from(`\ufeff${CSV.replaceAll(',', '\t')}`, 'utf16le')],
  ])('adds a CSV (%s), keeps the rest as typed, and changes nothing the second time', async (_, csv) => {
    const project = login().write({ [FILE]: KEPT.replaceAll('\n', '\r\n'), 'd.csv': csv });
    expect((await project.cli('review', '-import', 'd.csv')).stderr).toContain('1 decision added, 1 replaced');
    expect((await project.cli('review', '-import', 'd.csv')).stderr).toContain('Nothing is new');
    expect(project.read(FILE)).toBe(EXPECTED.replaceAll('\n', '\r\n'));
  });

  it.each([
    undefined,
    '',
    '# Mine\n',
    'overrides: [] # Mine\n',
    '# Mine\noverrides:\n',
    '{"overrides": [{"fqcn": "login", "accept": "skipped"}]}',
    'overrides:\n  - { fqcn: login, accept: skipped }',
  ])('adds to %j', async (text) => {
    const project = login().write({ 'd.csv': CSV, ...(text !== undefined && { [FILE]: text }) });
    await project.cli('review', '-import', 'd.csv');
    expect(await deciders(project)).toEqual([`${SKIPPED}=true`, `${PLAIN}=true`]);
    expect(project.read(FILE).includes('# Mine')).toBe(!!text?.includes('# Mine'));
  });

  it("takes the report's own CSV with a column added", async () => {
    const project = login();
    await project.findings();
    const lines = project.read('reports/methodatlas/methodatlas.csv').trim().split('\n');
    project.write({ 'd.csv': lines.map((line, at) => `${line},${['securityRelevant', 'no'][at] ?? ''}`).join('\n') });
    await project.cli('review', '-import', 'd.csv');
    expect(await deciders(project)).toEqual([`${SOUND}=false`]);
  });

  it.each([
    [CSV.replace(',true,', ',maybe,'), 'row 3: securityRelevant must be true or false'],
    [CSV.replace('2026-03-04', '03/04/2026'), 'row 3: date must be a date written as YYYY-MM-DD'],
    [CSV.replace(',true,', ',,'), 'row 3: it decides nothing'],
    [CSV.replace(',by,', ',bye,'), 'row 1: unknown column "bye"'],
    [Buffer.from(CSV, 'latin1'), 'row 2: it is damaged by bytes that are not UTF-8'],
  ])('names bad row %#, and writes nothing', async (csv, message) => {
    const project = login().write({ [FILE]: KEPT, 'd.csv': csv });
    expect(await project.cli('review', '-import', 'd.csv')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(project.read(FILE)).toBe(KEPT);
  });
});
