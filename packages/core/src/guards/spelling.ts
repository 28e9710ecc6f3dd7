/** Code as text that does not change when it is only reformatted, or when its variables are renamed. */
import { sha256, shorten } from '../support/text.ts';

const LONGEST = 200;
const TOKEN = /(["'`])((?:\\.|(?!\1)[^\\\n])*)\1|[\p{L}_$][\p{L}\d_$]*|[^\s(),;]/gu;
const COMMENT = /((["'`])(?:\\.|(?!\2)[^\\\n])*\2)|\/\/.*|\/\*[^]*?\*\/|(?<=\s)# .*/g;
const KEYWORD = /^(?:not|and|or|in|is|null|nil|undefined|true|false|await|instanceof|typeof|if|unless)$/;

export const digestOf = (text: string): string => sha256(text).slice(0, 12);

export const onOneLine = (code: string): string =>
  shorten(
    code
      .replace(COMMENT, '$1')
      .replace(/(?<=[([])\s+|,?\s+(?=[)\]])|\s+(?=\??\.\w)/g, '')
      .replace(/\s+/g, ' ')
      .trim(),
    LONGEST * 5,
  );

export const shown = (text: string): string => shorten(text, LONGEST);

export const spellingOf = (text: string): string =>
  Array.from(text.matchAll(TOKEN), ([token, , content]) => (content === undefined ? token : `"${content}"`)).join(' ');

/** Variables are numbered in their order. Members, functions and constants keep their names. */
export function shapeOf(text: string): string {
  const variables: string[] = [];
  return spellingOf(
    text.replace(/(["'`])(?:\\.|(?!\1)[^\\\n])*\1|(?<![.\w$])[a-z_][\w$]*(?![\w$(])/g, (name, quote) => {
      if (quote ?? KEYWORD.test(name)) return name;
      if (!variables.includes(name)) variables.push(name);
      return `v${variables.indexOf(name)}`;
    }),
  );
}
