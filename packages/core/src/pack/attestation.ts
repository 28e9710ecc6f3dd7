/** The in-toto statement and its DSSE envelope. Both follow from the manifest and the files, so both can be checked without a key. */
import type { KeyObject } from 'node:crypto';
import * as z from 'zod/mini';
import { PACK_RESULTS } from '../evidence/pack.ts';
import { compareText, sha256 } from '../support/text.ts';
import { fingerprintOf, signWith } from './keys.ts';

export const MANIFEST = 'pack.json';
export const ATTESTATION = 'attestation.json';
export const COVER = 'README.html';
export const PREDICATE_TYPE = 'https://in-toto.io/attestation/test-result/v0.1';
/** The envelope again, in the form that cosign takes. */
export const BUNDLE = 'attestation.sigstore.json';
export const PACK_FORMAT = 2;
export const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

/** By path within the pack. */
export type PackFiles = Map<string, Buffer>;

const texts = z.array(z.string());
export const manifestSchema = z.object({
  formatVersion: z.int().check(z.gte(1), z.lte(PACK_FORMAT)),
  project: z.string(),
  date: z.string(),
  commit: z.optional(z.string()),
  hasUncommittedChanges: z.optional(z.boolean()),
  limitedTo: z.optional(z.string()),
  /** The signing key's fingerprint. */
  key: z.optional(z.string()),
  /** What keeps the result from PASSED. */
  reservations: texts,
  /** The controls in scope and the guards, by state. A pack of format 1 has no counts. */
  counts: z.optional(z.object({ controls: z.record(z.string(), z.int()), guards: z.record(z.string(), z.int()) })),
  predicate: z.object({
    result: z.enum(PACK_RESULTS),
    configuration: z.array(z.object({ name: z.string(), digest: z.object({ sha256: z.string() }) })),
    url: z.optional(z.string()),
    passedTests: texts,
    warnedTests: texts,
    failedTests: texts,
  }),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const isSubject = (name: string): boolean => name !== ATTESTATION && name !== BUNDLE;

export function statementOf({ project, commit, hasUncommittedChanges, predicate }: Manifest, files: PackFiles): Buffer {
  const names = [...files.keys()].filter(isSubject).sort(compareText);
  const source = {
    name: project,
    digest: { gitCommit: commit },
    annotations: hasUncommittedChanges ? { hasUncommittedChanges } : undefined,
  };
  const subject = [
    ...(commit ? [source] : []),
    ...names.map((name) => ({ name, digest: { sha256: sha256(files.get(name) ?? '') } })),
  ];
  return Buffer.from(
    JSON.stringify({ _type: 'https://in-toto.io/Statement/v1', subject, predicateType: PREDICATE_TYPE, predicate }),
  );
}

/** What DSSE signs. */
export const signedBytes = (statement: Buffer): Buffer =>
  Buffer.concat([Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${statement.length} `), statement]);

/** An envelope needs a signature, so without a key the statement stands by itself. */
export function attestationFiles(statement: Buffer, key: KeyObject | undefined): PackFiles {
  const line = (value: unknown): Buffer => Buffer.from(`${JSON.stringify(value)}\n`);
  if (!key) return new Map([[ATTESTATION, Buffer.concat([statement, Buffer.from('\n')])]]);
  const signature = { keyid: fingerprintOf(key), sig: signWith(key, signedBytes(statement)).toString('base64') };
  const envelope = { payloadType: PAYLOAD_TYPE, payload: statement.toString('base64'), signatures: [signature] };
  return new Map([
    [ATTESTATION, line(envelope)],
    [BUNDLE, line(bundleOf(statement, Buffer.from(signature.sig, 'base64'), signature.keyid))],
  ]);
}

/** cosign names keys in a way of its own, and passes over a signature that bears another name. */
export function bundleOf(statement: Buffer, signature: Buffer, keyid: string): object {
  return {
    mediaType: 'application/vnd.dev.sigstore.bundle.v0.3+json',
    verificationMaterial: { publicKey: { hint: Buffer.from(keyid, 'hex').toString('base64') } },
    dsseEnvelope: {
      payloadType: PAYLOAD_TYPE,
      payload: statement.toString('base64'),
      signatures: [{ sig: signature.toString('base64') }],
    },
  };
}
