import type { Language } from '../model/test-case.ts';
import { csharp } from './csharp/index.ts';
import type { FrontEnd } from './language.ts';
import { java } from './java/index.ts';
import { javascript } from './javascript/index.ts';

export const FRONT_ENDS: Record<Language, FrontEnd> = { java, csharp, javascript };
const LANGUAGES = Object.keys(FRONT_ENDS) as Language[];

export function languageOf(file: string): Language | undefined {
  return LANGUAGES.find((language) => FRONT_ENDS[language].extensions.test(file));
}
