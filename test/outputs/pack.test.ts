import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { beforeAll, describe, expect, it } from 'vitest';
import { openPack } from '../../packages/core/src/pack/container.ts';
import { readKey, signWith } from '../../packages/core/src/pack/keys.ts';
import { signedBytes } from '../../packages/core/src/pack/attestation.ts';
import { verifyPack } from '../../packages/core/src/pack/verify.ts';
import { Project, ROOT } from '../support/project.ts';
import { LOGIN, PLACEBO, SKIPPED, SOUND } from '../support/suites.ts';
import { program } from '../support/toolchains.ts';

const REPORTS = 'reports/methodatlas';
const ONE_TEST = "it('rejects a wrong password', () => { expect(login('user', 'wrong').body).toBe('go-away-4711'); });";
const results = (cases: Record<string, string>) =>
  `<testsuite>${Object.entries(cases)
    .map(([name, body]) => `<testcase classname="login.test.js" name="${name}">${body}</testcase>`)
    .join('')}</testsuite>`;

async function reported(
  files: Record<string, string> = {},
  cases: Record<string, string> = { [SOUND]: '', [PLACEBO]: '' },
) {
  const project = new Project({
    '.gitignore': 'reports\n*.pem\n*.pub\n*.zip\npack*\nr.xml\n',
    'login.test.js': LOGIN,
    'methodatlas-controls.yaml':
      "controls:\n  - { id: A, satisfies: 'soc2:CC6.1', tests: { method: '*wrong password' } }\n  - { id: B }\n",
    ...files,
  });
  await project.commit();
  expect(
    (await project.write({ 'r.xml': results(cases) }).cli('run', '-results', 'r.xml', '--', 'touch', 'r.xml')).code,
  ).toBe(0);
  return project;
}
const pack = (project: Project, out: string, ...args: string[]) => project.cli('pack', REPORTS, '-out', out, ...args);
const statementIn = (project: Project) => JSON.parse(project.read('pack/attestation.json'));
const everything = (project: Project) =>
  [...openPack(project.path('pack')).files.values()].join('\n') + JSON.stringify(statementIn(project));

function isTrue(claim: () => boolean) {
  try {
    return claim();
  } catch {
    return false;
  }
}

async function makeKey(project: Project, name: string, algorithm: string) {
  const script = `openssl genpkey ${algorithm} -out ${name}.pem && openssl pkey -in ${name}.pem -passin pass:word -pubout -out ${name}.pub`;
  expect((await project.run('sh', ['-c', script])).code).toBe(0);
}

