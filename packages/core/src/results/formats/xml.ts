import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { SaxesParser } from 'saxes';
import type { NamedResult } from '../../model/results.ts';

export type Attributes = Record<string, string | undefined>;

/** Receives a results file's elements, by their names without a prefix. */
export interface XmlReader {
  open(element: string, attributes: Attributes): void;
  close(element: string): void;
  finish(): ResultsFile;
}

export interface ResultsFile {
  results: Omit<NamedResult, 'source'>[];
  /** For a TRX: the assemblies that the run tested. */
  assemblies?: string[];
}

/** Captured output often holds colour codes, which XML forbids and which harm nothing here. */
const HARMLESS = /disallowed character|malformed character entity/;

/** Streams a file through the reader that its root element selects. The parser knows no DTD entities. */
export async function readXml(path: string, readerFor: (root: string) => XmlReader): Promise<ResultsFile> {
  const parser = new SaxesParser();
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  let reader: XmlReader | undefined;
  parser.on('opentag', ({ name, attributes }) => {
    (reader ??= readerFor(local(name))).open(local(name), attributes);
  });
  parser.on('closetag', ({ name }) => reader?.close(local(name)));
  parser.on('error', (error) => {
    if (!HARMLESS.test(error.message))
      throw new Error(`it is not whole, well-formed XML (${error.message.replace(/\.$/, '')})`);
  });

  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    parser.write(decoder.decode(chunk, { stream: true }));
  }
  parser.close();
  if (!reader) throw new Error('it is empty');
  return reader.finish();
}
