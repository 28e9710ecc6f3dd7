/** ASVS, which comes with the package, as controls. */
import type { Control } from '../model/control.ts';
import { asvsId, CHAPTERS, REQUIREMENTS, SECTIONS } from '../vocabulary/asvs.ts';

export type Requirement = Pick<Control, 'id' | 'title' | 'group' | 'level'>;

/** A requirement or a section. */
export function asvsItem(number: string): Requirement | undefined {
  const { title = SECTIONS.get(number), level } = REQUIREMENTS.get(number) ?? {};
  const [chapter = ''] = number.split('.');
  return title
    ? { id: asvsId(number), title, level, group: `ASVS ${chapter} ${CHAPTERS.get(chapter) ?? ''}` }
    : undefined;
}

export const asvsRequirements = (): Requirement[] =>
  [...REQUIREMENTS.keys()].flatMap((number) => asvsItem(number) ?? []);
