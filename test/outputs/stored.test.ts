/** What users stored with a release must open whole in every later one. Never regenerate `test/stored`; add to it. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { render } from '../../dist/core.js';
import { Project, ROOT } from '../support/project.ts';

function storedProject() {
  const project = new Project();
  cpSync(join(ROOT, 'test/stored/format-1'), project.dir, { recursive: true });
  return project;
}

it('opens the configuration, the overrides and the answer cache of format 1', async () => {
  const project = storedProject();
  const { code, stderr } = await project.cli('report');
  expect([code, stderr.match(/warning.*/)]).toEqual([0, null]);
  expect(project.csv().map((row) => `${row.method} ${row.classified_by} ${row.ai_tags} ${row.priority}`)).toEqual([
    'rejectsWrongPassword openai:m security;auth low',
    'guestCannotDelete override security;access-control low',
    'formatsDate override  ',
  ]);
});

it('opens an answer cache of format 2, with its sections', async () => {
  const project = storedProject();
  cpSync(join(ROOT, 'test/stored/answers-2'), project.dir, { recursive: true });
  project.remove('.methodatlas-overrides.yaml');
  const { code, stderr } = await project.cli('report');
  expect([code, stderr.match(/warning.*/)]).toEqual([0, null]);
  expect(project.json().entries[0].classification).toMatchObject({ by: 'openai:m', sections: ['6.4', '16.3'] });
});

it.each(['methodatlas-baseline.json', 'earlier/methodatlas.json'])(
  'gates on %s of the second release',
  async (baseline) => {
    const project = storedProject();
    cpSync(join(ROOT, 'test/stored/format-2'), project.dir, { recursive: true });
    const gate = () => project.cli('report', '-fail-on', 'high', '-baseline', baseline);
    expect((await gate()).code).toBe(0);
    project.edit('LoginTest.java', /.*rejectsWrongPassword.*/, '');
    expect((await gate()).stderr).toContain('security-test/removed (high)');
  },
);

it('opens a report of format 2, whole', async () => {
  const project = storedProject();
  cpSync(join(ROOT, 'test/stored/format-2'), project.dir, { recursive: true });
  project.remove('.methodatlas-overrides.yaml');
  await project.cli('merge', 'earlier', '-out', 'merged');
  const { entries, scope } = project.json('earlier');
  expect(project.json('merged').entries).toMatchObject(entries);
  expect(project.json('merged').scope.inputs).toEqual(expect.arrayContaining(scope.inputs));
});

it('renders a report of format 1 that a program has parsed itself', () => {
  expect(render(storedProject().json('earlier'))).toContain('rejectsWrongPassword');
});

it('opens a report of format 1, whole', async () => {
  const project = storedProject();
  expect((await project.cli('merge', 'earlier', '-out', 'merged')).code).toBe(0);
  const { entries, findings } = project.json('earlier');
  expect(project.json('merged').entries).toMatchObject(entries);
  expect(project.json('merged').findings).toMatchObject(
    findings.map(({ rule, fingerprint }) => ({ rule, fingerprint })),
  );

  project.edit('LoginTest.java', /.*rejectsWrongPassword.*/, '');
  expect(await project.findings('-baseline', 'earlier/methodatlas.json')).toContain(
    'security-test/removed LoginTest.java:5',
  );
});

it('opens a report of format 3, a baseline and a pack of format 2, and a record of suggested tags', async () => {
  const project = new Project();
  cpSync(join(ROOT, 'test/stored/format-3'), project.dir, { recursive: true });
  expect(await project.cli('verify', 'pack.zip', '-key', 'key.pub')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('2 unknown'),
  });
  await project.cli('merge', 'earlier', '-out', 'merged');
  const { entries, survey } = project.json('earlier');
  expect(project.json('merged')).toMatchObject({ entries, survey });
  expect(entries[0].suggestedTags).toContain('security');

  const losses = (baseline: string) => project.findings('-baseline', baseline);
  project.edit('app.py', '@login_required\ndef', 'def').edit('test_app.py', '"guest", ', '');
  for (const baseline of ['methodatlas-baseline.json', 'earlier/methodatlas.json'])
    expect((await losses(baseline)).join()).toMatch(/security-test\/weakened.*guard\/removed/);
});
