import type { KeyObject } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { UsageError } from '../support/errors.ts';
import { oneLine, sha256 } from '../support/text.ts';
import { isRecord } from '../support/validation.ts';
import {
  ATTESTATION,
  BUNDLE,
  bundleOf,
  isSubject,
  type Manifest,
  MANIFEST,
  manifestSchema,
  PACK_FORMAT,
  type PackFiles,
  PAYLOAD_TYPE,
  signedBytes,
  statementOf,
} from './attestation.ts';
import type { Opened } from './container.ts';
import { countLines } from './counts.ts';
import { fingerprintOf, isSignedBy } from './keys.ts';

const envelopeSchema = z.strictObject({
  payloadType: z.literal(PAYLOAD_TYPE),
  payload: z.string(),
  signatures: z.array(z.strictObject({ keyid: z.optional(z.string()), sig: z.string() })),
});

const statementSchema = z.object({
  subject: z.array(z.object({ name: z.string(), digest: z.object({ sha256: z.optional(z.string()) }) })),
});

function parsed(bytes: Buffer | undefined): unknown {
  try {
    return JSON.parse(bytes?.toString() ?? '');
  } catch {
    return undefined;
  }
}

function fileFaults(subjects: z.infer<typeof statementSchema>['subject'], files: PackFiles): string[] {
  const listed = new Map(
    subjects.flatMap(({ name, digest }) => (digest.sha256 ? [[name, digest.sha256] as const] : [])),
  );
  return [
    ...[...listed].flatMap(([name, hash]) => {
      const content = files.get(name);
      return !content ? `Missing: ${name}` : sha256(content) === hash ? [] : `Changed: ${name}`;
    }),
    ...[...files.keys()].filter((name) => isSubject(name) && !listed.has(name)).map((name) => `Added: ${name}`),
  ];
}

/** DSSE allows either alphabet. Anything else in the text would be passed over in silence. */
function fromBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  return bytes.toString('base64url') ===
    text
      .replaceAll('+', '-')
      .replaceAll('/', '_')
      .replace(/={1,2}$/, '')
    ? bytes
    : undefined;
}

interface Attestation {
  statement: Buffer;
  signatures: { keyid?: string; sig: Buffer }[];
}

/** An envelope in any layout and with any number of signatures, or a bare statement. */
function attestationIn(value: unknown): Attestation | undefined {
  const envelope = envelopeSchema.safeParse(value).data;
  if (!envelope)
    return value === undefined ? undefined : { statement: Buffer.from(JSON.stringify(value)), signatures: [] };
  const statement = fromBase64(envelope.payload);
  const signatures = envelope.signatures.flatMap(({ keyid, sig }) =>
    [fromBase64(sig) ?? []].flat().map((bytes) => ({ keyid, sig: bytes })),
  );
  return statement && signatures.length === envelope.signatures.length ? { statement, signatures } : undefined;
}

/** It is no subject of the statement, so it must say what the attestation says. */
function bundleFaults(
  files: PackFiles,
  { statement, signatures }: Attestation,
  { key, formatVersion }: Manifest,
): string[] {
  const isDue = key !== undefined && formatVersion > 1;
  if (!files.has(BUNDLE)) return isDue ? [`Missing: ${BUNDLE}`] : [];
  if (!isDue) return [`Added: ${BUNDLE}`];
  const bundle = parsed(files.get(BUNDLE));
  const agrees = signatures.some(({ sig }) => isDeepStrictEqual(bundle, bundleOf(statement, sig, key)));
  return agrees ? [] : [`Changed: ${BUNDLE} or ${ATTESTATION}`];
}

export function faultsOf(
  { files, faults }: Opened,
  key: KeyObject | undefined,
): { faults: string[]; manifest?: Manifest } {
  const attestation = attestationIn(parsed(files.get(ATTESTATION)));
  const subjects = statementSchema.safeParse(parsed(attestation?.statement)).data?.subject;
  if (!attestation || !subjects)
    return { faults: [...faults, `${files.has(ATTESTATION) ? 'Changed' : 'Missing'}: ${ATTESTATION}`] };

  const { statement, signatures } = attestation;
  const ofFiles = fileFaults(subjects, files);
  const isSigned = !key || signatures.some(({ sig }) => isSignedBy(key, signedBytes(statement), sig));
  const ofKey = isSigned
    ? []
    : [signatures.length > 0 ? `Not signed by this key, or ${ATTESTATION} has changed` : 'Not signed'];
  if (ofFiles.length > 0) return { faults: [...faults, ...ofFiles, ...ofKey] };

  const value = parsed(files.get(MANIFEST));
  if (isRecord(value) && Number(value.formatVersion) > PACK_FORMAT)
    throw new UsageError(`The pack has a newer format; this release reads up to ${PACK_FORMAT}. Upgrade MethodAtlas.`);
  const manifest = manifestSchema.safeParse(value).data;
  // With every file whole, the statement can be made again, down to its last byte.
  const isWhole =
    manifest &&
    statementOf(manifest, files).equals(statement) &&
    (!manifest.key || signatures.some(({ keyid }) => keyid === manifest.key));
  return {
    manifest,
    faults: [
      ...faults,
      ...(isWhole ? bundleFaults(files, attestation, manifest) : [`Changed: ${ATTESTATION}`]),
      ...ofKey,
    ],
  };
}

/** The text says nothing that a broken pack claims. */
export function verifyPack(opened: Opened, key: KeyObject | undefined): { isSound: boolean; text: string } {
  const { faults, manifest } = faultsOf(opened, key);
  const lines =
    manifest && faults.length === 0
      ? [
          `Commit: ${manifest.commit ?? 'none'}${manifest.hasUncommittedChanges ? ', with uncommitted changes' : ''}`,
          `Date: ${manifest.date}`,
          `Key: ${key ? `SHA-256 ${fingerprintOf(key)}` : manifest.key ? `SHA-256 ${manifest.key} (as the pack claims)` : 'none; the pack is unsigned'}`,
          `Result of the tests: ${manifest.predicate.result}${manifest.limitedTo ? `, limited to ${manifest.limitedTo}` : ''}`,
          ...manifest.reservations.map((reservation) => `  ${reservation}`),
          ...(manifest.counts
            ? countLines(manifest.counts)
            : ['An earlier release made this pack. Its result says nothing of controls or guards.']),
          ...(opened.setAside
            ? [`This is the earlier pack, in ${opened.setAside}: writing a new one was interrupted.`]
            : []),
          key
            ? 'The pack is whole, and signed by this key.'
            : 'The pack is whole. Wholeness alone was checked: without -key, nothing shows who made it.',
        ]
      : [...faults, 'The pack fails the check. Do not rely on it.'];
  return { isSound: faults.length === 0, text: `${lines.map(oneLine).join('\n')}\n` };
}
