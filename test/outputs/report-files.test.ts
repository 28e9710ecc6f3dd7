import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, it } from 'vitest';
import { BUILTIN, Project, ROOT } from '../support/project.ts';
import { javaClass, LOGIN } from '../support/suites.ts';
import { program, samplesFolder } from '../support/toolchains.ts';

const create = () =>
  new Project({
    'wéb app/login.test.js': LOGIN,
    'LoginTest.java': javaClass('LoginTest', '@Test\nvoid rejectsWrongPassword() { assertEquals(401, login()); }'),
    'LoginTests.cs': 'class LoginTests {\n  [Fact] void Login_WrongPassword_IsUnauthorized() { }\n}',
    'broken.test.js': 'it(',
    '.gitignore': 'reports\nagain',
  });
const sarif = async (project: Project, ...args: string[]) =>
  JSON.parse((await project.cli('-sarif', ...BUILTIN, ...args)).stdout);

describe('SARIF', () => {
  const samples = samplesFolder();
  it.skipIf(!samples)('validates against the schema', async () => {
    const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
    const validate = ajv.compile(JSON.parse(readFileSync(join(samples!, 'sarif-schema-2.1.0.json'), 'utf8')));
    validate(await sarif(create(), '-include-non-security'));
    expect(validate.errors).toBeNull();
  });

  it("meets GitHub's and GitLab's rules, worst first", async () => {
    const project = create();
    const [{ tool, results }] = (await sarif(project)).runs;
    expect(results.slice(0, 4).map(({ ruleId }) => ruleId)).toEqual([
      'security-test/placebo',
      'security-test/no-checks',
      'security-test/skipped',
      'scan/incomplete',
    ]);
    for (const result of results) {
      const { artifactLocation, region } = result.locations[0].physicalLocation;
      expect(artifactLocation.uri).toMatch(/^[\w%./-]+$/);
      expect(project.read(decodeURIComponent(artifactLocation.uri)).split('\n').length).toBeGreaterThanOrEqual(
        region.endLine,
      );
      expect(Math.min(region.startLine, region.startColumn, region.endColumn)).toBeGreaterThan(0);
      expect(result).not.toHaveProperty('kind');
      const text = { text: expect.stringMatching(/\w/) };
      expect(tool.driver.rules.find(({ id }) => id === result.ruleId)).toMatchObject({
        shortDescription: text,
        fullDescription: text,
        help: text,
      });
    }
    expect(results[0].relatedLocations[0].physicalLocation.region.startLine).toBe(8);
    expect(results[0].properties).toMatchObject({ aiInteractionScore: 1, interactionChecks: 1, status: 'unknown' });
  });

  it('keeps its fingerprints unique, and the same when lines move', async () => {
    const project = create();
    const fingerprints = async () =>
      (await sarif(project)).runs[0].results.map((result) => result.partialFingerprints.primaryLocationLineHash);
    const before = await fingerprints();
    expect(new Set(before).size).toBe(before.length);
    project.edit('wéb app/login.test.js', /^/, '\n\n');
    expect(await fingerprints()).toEqual(before);
  });

  it('is cut at 5,000 results, and says so', async () => {
    const project = new Project({
      'a.test.js': "it('rejects a wrong password', () => expect(login()).toBe(401));\n".repeat(5001),
      'z.test.js': LOGIN,
    });
    const [{ results, invocations }] = (await sarif(project)).runs;
    expect([results.length, results[0].ruleId]).toEqual([5000, 'security-test/placebo']);
    expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('5000 most important of');
  });
});

it('writes the same bytes for the same inputs, with a BOM only in the CSV', async () => {
  const project = create();
  project.env.SOURCE_DATE_EPOCH = '1700000000';
  await project.cli('report');
  await project.cli('report', '-out', 'again', '-no-cache');
  expect(project.read('again/methodatlas.sha256')).toBe(project.read('reports/methodatlas/methodatlas.sha256'));
  expect(['csv', 'json', 'sarif'].map((extension) => project.read(`again/methodatlas.${extension}`)[0])).toEqual([
    '\ufeff',
    '{',
    '{',
  ]);
});

it.skipIf(!program('sha256sum'))('writes checksums that sha256sum accepts', async () => {
  const project = create();
  await project.cli('report', '-out', '.');
  expect((await project.run('sha256sum', ['-c', 'methodatlas.sha256'])).stdout.match(/: OK/g)).toHaveLength(7);
});

it('fills in the summary, and keeps titles text in it', async () => {
  const project = create().edit('wéb app/login.test.js', 'admin role', 'admin role | <b> [x](y) @all');
  const summary = async () => (await project.cli('report'), project.read('reports/methodatlas/methodatlas.md'));
  await project.commit();
  const clean = await summary();
  expect(clean).toMatch(/revision: \w{40} \(clean/);
  expect(clean).toContain('| Security-relevant test methods | 5 |');
  expect(clean).toContain('| Security tests with an unknown result | 4 |');
  expect(clean).toContain(String.raw`\| &lt;b&gt; \[x\](y) @&#8203;all`);
  project.edit('LoginTests.cs', /^/, '\n');
  expect(await summary()).toContain('(dirty');
});

it('leaves source out on request', async () => {
  const project = create();
  await project.cli('report', '-no-source');
  for (const extension of ['html', 'json'])
    expect(project.read(`reports/methodatlas/methodatlas.${extension}`)).not.toContain('authorize(guest)');
});

it('shows a sound, a failed, a placebo, a skipped and two mislabelled tests in the example', async () => {
  const { code, stderr } = await new Project({ 'package.json': '{}' }).node(
    join(ROOT, 'node_modules/jest/bin/jest.js'),
    '--config',
    join(ROOT, 'examples/login-service/jest.config.js'),
  );
  expect(code).toBe(0);
  expect(stderr).toContain(
    'MethodAtlas: 13 tests, 11 security tests: 8 passed with real checks, 1 passed but weak, 1 failed, 1 skipped',
  );
  expect(stderr.match(/(?<=\[security-test\/)\w+/g)).toEqual(['failed', 'placebo', 'skipped', 'drift', 'drift']);
});
