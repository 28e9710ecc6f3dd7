/** The only file of this folder that the stages import. */
import { type Language, LANGUAGE_IDS } from '../model/languages.ts';
import type { TestCase } from '../model/test-case.ts';
import { csharp } from './csharp/index.ts';
import { go } from './go/index.ts';
import { java } from './java/index.ts';
import { javascript } from './javascript/index.ts';
import { kotlin } from './kotlin/index.ts';
import type { LanguageSupport, Platform } from './language.ts';
import { python } from './python/index.ts';

export type { LinkContext, Linker, Platform, SourceFile, TagContext, TagIdiom, TestReader } from './language.ts';
export { unreadFileFinder, unreadLanguageOf } from './unread.ts';

export const LANGUAGES: Record<Language, LanguageSupport> = { java, csharp, javascript, kotlin, python, go };

export function languageOf(file: string): Language | undefined {
  return LANGUAGE_IDS.find((language) => LANGUAGES[language].extensions.test(file));
}

/** Undefined for a language that is not read. */
export function supportOf({ language }: Pick<TestCase, 'language'>): LanguageSupport | undefined {
  const id = LANGUAGE_IDS.find((each) => each === language);
  return id && LANGUAGES[id];
}

export function supportOfFile(file: string): LanguageSupport | undefined {
  const language = languageOf(file);
  return language && LANGUAGES[language];
}

/** A test's name in a sentence. */
export function nameOf(test: Pick<TestCase, 'language' | 'fqcn' | 'method'>): string {
  return supportOf(test)?.nameOf(test) ?? `${test.fqcn} > ${test.method}`;
}

/** Files of one platform can call each other. */
export const platformOf = (file: string): Platform | undefined => supportOfFile(file)?.platform;
