/** The record of tags that write-back took from the classifier. In the source they look like a person's. */
import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import type { SuggestedTags } from '../model/reference.ts';
import { compareText } from '../support/text.ts';
import { checkStored, checkVersion, openStored } from './file.ts';

const TAGS_FORMAT = 1;

const text = z.string();
const lineSchema = z.object({
  file: text,
  fqcn: text,
  method: text,
  tags: z.array(text),
  id: text,
  language: text,
  bodyHash: text,
  shapeHash: z.optional(text),
});

export function readSuggestedTags(path: string): SuggestedTags[] {
  if (!existsSync(path)) return [];
  const file = openStored(path, 'record of suggested tags');
  checkVersion(file, TAGS_FORMAT);
  return checkStored(file, z.object({ tests: z.array(lineSchema) })).tests;
}

/** One sorted line a test. */
export function renderSuggestedTags(tests: readonly SuggestedTags[]): string {
  const lines = tests.map(({ file, fqcn, method, tags, id, language, bodyHash, shapeHash }) =>
    JSON.stringify({ file, fqcn, method, tags, id, language, bodyHash, shapeHash }),
  );
  return `{\n"kind": "methodatlas-suggested-tags",\n"formatVersion": ${TAGS_FORMAT},\n"tests": [\n${lines.sort(compareText).join(',\n')}\n]\n}\n`;
}
