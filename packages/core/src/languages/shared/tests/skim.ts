import type { FileFacts } from '../../../model/facts.ts';
import { unique } from '../../../support/collections.ts';

const TYPE_DECLARATION = /\b(?:class|interface|enum|struct|record)\s+([\p{Lu}_][\p{L}\d_]*)/gu;

/** Notes, without parsing, what would make this file worth parsing after all. */
export function skimAnnotated(
  text: string,
  testCode: RegExp,
  markers: readonly string[] | undefined,
  { mentions, bases }: { mentions: () => string[]; bases: RegExp },
): FileFacts['skimmed'] {
  if (testCode.test(text)) return undefined;
  if (markers?.some((marker) => text.includes(marker.replace(/^.*[.@[]|(Attribute)?\]?$/g, '')))) return undefined;
  return {
    declares: captures(text, TYPE_DECLARATION),
    mentions: unique(mentions()),
    bases: unique(captures(captures(text, bases).join(' '), /(\p{Lu}[\p{L}\d_]*)/gu)),
  };
}

export function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] ?? '');
}
