/** People's files lose nothing to write-back and import, and the classifier's tags never pass for theirs. */
import { appendFileSync, chownSync, statSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { editUserFile } from '../../packages/core/src/support/user-file.ts';
import { CLI, Project } from '../support/project.ts';

const OVERRIDES = '.methodatlas-overrides.yaml';
const CONTROLS = 'methodatlas-controls.yaml';
const LOGIN = 'import pytest\ndef test_rejects_wrong_password():\n    assert login("bob", "wrong-password") == 401\n';

it('starts again from an edit that was saved meanwhile, and keeps the owner', async () => {
  const path = new Project({ file: 'a' }).path('file');
  if (process.getuid?.() === 0) chownSync(path, 1234, 1234);
  const { uid } = statSync(path);
  const written = await editUserFile(path, (saved) => {
    if (`${saved}` === 'a') appendFileSync(path, 'b');
    return { bytes: Buffer.from(`<${saved}>`) };
  });
  expect([`${written!.bytes}`, statSync(path).uid]).toEqual(['<ab>', uid]);
});

it('writes no tag through a link that leaves the project', async () => {
  const project = new Project({ '../other/test_a.py': LOGIN });
  symlinkSync(project.path('../other/test_a.py'), project.path('test_a.py'));
  expect((await project.cli('-apply-tags')).stderr).toContain('outside the project');
  expect(project.read('../other/test_a.py')).toBe(LOGIN);
});

it('keeps an override in force through a write-back that breaks off', async () => {
  const source = (name: string) =>
    `package ${name}; import org.junit.jupiter.api.Test;\nclass LoginTest {\n  @Test\n  void rejectsWrongPassword() { assertEquals(401, auth.login("${name}", "wrong-password")); }\n}\n`;
  const project = new Project({
    'a/LoginTest.java': source('a'),
    'z/LoginTest.java': source('z') + '// padding\n'.repeat(20_000),
  });
  const [{ content_hash: hash }] = await project.rows('-content-hash');
  project.write({ [OVERRIDES]: `overrides: [{ fqcn: a.LoginTest, securityRelevant: true, testHash: ${hash} }]` });
  const limited = await project.run('sh', [
    '-c',
    `trap '' XFSZ; ulimit -f 100; exec "$0" "$1" -apply-tags -no-cache`,
    process.execPath,
    CLI,
  ]);
  expect([limited.code, (await project.cli('-apply-tags')).code]).toEqual([2, 0]);
  expect((await project.findings()).join()).not.toContain('override/stale');
});

it("confirms no test by the classifier's tags, also after a rename, and does by a person's", async () => {
  const project = new Project({ 'test_a.py': LOGIN });
  const confirmed = async () => (await project.findings(), project.csv().map(({ controls }) => controls));
  project.write({ [CONTROLS]: 'controls: [{ id: AUTH }]' });
  expect((await project.cli('-apply-tags')).stderr).toContain('"auth" is not written');
  project.remove(CONTROLS);
  await project.cli('-apply-tags');
  expect(project.read('test_a.py')).toContain('mark.auth');
  project.write({ [CONTROLS]: 'controls: [{ id: AUTH }, { id: ALL, tests: { tag: security } }]' });
  project
    .edit('test_a.py', 'test_rejects', 'test_refuses')
    .edit('test_a.py', /$/, '@pytest.mark.auth\ndef test_own():\n    assert other() == 403\n');
  expect(await confirmed()).toEqual(['', 'AUTH']);
});

it('reads "a, b" in a CSV as two tags', async () => {
  const project = new Project({
    'T.java': 'import org.junit.jupiter.api.*;\nclass T {\n  @Test\n  @Tag("security")\n  void a() {}\n}\n',
    't.csv': 'fqcn,method,tags\nT,a,"security, auth"\n',
  });
  await project.cli('-apply-tags-from-csv', 't.csv');
  expect((await project.rows())[0].tags).toBe('security;auth');
});

it('lands imports that run at once', async () => {
  const names = ['ann', 'bob', 'cy'];
  const project = new Project({
    [OVERRIDES]: `overrides:\n${Array.from({ length: 500 }, (_, n) => `  - { fqcn: a, method: m${n}, securityRelevant: true }\n`).join('')}`,
    ...Object.fromEntries(names.map((name) => [`${name}.csv`, `fqcn,method,securityRelevant\na,${name},true\n`])),
  });
  await Promise.all(names.map((name) => project.cli('review', '-import', `${name}.csv`)));
  expect(
    project
      .read(OVERRIDES)
      .match(/ann|bob|cy/g)
      ?.sort(),
  ).toEqual(names);
});

it.each(['tags: [pci]', 'expires: 2090-01-01', `testHash: ${'a'.repeat(64)}`, 'ticket: SEC-1'])(
  'keeps %s, of which an import says nothing',
  async (field) => {
    const project = new Project({
      [OVERRIDES]: `overrides:\n  - fqcn: a\n    securityRelevant: true\n    ${field}\n`,
      'd.csv': 'fqcn,securityRelevant,controls\na,true,asvs-6.2.1\n',
    });
    await project.cli('review', '-import', 'd.csv');
    expect([field, 'asvs-6.2.1'].filter((text) => !project.read(OVERRIDES).includes(text))).toEqual([]);
  },
);

it('imports into a list that was written in parts, and reads any number of aliases', async () => {
  const aliases = '  - { fqcn: a, accept: skipped, by: *who }\n'.repeat(150);
  const project = new Project({
    [OVERRIDES]: `overrides:\n  - { fqcn: a, accept: skipped, by: &who Team }\n${aliases}overrides: [{ fqcn: b, accept: skipped }]\n`,
    'd.csv': 'fqcn,securityRelevant\nc,true\n',
  });
  await project.cli('review', '-import', 'd.csv');
  await project.findings();
  expect(project.json().overrides).toHaveLength(153);
});

it('refuses an override with an unknown key, and names the nearest', async () => {
  const { code, stderr } = await new Project({
    [OVERRIDES]: 'overrides: [{ fqcn: a, expire: 2020-01-01 }, { fqcn: a, only: b }]',
  }).cli('report');
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/"expire". The nearest known key is "expires"[^]*unknown key "only"/),
  ]);
});

it('refuses a reply that may answer an earlier prompt, until it names the present one', async () => {
  const project = new Project({ 'test_a.py': 'def test_a():\n    assert format(1) == "1"\n' });
  await project.cli('-manual-prepare', 'work', 'replies');
  const idIn = () => /"promptId": "(\w+)"/.exec(project.read('work/test_a.txt'))![1];
  const earlier = idIn();
  await project.edit('test_a.py', 'format', 'login').cli('-manual-prepare', 'work', 'replies');
  const reply = async (promptId?: string) => {
    const tests = [{ method: 'test_a', securityRelevant: false, tags: [], reason: 'Plain.', confidence: 1 }];
    return (
      await project
        .write({ 'replies/test_a.response.txt': JSON.stringify({ tests, promptId }) })
        .cli('-manual-consume', 'work', 'replies')
    ).stderr;
  };
  expect(await reply()).toMatch(/may answer an earlier prompt[^]*0 of 1/);
  expect(await reply(earlier)).toMatch(/answers an earlier prompt[^]*0 of 1/);
  expect(await reply(idIn())).toContain('1 of 1');
});
