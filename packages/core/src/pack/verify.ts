import type { KeyObject } from 'node:crypto';
import * as z from 'zod/mini';
import { UsageError } from '../support/errors.ts';
import { oneLine, sha256 } from '../support/text.ts';
import { isRecord } from '../support/validation.ts';
import {
  ATTESTATION,
  envelopeOf,
  type Manifest,
  MANIFEST,
  manifestSchema,
  PACK_FORMAT,
  type PackFiles,
  signedBytes,
  statementOf,
} from './attestation.ts';
import type { Opened } from './container.ts';
import { fingerprintOf, isSignedBy } from './keys.ts';

const envelopeSchema = z.object({ payload: z.string(), signatures: z.array(z.object({ sig: z.string() })) });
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
    ...[...files.keys()].filter((name) => name !== ATTESTATION && !listed.has(name)).map((name) => `Added: ${name}`),
  ];
}

export function faultsOf(
  { files, faults }: Opened,
  key: KeyObject | undefined,
): { faults: string[]; manifest?: Manifest } {
  const written = files.get(ATTESTATION);
  const envelope = envelopeSchema.safeParse(parsed(written)).data;
  const statement = Buffer.from(envelope?.payload ?? '', 'base64');
  const subjects = statementSchema.safeParse(parsed(statement)).data?.subject;
  if (!written || !envelope || !subjects)
    return { faults: [...faults, `${written ? 'Changed' : 'Missing'}: ${ATTESTATION}`] };

  const ofFiles = fileFaults(subjects, files);
  const [sig] = envelope.signatures.map((each) => Buffer.from(each.sig, 'base64'));
  const ofKey =
    key && !(sig && isSignedBy(key, signedBytes(statement), sig))
      ? [sig ? `Not signed by this key, or ${ATTESTATION} has changed` : 'Not signed']
      : [];
  const value = parsed(files.get(MANIFEST));
  if (ofFiles.length === 0 && isRecord(value) && Number(value.formatVersion) > PACK_FORMAT)
    throw new UsageError(`The pack has a newer format; this release reads up to ${PACK_FORMAT}. Upgrade MethodAtlas.`);
  const manifest = manifestSchema.safeParse(value).data;
  // With every file whole, the attestation can be made again, down to its last byte.
  const isAltered =
    ofFiles.length === 0 && !(manifest && envelopeOf(statementOf(manifest, files), manifest.key, sig).equals(written));
  return { manifest, faults: [...faults, ...ofFiles, ...(isAltered ? [`Changed: ${ATTESTATION}`] : []), ...ofKey] };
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
          key
            ? 'The pack is whole, and signed by this key.'
            : 'The pack is whole. Wholeness alone was checked: without -key, nothing shows who made it.',
        ]
      : [...faults, 'The pack fails the check. Do not rely on it.'];
  return { isSound: faults.length === 0, text: `${lines.map(oneLine).join('\n')}\n` };
}
