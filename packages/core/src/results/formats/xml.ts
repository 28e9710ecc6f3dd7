import { SaxesParser } from 'saxes';
import type { ResultFormat } from '../../model/reference.ts';
import type { NamedResult } from '../../model/results.ts';
import { textChunks } from './text-chunks.ts';

export type Attributes = Record<string, string | undefined>;

/** Receives a results file's elements, by their names without a prefix. */
export interface XmlReader {
  open(element: string, attributes: Attributes): void;
  close(element: string): void;
  text?(text: string): void;
  comment?(text: string): void;
  finish(): Content;
}

/** What a results file says. */
export interface Content {
  format: ResultFormat;
  results: NamedResult[];
  /** Failures that belong to no test. */
  failures: string[];
  /** What the user told the runner to leave out. */
  filters?: string[];
  /** The run ended before its tests did. */
  isBrokenOff?: boolean;
  /** The latest time that it states, in milliseconds. */
  statedTime?: number;
  /** When its tests began, if a hook of ours says so. */
  beganAt?: number;
  /** The assemblies that the run tested. */
  assemblies?: string[];
}

/** Captured output often holds colour codes, which XML forbids and which harm nothing here. */
const FORBIDDEN = /[^\P{Cc}\t\n\r]|&#(?:27|x1[bB]);/gu;
const HARMLESS = /disallowed character|malformed character entity/;
const LONGEST_TEXT = 1_000_000;
const WESTMOST_ZONE_MS = 12 * 3600_000;

/** A piece of a text keeps all of it in memory, so what is kept must be a copy. */
export const kept = (text = ''): string => (text.length < 13 ? text : Buffer.from(text).toString());

/** The later of the two. A time without a zone is read as late as it can be. */
export function laterTime(known: number | undefined, written: string | undefined): number | undefined {
  if (!written || !/^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(written)) return known;
  const hasZone = /(?:Z|[+-]\d\d:?\d\d)$/.test(written);
  const time = hasZone ? Date.parse(written) : Date.parse(`${written.replace(/ [A-Z]+$/, '')}Z`) + WESTMOST_ZONE_MS;
  // Some writers leave the time at zero.
  return time > 2 * WESTMOST_ZONE_MS ? Math.max(known ?? 0, time) : known;
}

/** Streams a file through the reader that its root element selects. The parser knows no DTD entities. */
export async function readXml(path: string, readerFor: (root: string) => XmlReader): Promise<Content> {
  const parser = new SaxesParser();
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  let reader: XmlReader | undefined;
  parser.on('opentag', ({ name, attributes }) => {
    if (!reader && (reader = readerFor(local(name))).text) parser.on('text', (text) => reader?.text?.(text));
    reader.open(local(name), attributes);
  });
  parser.on('comment', (text) => reader?.comment?.(text));
  parser.on('closetag', ({ name }) => reader?.close(local(name)));
  parser.on('error', (error) => {
    if (!HARMLESS.test(error.message))
      throw new Error(`it is not whole, well-formed XML (${error.message.replace(/\.$/, '')})`);
  });

  // The parser gathers a whole text or CDATA section, and has no setting against that. A log can fill the heap.
  const gathered = parser as unknown as { text: string };
  for await (const chunk of textChunks(path)) {
    parser.write(chunk.replace(FORBIDDEN, ''));
    if (gathered.text.length > LONGEST_TEXT) gathered.text = '';
  }
  parser.close();
  if (!reader) throw new Error('it is empty');
  return reader.finish();
}
