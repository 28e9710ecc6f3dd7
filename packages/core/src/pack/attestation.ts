/** The in-toto statement and its DSSE envelope. Both follow from the manifest and the files, so both can be checked without a key. */
import * as z from 'zod/mini';
import { compareText, sha256 } from '../support/text.ts';

export const [MANIFEST, ATTESTATION, COVER] = ['pack.json', 'attestation.json', 'README.html'];
export const PREDICATE_TYPE = 'https://in-toto.io/attestation/test-result/v0.1';
export const PACK_FORMAT = 1;
const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

/** By path within the pack. */
export type PackFiles = Map<string, Buffer>;

const texts = z.array(z.string());
export const manifestSchema = z.object({
  formatVersion: z.literal(PACK_FORMAT),
  project: z.string(),
  date: z.string(),
  commit: z.optional(z.string()),
  hasUncommittedChanges: z.optional(z.boolean()),
  limitedTo: z.optional(z.string()),
  /** The signing key's fingerprint. */
  key: z.optional(z.string()),
  /** What keeps the result from PASSED. */
  reservations: texts,
  predicate: z.object({
    result: z.enum(['PASSED', 'WARNED', 'FAILED']),
    configuration: z.array(z.object({ name: z.string(), digest: z.object({ sha256: z.string() }) })),
    url: z.optional(z.string()),
    passedTests: texts,
    warnedTests: texts,
    failedTests: texts,
  }),
});
export type Manifest = z.infer<typeof manifestSchema>;

export function statementOf({ project, commit, hasUncommittedChanges, predicate }: Manifest, files: PackFiles): Buffer {
  const names = [...files.keys()].filter((name) => name !== ATTESTATION).sort(compareText);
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

export function envelopeOf(statement: Buffer, keyid: string | undefined, signature: Buffer | undefined): Buffer {
  const signatures = keyid === undefined ? [] : [{ keyid, sig: signature?.toString('base64') }];
  return Buffer.from(
    `${JSON.stringify({ payloadType: PAYLOAD_TYPE, payload: statement.toString('base64'), signatures })}\n`,
  );
}
