/** `methodatlas pack` and `methodatlas verify`. */
import type { KeyObject } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Project } from '../config/project.ts';
import { isSecurity } from '../evidence/entry.ts';
import { judgePack } from '../evidence/pack.ts';
import { hasFailed, holds } from '../evidence/test.ts';
import type { Atlas, Entry } from '../model/atlas.ts';
import {
  attestationFiles,
  COVER,
  type Manifest,
  MANIFEST,
  PACK_FORMAT,
  type PackFiles,
  statementOf,
} from '../pack/attestation.ts';
import { openPack, writePack } from '../pack/container.ts';
import { countsOf } from '../pack/counts.ts';
import { coverPage } from '../pack/cover.ts';
import { packedInputs } from '../pack/inputs.ts';
import { fingerprintOf, readKey } from '../pack/keys.ts';
import { type Limit, limited, limitText } from '../pack/limit.ts';
import { publicPart, publicPath } from '../pack/public-part.ts';
import { faultsOf } from '../pack/verify.ts';
import { leftOutOf } from '../pipeline/left-out.ts';
import { CHECKSUMS, renderReportFiles } from '../report/files.ts';
import { readStoredReport } from '../stored/report.ts';
import { unique } from '../support/collections.ts';
import { today } from '../support/environment.ts';
import { UsageError } from '../support/errors.ts';
import { ancestors } from '../support/paths.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, readUserFile, sha256 } from '../support/text.ts';

export interface PackRequest extends Limit {
  reports: string;
  out: string;
  key?: string;
  keyEnv?: string;
}

const ENDINGS = ['.csv', '.sarif', '.json', '.html', '.md'];

function signingKey({ key, keyEnv }: PackRequest): KeyObject | undefined {
  if (key !== undefined && keyEnv !== undefined) throw new UsageError('Choose one: -key or -key-env.');
  // The value may be the key itself, given by mistake.
  if (key?.includes('-----'))
    throw new UsageError('The option -key takes the path of a file. For a key in a variable, use -key-env NAME.');
  if (key !== undefined) return readKey(readUserFile(key, 'key'), key, 'private');
  if (keyEnv === undefined) return undefined;
  const pem = process.env[keyEnv];
  const name = /^\w{1,60}$/.test(keyEnv) ? keyEnv : 'that -key-env names';
  if (!pem?.trim())
    throw new UsageError(`The environment variable ${name} holds no key. Set it to the private key in PEM form.`);
  return readKey(pem, `in ${name}`, 'private');
}

/** The report files, if they are as they were written. */
function untouchedFiles(folder: string): PackFiles {
  if (!existsSync(join(folder, CHECKSUMS)))
    throw new UsageError(
      `${folder} holds no whole report, as ${CHECKSUMS} is missing. Name the folder of one, such as reports/methodatlas.`,
    );
  const sums = readUserFile(join(folder, CHECKSUMS), 'list of checksums');
  const listed = new Map(
    Array.from(sums.matchAll(/^([\da-f]{64}) {2}(methodatlas[\w.-]+)$/gm), ([, hash, name = '']) => [name, hash]),
  );
  const files: PackFiles = new Map([[CHECKSUMS, Buffer.from(sums)]]);
  const faults = unique([...ENDINGS.map((ending) => `methodatlas${ending}`), ...listed.keys()]).flatMap((name) => {
    const content = existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : undefined;
    if (content) files.set(name, content);
    return content && sha256(content) === listed.get(name)
      ? []
      : `${name} ${content ? 'has changed since it was written' : 'is missing'}.`;
  });
  if (faults.length > 0) throw new UsageError([...faults, 'Nothing was packed. Write the report again.'].join('\n'));
  return files;
}

function rendered(atlas: Atlas): PackFiles {
  const files: PackFiles = new Map();
  renderReportFiles(atlas, {}, (name, pieces) => files.set(name, Buffer.concat([...pieces])));
  return files;
}

function predicateOf({ entries, scope }: Atlas): Omit<Manifest['predicate'], 'result' | 'configuration'> {
  const names = (some: Entry[]): string[] => some.map(({ test }) => `${test.fqcn} ${test.method} [${test.id}]`);
  const security = entries.filter(isSecurity);
  return {
    url: scope.ciRuns.find((run) => run.startsWith('http')),
    passedTests: names(security.filter(holds)),
    warnedTests: names(security.filter((entry) => !holds(entry) && !hasFailed(entry))),
    failedTests: names(entries.filter(hasFailed)),
  };
}

export async function pack(request: PackRequest, opened: Project, log: Log): Promise<void> {
  const { root, options } = opened;
  const key = signingKey(request);
  const folder = resolve(request.reports);
  const written = untouchedFiles(folder);
  const whole = readStoredReport(join(folder, 'methodatlas.json'));
  const hasSource = !options.noSource && whole.entries.some(({ source }) => source !== undefined);
  const inputs = packedInputs(whole.scope.inputs, unique([root, ...ancestors(folder)]), hasSource);

  const shown = publicPart(limited(whole, request), hasSource);
  const isAsWritten = isDeepStrictEqual(
    JSON.parse(JSON.stringify(shown)),
    JSON.parse(written.get('methodatlas.json')?.toString() ?? ''),
  );
  const files = isAsWritten ? written : rendered(shown);
  for (const { name, content } of inputs) files.set(name, content);

  const { project, timestamp, revision, dirty } = whole.provenance;
  // The reservations name files, and go into the pack.
  const scope = { ...whole.scope, onTrust: whole.scope.onTrust?.map(publicPath) };
  const { reservations, result } = judgePack(
    shown,
    { ...whole, scope },
    {
      today: today(),
      leftOut: await leftOutOf(whole, opened, log),
    },
  );
  const described = inputs.length > 0 ? inputs.map(({ name }) => name) : ['methodatlas.json'];
  const configuration = described.map((name) => ({ name, digest: { sha256: sha256(files.get(name) ?? '') } }));
  const manifest: Manifest = {
    formatVersion: PACK_FORMAT,
    project,
    date: timestamp,
    // A merge of several revisions is of no one commit.
    commit: /^[\da-f]+$/.test(revision ?? '') ? revision : undefined,
    hasUncommittedChanges: dirty,
    limitedTo: limitText(request),
    key: key && fingerprintOf(key),
    reservations,
    counts: countsOf(shown),
    predicate: { result, configuration, ...predicateOf(shown) },
  };
  files.set(MANIFEST, Buffer.from(`${JSON.stringify(manifest, null, 1)}\n`));
  files.set(COVER, Buffer.from(coverPage(shown, manifest, inputs)));
  for (const [name, content] of attestationFiles(statementOf(manifest, files), key)) files.set(name, content);
  writePack(request.out, files, () => faultsOf(openPack(request.out), undefined).faults.length === 0);
  log.info(
    oneLine(
      `Wrote ${request.out}, ${manifest.key ? `signed by the key ${manifest.key}` : 'unsigned'}. Its result is ${result}.`,
    ),
  );
  for (const reservation of reservations) log.info(oneLine(`  ${reservation}`));
}
