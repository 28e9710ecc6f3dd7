import { basename } from 'node:path';
import { unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { readUserFile } from '../support/text.ts';
import { SECURITY_TAG, TAXONOMY_MEANINGS } from '../vocabulary/tags.ts';

export interface Taxonomy {
  /** As `-emit-metadata` shows it. */
  name: string;
  text: string;
  /** The closed set, without the umbrella tag. */
  tags: string[];
}

const EXAMPLES: Record<string, string> = {
  auth: 'logins, passwords, sessions, tokens, second factors, lock-outs',
  'access-control': 'roles, permissions, ownership, tenant isolation, rate limits',
  crypto: 'encryption, signatures, hashing, keys, certificates, randomness',
  'input-validation': 'size limits, path traversal, unsafe addresses, security policies on input',
  injection: 'SQL, commands, HTML and scripts, templates, headers, deserialisation',
  'data-protection': 'redaction, masking, cookie flags, deletion, security headers',
  logging: 'audit trails, and logs that stay free of secrets',
  'error-handling': 'denying on error, messages that give nothing away',
  owasp: 'CSRF, XSS, SSRF, open redirects',
};

/** A tag is the first word of a list item, a heading or a line, if nothing but its description follows. */
const TAG_LINE =
  /^[\s|]*(?:[-*+•]\s+|\d+[.)]\s+|#+\s+)?[`*"]*([\p{L}][\p{L}\d_-]*)[`*"]*(?:\s*$|\s*[:(|—–=]|\s+-\s|\s{2,}|\t)/gmu;

export function loadTaxonomy(file: string | undefined, mode: 'default' | 'optimized' = 'default'): Taxonomy {
  if (file === undefined) {
    const lines = [...TAXONOMY_MEANINGS].map(
      ([tag, meaning]) => `- ${tag}: ${meaning}${mode === 'default' ? `; for example ${EXAMPLES[tag] ?? ''}` : ''}`,
    );
    return {
      name: `built-in/${mode}`,
      text: `${lines.join('\n')}\nUse owasp only beside another tag.`,
      tags: [...TAXONOMY_MEANINGS.keys()],
    };
  }
  const text = readUserFile(file, 'taxonomy').trim();
  // A capitalised word outside a list is a heading or prose, such as "Notes:".
  const written = [...text.matchAll(TAG_LINE)].filter(
    ([line, word = '']) => word === word.toLowerCase() || /^\s*([-*+•]|\d)/.test(line),
  );
  const tags = unique(written.map(([, word = '']) => word.toLowerCase())).filter(
    (tag) => tag !== SECURITY_TAG && tag !== 'tag' && tag !== 'tags',
  );
  if (tags.length === 0)
    throw new UsageError(
      `The taxonomy ${file} names no tag. Give each a line such as "- session: keeping sessions safe".`,
    );
  return { name: `file:${basename(file)}`, text, tags };
}
