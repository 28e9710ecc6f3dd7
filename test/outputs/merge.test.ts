import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';
import { javaClass, LOGIN } from '../support/suites.ts';

const create = () =>
  new Project({
    'web/login.test.js': LOGIN,
    'api/A.java': javaClass('A', '@Test void a() {}'),
    '.gitignore': 'parts\nout\nreports',
  });

it('joins modules and languages as one scan would, and applies the gate', async () => {
  const project = create();
  for (const module of ['web', 'api']) await project.cli('report', module, '-out', `parts/${module}`);
  await project.cli('report');
  expect((await project.cli('merge', 'parts', '-out', 'out', '-fail-on', 'placebo')).code).toBe(1);
  expect(project.csv('out')).toEqual(project.csv());
  expect(project.json('out').findings).toEqual(project.json().findings);
});

it('refuses a missing shard unless allowed, and then says so', async () => {
  const project = create();
  for (const shard of ['1/3', '3/3']) await project.cli('report', '-shard', shard, '-out', 'parts');
  expect(await project.cli('merge', 'parts', '-out', 'out')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Shard 2 of 3 is missing'),
  });
  expect((await project.cli('merge', 'parts', '-out', 'out', '-allow-incomplete')).code).toBe(0);
  for (const extension of ['html', 'md', 'sarif', 'json'])
    expect(project.read(`out/methodatlas.${extension}`)).toContain('Shard 2 of 3 is missing');
});

it('refuses mixed revisions and a damaged part', async () => {
  const project = create();
  for (const module of ['web', 'api']) {
    await project.write({ note: module }).commit();
    await project.cli('report', module, '-out', `parts/${module}`);
  }
  expect(await project.cli('merge', 'parts', '-out', 'out')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('different revisions'),
  });
  project.write({ 'parts/api/methodatlas.json': '{' });
  expect(await project.cli('merge', 'parts', '-out', 'out')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('parts/api/methodatlas.json is damaged'),
  });
});
