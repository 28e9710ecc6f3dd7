/** The requirements of a framework, from the user's file. */
import { basename } from 'node:path';
import * as z from 'zod/mini';
import { UsageError } from '../support/errors.ts';
import { readSheet } from '../support/sheet.ts';
import { readUserFile } from '../support/text.ts';
import { isRecord, type KeyPath } from '../support/validation.ts';
import { readYamlFile } from '../support/yaml-file.ts';
import { asvsNumber, REQUIREMENTS } from '../vocabulary/asvs.ts';
import { asvsRequirements, type Requirement } from './asvs.ts';

export interface Catalogue {
  /** What may stand before a colon and one of its ids. */
  name: string;
  requirements: Requirement[];
}

const itemSchema = z.object({
  id: z.string().check(z.minLength(1)),
  title: z.string(),
  level: z.nullish(z.string().check(z.regex(/^(?:L?\d+)?$/i))),
});

/** The text of each requirement in OWASP's own JSON, flat or nested. */
function officialTexts(value: unknown): [number: string, text: string][] {
  if (!isRecord(value)) return Array.isArray(value) ? value.flatMap(officialTexts) : [];
  const id = value.req_id ?? value.Shortcode;
  const text = value.req_description ?? value.Description;
  const isRequirement = typeof id === 'string' && typeof text === 'string';
  return isRequirement ? [[id.replace(/^V/, ''), text]] : Object.values(value).flatMap(officialTexts);
}

export function readCatalogue(path: string): Catalogue {
  const stem = basename(path).replace(/\.\w+$/, '');
  if (/\.[ct]sv$/i.test(path)) {
    const sheet = readSheet(readUserFile(path, 'catalogue'), path, /^(?=.*\bid\b)(?=.*\btitle\b).*$/im);
    if (!sheet)
      throw new UsageError(`The catalogue ${path} has no header with id and title. Make its first line "id,title".`);
    const items = sheet.rows.map(({ cells }) => cells);
    return catalogueOf(stem, items, (at, cause) => sheet.refusal(sheet.rows[at]?.number ?? sheet.headerNumber, cause));
  }

  const file = readYamlFile(path, 'catalogue');
  const official = officialTexts(file.value);
  if (official.length > 0) {
    if (official.length !== REQUIREMENTS.size || official.some(([number]) => !REQUIREMENTS.has(number)))
      throw new UsageError(`The catalogue ${path} is not that of ASVS 5.0. Use OWASP's JSON of that version.`);
    const texts = new Map(official);
    const requirements = asvsRequirements().map((each) => ({
      ...each,
      title: texts.get(asvsNumber(each.id) ?? '') ?? '',
    }));
    return { name: 'asvs-5.0', requirements };
  }
  const head = isRecord(file.value) ? file.value : {};
  const listPath: KeyPath = Object.keys(head)
    .filter((key) => Array.isArray(head[key]))
    .slice(0, 1);
  const items = listPath[0] ? head[String(listPath[0])] : file.value;
  const name = [head.framework, head.id, head.name].find((each) => typeof each === 'string') ?? stem;
  return catalogueOf(name, Array.isArray(items) ? items : [], (at, message) =>
    file.refusal([{ path: [...listPath, at], message }]),
  );
}

function catalogueOf(name: string, items: unknown[], refuse: (at: number, cause: string) => Error): Catalogue {
  if (items.length === 0) throw refuse(0, 'it lists no requirement. Give each an id and a title');
  const seen = new Set<string>();
  const requirements = items.map((item, at): Requirement => {
    const { id, title, level } = itemSchema.safeParse(item).data ?? {};
    if (!id || title === undefined)
      throw refuse(at, 'a requirement needs an id and a title, and its level must be a number');
    if (seen.has(id)) throw refuse(at, `the id "${id}" is there twice`);
    seen.add(id);
    return { id, title, group: name, level: level ? Number(level.replace(/^L/i, '')) : undefined };
  });
  return { name, requirements };
}