describe.skipIf(!program('openssl')).each(['-algorithm ed25519', '-algorithm EC -pkeyopt ec_paramgen_curve:P-256'])(
  'a pack signed with %s',
  (algorithm) => {
    let project: Project;
    beforeAll(async () => {
      project = await reported();
      for (const name of ['key', 'other']) await makeKey(project, name, algorithm);
      for (const out of ['pack', 'pack.zip']) expect((await pack(project, out, '-key', 'key.pem')).code).toBe(0);
    });

    it.each(['pack', 'pack.zip'])('is verified as %s, by its key alone', async (path) => {
      const fingerprint = (
        await project.run('sh', ['-c', 'openssl pkey -pubin -in key.pub -outform DER | openssl dgst -sha256 -r'])
      ).stdout.slice(0, 64);
      const { revision, timestamp } = project.json().provenance;
      expect(await project.cli('verify', path, '-key', 'key.pub')).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(`${revision}\nDate: ${timestamp}\n.*${fingerprint}\n`),
      });
      expect(await project.cli('verify', path)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('Wholeness alone'),
      });
      expect((await project.cli('verify', path, '-key', 'other.pub')).code).toBe(1);
    });

    it.skipIf(!program('cosign'))('is accepted by cosign, as its cover says', async () => {
      const [command] = /cosign verify-blob[^<]*/.exec(project.read('pack/README.html'))!;
      const cosign = (key: string) => project.run('sh', ['-c', `cd pack && ${command.replace('key.pub', key)}`]);
      expect(await cosign('key.pub')).toMatchObject({ code: 0 });
      expect((await cosign('other.pub')).code).not.toBe(0);
    });

    it('is verified with a second signature, and with its envelope laid out anew', () => {
      const { files } = openPack(project.path('pack'));
      const envelope = JSON.parse(`${files.get('attestation.json')}`);
      const other = readKey(project.read('other.pem'), 'other.pem', 'private');
      const sig = signWith(other, signedBytes(Buffer.from(envelope.payload, 'base64'))).toString('base64url');
      envelope.signatures.unshift({ sig });
      files.set('attestation.json', Buffer.from(JSON.stringify(envelope, null, 2)));
      for (const name of ['key.pub', 'other.pub'])
        expect(verifyPack({ files, faults: [] }, readKey(project.read(name), name, 'public')).isSound).toBe(true);
    });

    it('has the same bytes each time, also with the key in a variable', async () => {
      project.env.SIGNING = project.read('key.pem').replaceAll('\n', '\\n');
      await pack(project, 'again.zip', '-key-env', 'SIGNING');
      expect(readFileSync(project.path('again.zip')).equals(readFileSync(project.path('pack.zip')))).toBe(true);
    });

    it('shows every single change, and names its file', () => {
      const key = readKey(project.read('key.pub'), 'key.pub', 'public');
      const { files } = openPack(project.path('pack'));
      const names = [...files.keys()];
      const changes = {
        flip: (bytes: Buffer, at: number, bit: number) => Buffer.from(bytes).fill(bytes[at] ^ (1 << bit), at, at + 1),
        cut: (bytes: Buffer, at: number) => bytes.subarray(0, at),
        insert: (bytes: Buffer, at: number) =>
          Buffer.concat([bytes.subarray(0, at + 1), Buffer.from(' '), bytes.subarray(at + 1)]),
      };
      const change = fc.tuple(fc.constantFrom(...Object.values(changes)), fc.noBias(fc.nat()), fc.nat(7));
      const settings = { seed: 1, numRuns: 300 * Number(process.env.METHODATLAS_CAMPAIGN ?? 1) };
      fc.assert(
        fc.property(
          fc.oneof(fc.constantFrom(...names), fc.constant('attestation.json')),
          fc.constantFrom('edit', 'edit', 'remove', 'copy'),
          change,
          (name, kind, [edit, at, bit]) => {
            const changed = new Map(files);
            const bytes = files.get(name)!;
            if (kind === 'remove') changed.delete(name);
            else
              changed.set(
                kind === 'copy' ? `${name}.old` : name,
                kind === 'copy' ? bytes : edit(bytes, at % bytes.length, bit),
              );
            // An envelope may be laid out in any way.
            const same = () =>
              JSON.stringify(JSON.parse(`${changed.get(name)}`)) === JSON.stringify(JSON.parse(`${bytes}`));
            fc.pre(
              !(
                kind === 'edit' &&
                name.startsWith('attestation') &&
                /^\{.*\}\s*$/.test(`${changed.get(name)}`) &&
                isTrue(same)
              ),
            );
            expect(verifyPack({ files: changed, faults: [] }, key)).toEqual({
              isSound: false,
              text: expect.stringContaining(name),
            });
          },
        ),
        settings,
      );
      const zip = readFileSync(project.path('pack.zip'));
      fc.assert(
        fc.property(change, fc.boolean(), ([, at, bit], isInDirectory) => {
          project.write({
            'changed.zip': changes.flip(zip, isInDirectory ? zip.length - 1 - (at % 700) : at % zip.length, bit),
          });
          let isSound = false;
          try {
            ({ isSound } = verifyPack(openPack(project.path('changed.zip')), key));
          } catch (error) {
            expect(String(error)).toContain('past the limit');
          }
          expect(isSound).toBe(false);
        }),
        { ...settings, numRuns: settings.numRuns / 3 },
      );
    });
  },
);

it.each([
  ['PASSED', { 'rejects a wrong password': '' }, 1],
  ['FAILED', { 'rejects a wrong password': '<failure/>' }, 0],
  ['WARNED', { 'rejects a wrong password': '<skipped/>' }, 0],
  ['WARNED', {}, 0],
])('attests %s for %j', async (result, cases, passed) => {
  const project = await reported(
    { 'login.test.js': ONE_TEST, 'methodatlas-controls.yaml': 'controls: [{ id: A, tests: { fqcn: login } }]' },
    cases,
  );
  await pack(project, 'pack');
  const { subject, predicate } = statementIn(project);
  expect([predicate.result, predicate.passedTests.length]).toEqual([result, passed]);
  expect(subject[0].digest).toEqual({ gitCommit: project.json().provenance.revision });
  expect(project.read('pack/README.html')).toContain('This pack is unsigned');
});

