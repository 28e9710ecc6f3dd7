/** Follows the manual as a reader would, in a real application. */
import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { block, blocksIn, read } from '../support/manual.ts';
import { notesApp } from '../support/notes-app.ts';
import { Project } from '../support/project.ts';
import { program } from '../support/toolchains.ts';

const GUIDES = [
  'guide',
  'guards',
  'run',
  'prove',
  'gate',
  'decisions',
  'tags',
  'controls',
  'pack',
  'reports',
  'classifiers',
  'jest',
];
/** `.ci/run` and the tests of the installed package run these. */
const INSTALLS = /^npm (?:ci|install)\b/;
const SIGNING_KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const COMMIT = 'git add -A && git -c user.name=test -c user.email=test@example.com commit -qm step --allow-empty';

async function shell(project: Project, line: string, env = {}) {
  // The package is linked, so `npx` has nothing to look for.
  return project.run('sh', ['-c', line], { npm_config_offline: 'true', ...env });
}

it.skipIf(!program('openssl')).each(['README.md', ...GUIDES.map((name) => `docs/${name}.md`)])(
  'has commands that work in %s',
  async (page) => {
    const project = await notesApp();
    let output = '';
    let count = 0;
    for (const { language, code } of blocksIn(read(page))) {
      if (code.startsWith('# methodatlas.yaml')) project.write({ 'methodatlas.yaml': code });
      if (language === 'text' && page !== 'README.md' && code.startsWith('The tests'))
        expect(output).toContain(code.trim());
      for (const line of language === 'sh' ? code.trim().split('\n') : []) {
        if (INSTALLS.test(line)) continue;
        if (line.includes('npm test')) await shell(project, COMMIT);
        const ran = await shell(project, line);
        expect(ran.code, `${line}\n${ran.output}`).toBe(0);
        output = ran.output;
        count++;
      }
    }
    expect(count).toBeGreaterThan(0);
  },
);

describe('the recipes for CI', () => {
  /** It has a gate in its settings, which must not keep a job from its report. */
  async function gatedApp() {
    const project = await notesApp();
    await shell(project, 'npx methodatlas prove -- npm test && npx methodatlas baseline reports/methodatlas');
    project.write({ 'methodatlas.yaml': 'failOn: [high]\nbaseline: methodatlas-baseline.json' }).remove('reports');
    await shell(project, COMMIT);
    return project;
  }

  async function removeGuard(project: Project) {
    project.edit('src/app.js', /.*note\.owner !==.*\n/, '').remove('reports');
    await shell(project, COMMIT);
  }

  it.skipIf(!program('actionlint'))('pass actionlint', async () => {
    const project = new Project({ 'recipe.yml': block('ci', 'GitHub Actions') });
    expect(await project.run('actionlint', ['recipe.yml'])).toMatchObject({ code: 0, output: '' });
  });

  it('gate, prove in shards and pack on GitHub', async () => {
    const project = await gatedApp();
    const { jobs } = parse(block('ci', 'GitHub Actions'));
    const run = async (job: string, shard = '') => {
      const lines = jobs[job].steps.flatMap(
        (step: { run?: string }) => step.run?.replace('${{ matrix.shard }}', shard) ?? [],
      );
      const script = lines.filter((line: string) => !INSTALLS.test(line)).join(' && ');
      return shell(project, script, { SIGNING_KEY, GITHUB_STEP_SUMMARY: project.path('../summary.md') });
    };
    expect(await run('gate')).toMatchObject({ code: 0 });
    for (const shard of jobs.prove.strategy.matrix.shard) expect(await run('prove', shard)).toMatchObject({ code: 0 });
    const evidence = await run('evidence');
    expect(evidence).toMatchObject({ code: 0, stderr: expect.stringContaining('The tests defend 4 of 5 guards') });
    expect(evidence.stderr).not.toMatch(/not in the commit|on trust/);
    expect(await project.cli('verify', 'reports/evidence.zip')).toMatchObject({ code: 0 });
    await removeGuard(project);
    expect(await run('gate')).toMatchObject({ code: 1, stdout: expect.stringMatching(/^::error .*src\/app.js/m) });
  });

  it('keep the evidence of a failed gate on GitLab', async () => {
    const project = await gatedApp();
    const jobs = parse(block('ci', 'GitLab CI'));
    const run = (job: string, env = {}) => shell(project, jobs[job].script, env);
    expect(await run('gate')).toMatchObject({ code: 0 });
    await removeGuard(project);
    for (const CI_NODE_INDEX of ['1', '2', '3'])
      expect(await run('prove', { CI_NODE_INDEX, CI_NODE_TOTAL: '3' })).toMatchObject({ code: 0 });
    expect(await run('evidence')).toMatchObject({ code: 0 });
    expect(project.read(jobs.evidence.artifacts.reports.sarif)).toContain('guard/removed');
    expect(await run('verdict')).toMatchObject({ code: 1, stderr: expect.stringContaining('guard/removed') });
    expect(await run('pack', { SIGNING_KEY })).toMatchObject({ code: 0, stderr: expect.stringContaining('FAILED') });
  });
});
