import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { p256 } from '@noble/curves/nist.js';
import { UsageError } from '../support/errors.ts';
import { sha256 } from '../support/text.ts';

const MAKE_ONE = 'Make one with: openssl genpkey -algorithm ed25519 -out key.pem';

/** `name` says where the text came from. No message holds any of it. */
export function readKey(written: string, name: string, kind: 'private' | 'public'): KeyObject {
  // A CI variable often has its line ends spelled out, and a pasted key is often indented.
  const pem = written.replaceAll('\\n', '\n').replace(/^[ \t]+/gm, '');
  if (/ENCRYPTED/.test(pem))
    throw new UsageError(`The key ${name} is encrypted. Decrypt it for the run: openssl pkey -in key.pem`);
  let key: KeyObject;
  try {
    key = kind === 'private' ? createPrivateKey(pem) : createPublicKey(pem);
  } catch {
    throw new UsageError(`The key ${name} is not a ${kind} key in PEM form. ${MAKE_ONE}`);
  }
  if (key.asymmetricKeyType !== 'ed25519' && key.asymmetricKeyDetails?.namedCurve !== 'prime256v1')
    throw new UsageError(`The key ${name} is neither P-256 nor Ed25519. ${MAKE_ONE}`);
  return key;
}

/** SHA-256 of the public key in DER form. */
export function fingerprintOf(key: KeyObject): string {
  return sha256((key.type === 'private' ? createPublicKey(key) : key).export({ type: 'spki', format: 'der' }));
}

/** Node's own ECDSA is random, and a pack must be reproducible. */
export function signWith(key: KeyObject, message: Buffer): Buffer {
  if (key.asymmetricKeyType === 'ed25519') return sign(null, message, key);
  return Buffer.from(
    p256.sign(message, Buffer.from(key.export({ format: 'jwk' }).d ?? '', 'base64url'), { format: 'der' }),
  );
}

export function isSignedBy(key: KeyObject, message: Buffer, signature: Buffer): boolean {
  return verify(key.asymmetricKeyType === 'ed25519' ? null : 'sha256', message, key, signature);
}
