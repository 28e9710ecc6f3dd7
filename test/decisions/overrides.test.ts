import { expect, it } from 'vitest';
import { BUILTIN, byMethod, Project } from '../support/project.ts';
import { LOGIN, PLACEBO, PLAIN, SOUND } from '../support/suites.ts';

const FILE = '.methodatlas-overrides.yaml';
const create = (entries: string, source = LOGIN) =>
  new Project({ 'login.test.js': source, [FILE]: `overrides:\n${entries}` });

it('works without a classifier, where the rest stays unknown', async () => {
  const rows = await create(`- fqcn: login\n  method: ${PLAIN}\n  securityRelevant: yes\n  tags: [crypto]`).rows(
    '-override-file',
    FILE,
    '-ai-confidence',
  );
  expect(rows.map((row) => row.ai_security_relevant)).toEqual(['', '', '', 'true']);
  expect(rows[3]).toMatchObject({ ai_tags: 'security;crypto', ai_confidence: '1.0', classified_by: 'override' });
});

it('lets a method beat its class and the last beat the first, and changes only given fields', async () => {
  const project = create(`
- { fqcn: login, method: "${SOUND}", securityRelevant: true, reason: first }
- { fqcn: login, method: "${SOUND}", reason: last, note: private remark }
- { file: login.test.js, securityRelevant: false }`);
  await project.cli('report');
  expect(project.csv().map((row) => row.ai_security_relevant)).toEqual(['true', 'false', 'false', 'false']);
  expect(project.csv()[0]).toMatchObject({ ai_reason: 'last', ai_tags: expect.stringMatching(/^security;auth/) });
  for (const extension of ['csv', 'sarif', 'json', 'html', 'md'])
    expect(project.read(`reports/methodatlas/methodatlas.${extension}`)).not.toContain('private remark');
});

it('lists accepted risks apart, and never gates on them', async () => {
  const project = create(`- fqcn: login\n  method: ${PLACEBO}\n  accept: [placebo]`);
  expect(await project.findings('-fail-on', 'critical')).toContain('security-test/placebo login.test.js:6 accepted');
  expect(project.read('reports/methodatlas/methodatlas.md')).toContain('## Accepted risks');
});

it('reports stale entries, and does not apply them', async () => {
  const project = create(`- { fqcn: gone, securityRelevant: true }
- { fqcn: login, expires: 2001-01-01, securityRelevant: false }
- { fqcn: login, method: "${SOUND}", testHash: ${'1'.repeat(64)}, securityRelevant: false }`);
  expect((await project.findings()).filter((line) => line.startsWith('override'))).toEqual(
    [2, 3, 4].map((line) => `override/stale ${FILE}:${line}`),
  );
  expect(project.csv()[0].ai_security_relevant).toBe('true');
});

it('does not call an entry stale whose test is outside the scan', async () => {
  const project = create('- { fqcn: other.b, securityRelevant: true }').write({
    'other/b.test.js': "it('b', () => {});",
  });
  expect((await project.findings('login.test.js')).join()).not.toContain('stale');
});

it.each([
  [
    '- fqcn: a\n  securityRelevent: true',
    ':3: unknown key "securityRelevent". The nearest known key is "securityRelevant"',
  ],
  ['- fqcn: a\n  securityRelevant: perhaps', ':3: securityRelevant must be true or false'],
  ['- fqcn: a\n  expires: 31.12.2030', ':3: expires must be a date'],
  ['- fqcn:\u00a0a\n  method: b', ':2: this line has a no-break space'],
  ['- method: a', ':2: an entry needs "fqcn" or "file"'],
  ['- fqcn: a\n\tmethod: b', ':3: '],
])('refuses %j with its line', async (entries, message) => {
  expect(await create(entries).cli('report')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(FILE + message),
  });
});

it('detects drift, and reports a missing tag only where the tag is in use', async () => {
  const untagged = create('');
  expect((await untagged.findings()).join()).not.toContain('drift');
  const project = create(
    '',
    LOGIN.replace('wrong password', 'wrong password @Security').replace(PLAIN, `${PLAIN} @security`),
  );
  expect(Object.values(byMethod(await project.rows(...BUILTIN, '-drift-detect'), 'tag_ai_drift'))).toEqual([
    'none',
    'ai-only',
    'ai-only',
    'tag-only',
  ]);
  expect((await project.findings()).filter((line) => line.includes('drift'))).toHaveLength(3);
  expect((await project.rows('-drift-detect'))[0].tag_ai_drift).toBe('');
});
