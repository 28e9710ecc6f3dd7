import { writeFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, it, vi } from 'vitest';
import { CLI, Project } from '../support/project.ts';
import { KEY, providerServer } from '../support/provider-server.ts';
import { javaClass } from '../support/suites.ts';

const create = () =>
  new Project({
    'A.java': javaClass('A', 'int field;\n@Test void a() { f(1); }\n@Test void b() {}'),
    'c.test.js': "it('c', () => {});",
  });
const answerFiles = (project: Project) => globSync('answers/**/*.json', { cwd: project.cache, absolute: true });

it('asks only about what changed', async () => {
  const server = await providerServer();
  const project = create();
  const asked = async (...extra: string[]) => {
    await project.rows(...server.flags(), ...extra);
    return server.requests
      .splice(0)
      .flatMap(({ methods }) => methods)
      .sort();
  };
  expect(await asked()).toEqual(['a', 'b', 'c']);
  expect(await asked()).toEqual([]);
  project.edit('A.java', 'f(1)', 'f(2)');
  expect(await asked()).toEqual(['a']);
  project.edit('A.java', '@Test void b', '/** New. */\n@Test void added() {}\n@Test void b');
  expect(await asked()).toEqual(['added']);
  project.edit('A.java', 'int field', 'long field');
  expect(await asked()).toEqual(['a', 'added', 'b']);
  for (const change of [['-ai-model', 'other'], ['-ai-taxonomy-mode', 'optimized'], ['-no-cache']])
    expect(await asked(...change)).toHaveLength(4);
});

it('loses no answer when it is killed', async () => {
  const server = await providerServer((_, count) => ({ hang: count === 2 }));
  const project = create();
  const { child, done } = project.start(process.execPath, [CLI, ...server.flags(), '-ai-concurrency', '1']);
  await vi.waitFor(() => expect(server.requests).toHaveLength(2), 60_000);
  child.kill('SIGKILL');
  await done;
  await project.rows(...server.flags());
  expect(server.requests.map(({ methods }) => methods)).toEqual([['a', 'b'], ['c'], ['c']]);
});

it('is shared by parallel runs, and treats a damaged entry as a miss', async () => {
  const server = await providerServer();
  const project = create();
  const runs = await Promise.all([1, 2, 3].map(() => project.cli(...server.flags())));
  expect(new Set(runs.map(({ stdout }) => stdout)).size).toBe(1);
  expect(answerFiles(project)).toHaveLength(3);
  writeFileSync(answerFiles(project)[0], '{"formatVersion":1,');
  expect(await project.cli(...server.flags())).toMatchObject({
    stdout: runs[0].stdout,
    stderr: expect.stringMatching(/is damaged[^]*1 request, 2 cache hits/),
  });
});

it('gives CI the verdicts of a committed file, with no key and no request', async () => {
  const server = await providerServer();
  const project = create();
  const first = await project.rows(...server.flags(), '-ai-cache-out', 'answers.jsonl');
  const lines = project.read('answers.jsonl').trim().split('\n');
  expect(lines).toEqual(lines.toSorted());
  expect(lines.join()).not.toContain(KEY);

  const offline = [
    '-ai',
    '-ai-base-url',
    server.url,
    '-ai-model',
    'm',
    '-ai-cache',
    'answers.jsonl',
    '-ai-cache-only',
    '-no-cache',
  ];
  expect(await project.rows(...offline)).toEqual(first);
  project.edit('A.java', 'f(1)', 'f(2)');
  expect((await project.rows(...offline)).map((row) => row.ai_security_relevant)).toEqual(['', 'true', 'true']);
  expect(server.requests).toHaveLength(2);
});

it('in a test run, stops waiting at the budget and continues in the next run', async () => {
  let isSlow = true;
  const server = await providerServer(({ methods }) => ({ hang: isSlow && methods[0] === 'slow' }));
  const ai = { provider: 'ollama', baseUrl: server.url, budgetSec: 5 };
  const project = new Project({
    'package.json': JSON.stringify({ jest: { transform: {}, reporters: [['methodatlas', { ai }]] } }),
    'a.test.js': "it('quick', () => {});",
    'b.test.js': "it('slow', () => {});",
  }).link('jest');
  const run = async () => [
    (await project.node('node_modules/jest/bin/jest.js')).code,
    ...project.csv().map((row) => row.ai_security_relevant),
  ];
  expect(await run()).toEqual([0, 'true', '']);
  isSlow = false;
  expect(await run()).toEqual([0, 'true', 'true']);
  expect(server.requests).toHaveLength(3);

  server.close();
  project.edit('a.test.js', 'quick', 'changed');
  expect(await run()).toEqual([0, '', 'true']);
});
