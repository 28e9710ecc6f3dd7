import { describe, expect, it } from 'vitest';
import { BUILTIN, CLI, parseCsv, Project } from '../support/project.ts';
import { javaClass, LOGIN, PLACEBO, SKIPPED, SOUND } from '../support/suites.ts';

const java = () =>
  new Project({ 'src/A.java': javaClass('A', '@Test @Tag("a") @Tag("b") void m() {\n  assertTrue(x);\n}') });

describe('formats', () => {
  it('prints CSV by default', async () => {
    expect(await java().cli()).toMatchObject({
      code: 0,
      stdout: 'fqcn,method,loc,tags,display_name\napp.A,m,3,a;b,\n',
      stderr: '',
    });
  });

  it('prints plain rows', async () => {
    expect((await java().cli('--plain', '-emit-source-root', 'src')).stdout).toBe(
      'app.A, m, LOC=3, TAGS=a;b, DISPLAY=-, SRCROOT=src\n',
    );
  });

  it('prints JSON with real types, and null for what is unknown', async () => {
    expect(JSON.parse((await java().cli('-json', '-details')).stdout)).toMatchObject([
      { loc: 3, tags: ['a', 'b'], outcome_checks: 1, classified_by: null },
    ]);
    expect(JSON.parse((await java().cli('-json', ...BUILTIN)).stdout)).toMatchObject([
      { ai_security_relevant: false, ai_interaction_score: 0 },
    ]);
  });

  it('prints every column in order, after the metadata', async () => {
    const flags = [
      '-emit-metadata',
      '-details',
      '-drift-detect',
      '-ai-confidence',
      '-content-hash',
      '-emit-source-root',
      ...BUILTIN,
    ];
    const { stdout } = await java().run(process.execPath, [CLI, ...flags], { SOURCE_DATE_EPOCH: '0' });
    expect(stdout.split('\n').slice(1, 4)).toEqual([
      '# scan_timestamp: 1970-01-01T00:00:00Z',
      '# taxonomy: built-in/default',
      'fqcn,method,loc,tags,display_name,source_root,content_hash,ai_security_relevant,ai_display_name,ai_tags,ai_reason,ai_interaction_score,ai_confidence,tag_ai_drift,file,line,test_id,test_hash,status,outcome_checks,interaction_checks,classified_by,priority,check_strength,known_from,mutants_reached,mutants_killed,tags_added,tags_removed',
    ]);
  });

  it('lets no cell start a formula or drive a terminal', async () => {
    const { stdout } = await new Project({
      'a.test.js': String.raw`it('=1+1', f); it('x;@SUM(1)', f); it('\x1b[2J', f);`,
    }).cli();
    expect(parseCsv(stdout).map(({ method }) => method)).toEqual(["'=1+1", "x;'@SUM(1)", '\\u001b[2J']);
  });
});

it('filters rows by verdict and confidence', async () => {
  const project = new Project({ 'login.test.js': LOGIN });
  expect((await project.rows(...BUILTIN, '-security-only')).map(({ method }) => method)).toEqual([
    SOUND,
    PLACEBO,
    SKIPPED,
  ]);
  expect(await project.rows(...BUILTIN, '-min-confidence', '1')).toEqual([]);
});

it('gives paths from the git work tree, wherever it is run', async () => {
  const project = java();
  await project.commit();
  const { stdout } = await project.run('sh', ['-c', `cd src && "${process.execPath}" "${CLI}" -details`]);
  expect(parseCsv(stdout)[0].file).toBe('src/A.java');
});

it("loads the Java tool's configuration, and lets flags win", async () => {
  const project = java().write({
    'methodatlas.yaml':
      'outputMode: plain\ncontentHash: true\nfileSuffixes:\n  - A.java\nai:\n  enabled: true\n  provider: BUILTIN\n  confidence: true\n  timeoutSec: 30\n',
  });
  expect((await project.cli()).stdout).toMatch(/HASH=\w{64}, AI_SECURITY=false.*AI_CONFIDENCE=/);
  expect(JSON.parse((await project.cli('-json')).stdout)).toHaveLength(1);
});

it.each([
  [['nowhere'], 'nowhere: it does not exist'],
  [['-secuirty-only'], 'Unknown option -secuirty-only. The nearest is -security-only'],
  [['-exclude'], '-exclude needs a value'],
  [['-ai-model', '-json'], '-ai-model needs a value'],
  [['-min-confidence', '2'], '-min-confidence must be at most 1'],
  [['-ai-provider', 'nobody'], '-ai-provider must be one of builtin'],
  [['-fail-on', 'placebos'], '-fail-on must be a rule'],
  [['-json', '-sarif'], 'Choose one format'],
  [['-config', 'none.yaml'], 'none.yaml: it does not exist'],
  [['-config', 'typo.yaml'], 'typo.yaml:2: unknown key "modle". The nearest known key is "model"'],
  [['-diff', 'one.csv'], 'needs two files'],
  [['report', '-results', '**/*.trx'], 'No results file matches **/*.trx'],
  [['init', 'ant'], 'Unknown integration "ant"'],
])('exits 2 on %j', async (args, message) => {
  expect(await new Project({ 'typo.yaml': 'ai:\n  modle: x' }).cli(...args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

it('overwrites nothing in init', async () => {
  const project = new Project({ 'gradle/methodatlas.gradle': 'mine', 'Directory.Build.targets': 'mine' });
  expect((await project.cli('init', 'gradle', 'dotnet')).stdout).toMatch(/is left as it is[^]*needs this line/);
  expect([project.read('gradle/methodatlas.gradle'), project.read('Directory.Build.targets')]).toEqual([
    'mine',
    'mine',
  ]);
});

it('offers scan, render and diff to programs, and little else', async () => {
  const script = `import * as core from 'methodatlas/core';
    const atlas = await core.scan(['src']);
    const csv = core.render(atlas);
    console.log(JSON.stringify([Object.keys(core), atlas.entries[0].test.method, core.diff(csv, csv).unchanged]));`;
  const { stdout } = await java().link().write({ 'use.mjs': script }).node('use.mjs');
  expect(JSON.parse(stdout)).toEqual([['beginRun', 'diff', 'render', 'scan', 'settingsDigest', 'startRun'], 'm', 1]);
});
