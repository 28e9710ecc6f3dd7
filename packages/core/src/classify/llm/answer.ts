import * as z from 'zod/mini';
import type { Verdict } from '../../model/classification.ts';
import { groupBy, unique } from '../../support/collections.ts';
import { oneLine, shorten } from '../../support/text.ts';
import { SECTIONS } from '../../vocabulary/asvs.ts';
import { SECURITY_TAG, securityName, securityTags } from '../../vocabulary/tags.ts';
import type { Taxonomy } from '../taxonomy.ts';
import { ProviderError } from './providers/provider.ts';

const share = z.number().check(z.gte(0), z.lte(1));
const itemSchema = z.object({
  securityRelevant: z.boolean(),
  tags: z.array(z.string()),
  displayName: z.nullish(z.string()),
  reason: z.string().check(z.trim(), z.minLength(1)),
  interactionScore: z.nullish(share),
  confidence: share,
  sections: z.nullish(z.array(z.union([z.string(), z.number()]))),
});
const replySchema = z.object({ tests: z.array(z.looseObject({ method: z.string() })) });

const invalid = (cause: string): ProviderError => new ProviderError('class', `the answer ${cause}`);

/** The offset after the object that opens at `start`, or 0 if it never closes. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (depth === 0) return start + index + 1;
  }
  return 0;
}

/** Models may think aloud first, and wrap the object in a code fence or in prose. */
function objectIn(reply: string): unknown {
  const text = reply.trimStart().startsWith('{') ? reply : reply.replace(/^[^]*?<\/think(ing)?>/, '');
  const start = text.search(/\{\s*"(?!tests": \[\.\.\.)/);
  try {
    return JSON.parse(text.slice(start, endOfObject(text, start)));
  } catch {
    throw invalid(/[“”]\s*:/.test(text) ? 'has curly quotes. Copy it from a code block' : 'is not whole JSON');
  }
}

/** One verdict for each label, or an error. What else the model says is dropped. */
export function readAnswer(reply: string, labels: readonly string[], taxonomy: Taxonomy, by: string): Verdict[] {
  const parsed = replySchema.safeParse(objectIn(reply));
  if (!parsed.success) throw invalid('does not have the requested form');
  const byLabel = groupBy(parsed.data.tests, ({ method }) => method.trim());

  return labels.map((label): Verdict => {
    const items = byLabel.get(label.trim()) ?? [];
    if (items.length !== 1) throw invalid(`${items.length === 0 ? 'leaves out' : 'repeats'} "${shorten(label, 80)}"`);
    const item = itemSchema.safeParse(items[0]);
    if (!item.success)
      throw invalid(`has no valid ${String(item.error.issues[0]?.path[0])} for "${shorten(label, 80)}"`);

    const { securityRelevant, tags, displayName, reason, interactionScore, confidence } = item.data;
    const categories = unique(tags.map((tag) => tag.trim().toLowerCase())).filter((tag) => taxonomy.tags.includes(tag));
    const sections = unique(
      (item.data.sections ?? []).map((each) => /\d+\.\d+(?![\d.]*[:-])/.exec(String(each))?.[0] ?? ''),
    )
      .filter((section) => securityRelevant && SECTIONS.has(section))
      .slice(0, 3);
    const name = oneLine(displayName ?? '')
      .replace(/^\s*security:\s*/i, '')
      .replace(/ [—–] /, ' - ')
      .trim();
    const formed = name.includes(' - ')
      ? `SECURITY: ${name}`
      : securityName(categories[0] ?? SECURITY_TAG, name || label);
    return {
      kind: securityRelevant ? 'security' : 'not-security',
      origin: 'llm',
      by,
      tags: securityRelevant ? securityTags(categories) : [],
      displayName: securityRelevant ? shorten(formed, 200) : undefined,
      reason: shorten(oneLine(reason), 600),
      confidence: hundredths(confidence),
      sections: sections.length > 0 ? sections : undefined,
      modelScore: typeof interactionScore === 'number' ? hundredths(interactionScore) : undefined,
    };
  });
}

const hundredths = (value: number): number => Math.round(value * 100) / 100;
