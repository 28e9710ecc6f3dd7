/** How identifiers split into words. */

/** It starts with the spellings that splitting by case would tear apart. */
const WORD = /OAuth|OpenI[dD]|WebAuthn|(?:Re)?DoS|2FA|2fa|[Xx]\.?509|\p{Lu}{2,}(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lu}|\d+/gu;
const BOUNDARY = /_+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll})/u;

/** The words and numbers of any text, as they are written. */
export const wordsAsWritten = (text: string): string[] => text.match(WORD) ?? [];

/** `isAdmin` and `ADMIN_ROLE` both say "admin". Nothing but the words is left. */
export const wordsIn = (text: string): string => wordsAsWritten(text).join(' ').toLowerCase();

/** A name as people would say it, with its signs and abbreviations. */
export function spoken(name: string): string {
  const words = name.split(BOUNDARY).map((word) => (/^\p{Lu}{2}/u.test(word) ? word : word.toLowerCase()));
  return words.join(' ').trim();
}

export const wordsInCode = (code: string): string => wordsIn(code.replace(/\/\/.*|\/\*[^]*?\*\//g, ' '));

/** Crude, but the same for training and use: `validates`, `validated` and `validation` meet in `validat`. */
export function stemOfWord(word: string): string {
  if (word.length < 4) return word;
  return word
    .replace(/is(?=(e[ds]?|ing|ations?)$)(?<=.{6})/, 'iz')
    .replace(/(?<=..)ie[ds]$/, 'y')
    .replace(/(?<=[^su])s$/, '')
    .replace(/(?<=...[sz])ation$/, '')
    .replace(/(?<=...)(?:ing|ed|(?<=t)ion|e)$/, '')
    .replace(/([gnpt])\1$/, '$1');
}