it('holds nothing private, and with -no-source no source', async () => {
  const project = await reported({
    'login.test.js': ONE_TEST,
    '.methodatlas-overrides.yaml':
      'overrides:\n  - { fqcn: login, accept: skipped, by: Security team, note: hush } # whisper\n',
  });
  await project.cli('report', '-out', 'reports/before');
  project.write({
    'methodatlas.yaml': `baseline: ${project.path('reports/before/methodatlas.json')}\nai: { enabled: false, apiKey: sk-secret, headers: 'X-Key: also-secret' }\n`,
  });
  await project.findings();
  await pack(project, 'pack');
  expect(readdirSync(project.path('pack/inputs'))).toHaveLength(3);
  expect(everything(project)).toContain('go-away-4711');
  expect((await pack(project, 'pack', '-no-source')).code).toBe(0);
  for (const secret of ['hush', 'whisper', '-secret', project.dir, 'go-away-4711'])
    expect(everything(project), secret).not.toContain(secret);
  expect(project.read('pack/inputs/methodatlas-overrides.yaml')).toContain('Security team');
});

it('can be limited, and then says so and is no better than the whole', async () => {
  const project = await reported();
  await pack(project, 'pack', '-framework', 'soc2');
  expect(project.read('pack/README.html')).toContain('limited to soc2');
  expect(project.read('pack/methodatlas-controls.csv')).toMatch(/\nA,verified.*\nsoc2:CC6.1,verified.*\n$/);
  expect(everything(project)).not.toContain(SKIPPED.slice(8));
  expect(statementIn(project).predicate.result).toBe('WARNED');
  expect((await pack(project, 'pack', '-control', 'C')).stderr).toContain('no control "C"');
});

it.each([`${REPORTS}/methodatlas.html`, 'methodatlas-controls.yaml', 'r.xml'])(
  'refuses after %s has changed',
  async (file) => {
    const project = (await reported()).edit(file, /$/, '\n');
    expect(await pack(project, 'pack')).toMatchObject({ code: 2, stderr: expect.stringContaining('has changed') });
    expect(project.exists('pack')).toBe(false);
  },
);

it.skipIf(!program('openssl'))(
  'leaves nothing for a key that cannot sign, and spares a folder of other things',
  async () => {
    const project = await reported();
    await makeKey(project, 'locked', '-algorithm ed25519 -aes256 -pass pass:word');
    await makeKey(project, 'wide', '-algorithm EC -pkeyopt ec_paramgen_curve:P-384');
    const causes = {
      'locked.pem': 'is encrypted',
      'wide.pem': 'neither P-256',
      'wide.pub': 'not a private key',
      'none.pem': 'does not exist',
    };
    for (const [key, cause] of Object.entries(causes))
      expect(await pack(project, 'pack.zip', '-key', key)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(cause),
      });
    expect([(await pack(project, 'pack.zip', '-key-env', 'NONE')).code, project.exists('pack.zip')]).toEqual([
      2,
      false,
    ]);
    expect([(await pack(project, '.')).code, project.exists('login.test.js')]).toEqual([2, true]);
  },
);

it("verifies the stored sample, also in somebody else's zip, and refuses a zip past the limit", async () => {
  const sample = join(ROOT, 'test/stored/pack-1');
  const files = Object.entries(unzipSync(readFileSync(join(sample, 'pack.zip'))));
  const huge = Buffer.from(zipSync({ a: new Uint8Array(1000) }, { level: 0 }));
  huge.writeUInt32LE(2 ** 30, huge.indexOf('PK\x01\x02') + 24);
  const project = new Project({
    'mine.zip': Buffer.from(zipSync(Object.fromEntries(files.map(([name, bytes]) => [`pack/${name}`, bytes])))),
    'huge.zip': huge,
  });
  for (const path of [join(sample, 'pack.zip'), 'mine.zip'])
    expect((await project.cli('verify', path, '-key', join(sample, 'key.pub'))).code).toBe(0);
  expect(await project.cli('verify', 'huge.zip')).toMatchObject({ code: 2, stderr: expect.stringContaining('512 MB') });
});
