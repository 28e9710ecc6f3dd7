/** OWASP ASVS 5.0, by its own numbers: chapter `8`, section `8.4`, requirement `8.4.1`. */
import data from './asvs.json' with { type: 'json' };

export const ASVS = 'asvs-5.0';
export const ASVS_CREDIT = data.credit;

export const CHAPTERS = new Map(Object.entries(data.chapters));
export const SECTIONS = new Map(Object.entries(data.sections));
export const REQUIREMENTS = new Map(
  Object.entries(data.requirements).map(([number, [level, title]]) => [
    number,
    { level: Number(level), title: String(title) },
  ]),
);

/** No test can verify a section on documents. */
export const TESTABLE_SECTIONS = [...SECTIONS]
  .filter(([, title]) => !title.startsWith('Documents'))
  .map(([number]) => number);

export const asvsId = (number: string): string => `${ASVS}:${number}`;

/** From `asvs-5.0:8.4.1`, `asvs-8.4.1`, `asvs_8_4_1` or `v5.0.0-8.4.1`. It may be a number that the standard lacks. */
export function asvsNumber(written: string): string | undefined {
  const found = /^(?:asvs[-_ ]?v?5\.0(?:\.0)?[:-] ?|asvs[-_: ]|v5\.0\.0-)v?(\d+(?:[._]\d+)*)$/i.exec(written);
  return found?.[1]?.replaceAll('_', '.');
}

/** The section that an id is, or is in. */
export const sectionOf = (id: string): string | undefined => /^\d+\.\d+/.exec(asvsNumber(id) ?? '')?.[0];

/** Whether what is written is a control's id, or that of the section or chapter which it is in. */
export function isMeantBy(written: string, id: string): boolean {
  const number = asvsNumber(written);
  return number ? `${asvsNumber(id) ?? ''}.`.startsWith(`${number}.`) : written.toLowerCase() === id.toLowerCase();
}
