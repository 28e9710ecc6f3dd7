import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseCsv, Project } from '../support/project.ts';
import { javaClass } from '../support/suites.ts';

const VERDICT = {
  securityRelevant: true,
  tags: ['crypto', 'invented'],
  displayName: 'SECURITY: sums - "add" up',
  reason: 'It says so.',
  interactionScore: 0,
  confidence: 0.9,
  sections: ['11.3', '99.9'],
};
const answer = (method: string, changes = {}) =>
  `Sure {thing}!\n\`\`\`json\n${JSON.stringify({ tests: [{ method, ...VERDICT, ...changes }] })}\n\`\`\`\nMore {later}.`;

async function prepared() {
  const project = new Project({
    'src/ATest.java': javaClass('ATest', '@Test @Tag("fast") void adds() { assertEquals(2, add(1, 1)); }'),
    'test_b.py': 'def test_b():\n    assert b()\n',
  });
  expect((await project.cli('-manual-prepare', 'work', 'work')).stdout).toBe(
    'Prepared: work/src.ATest.txt\nPrepared: work/test_b.txt\n',
  );
  return project;
}
const consume = async (project: Project) => {
  const run = await project.cli('-manual-consume', 'work', 'work');
  return { ...run, verdicts: parseCsv(run.stdout).map((row) => row.ai_tags) };
};

it('carries prompts out and answers in, says what is missing, and feeds later reports', async () => {
  const project = await prepared();
  expect(project.read('work/src.ATest.txt')).toMatch(
    /--- BEGIN AI PROMPT ---.*access-control.*add\(1, 1\).*--- END AI PROMPT ---/s,
  );
  const run = await consume(project.write({ 'work/src.ATest.response.txt': answer('adds') }));
  expect(run).toMatchObject({ code: 0, verdicts: ['security;crypto', ''] });
  expect(run.stderr).toMatch(/test_b.response.txt: it has no answer yet.*1 of 2 tests have an answer/s);
  await project.findings();
  expect(project.csv()).toMatchObject([
    { classified_by: 'manual:unnamed', suggested_controls: 'asvs-5.0:11.3' },
    { classified_by: expect.stringMatching(/^builtin/) },
  ]);
});

it('keeps its answers through write-back', async () => {
  const project = (await prepared()).write({
    'work/src.ATest.response.txt': answer('adds'),
    'work/test_b.response.txt': answer('test_b'),
  });
  await consume(project);
  await project.cli('-apply-tags');
  await project.findings();
  expect(project.csv().map((row) => [row.classified_by, row.tags, row.display_name])).toEqual([
    ['manual:unnamed', 'fast;security;crypto', VERDICT.displayName],
    ['manual:unnamed', 'security;crypto', ''],
  ]);
});

it.each([
  [answer('adds', { interactionScore: 7 }), 'has no valid interactionScore'],
  [answer('other'), 'leaves out "adds"'],
  [answer('adds').slice(0, 80), 'is not whole JSON'],
])('refuses bad answer %#', async (reply, cause) => {
  const run = await consume((await prepared()).write({ 'work/src.ATest.response.txt': reply }));
  expect(run).toMatchObject({ verdicts: ['', ''], stderr: expect.stringContaining(cause) });
});

it('refuses an answer for changed source, also after preparing again', async () => {
  const project = (await prepared())
    .write({ 'work/src.ATest.response.txt': answer('adds') })
    .edit('src/ATest.java', '(2,', '(3,');
  expect(await consume(project)).toMatchObject({ verdicts: ['', ''], stderr: expect.stringContaining('has changed') });
  await project.cli('-manual-prepare', 'work', 'work');
  expect((await consume(project)).verdicts).toEqual(['', '']);
  expect(readdirSync(project.path('work'))).toContain('src.ATest.response.txt.old');
});
