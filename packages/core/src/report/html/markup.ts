import { withCommas } from '../../support/text.ts';

/** Markup that is safe to emit. Anything else that meets the `markup` tag is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | readonly Part[];

function textOf(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === 'object') return part.map(textOf).join('');
  if (typeof part === 'number') return withCommas(part);
  return part ? part.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`) : '';
}

/** Not named `html`, as formatters rewrite the white space in templates of that name. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((string, index) => string + textOf(parts[index])).join(''));
}
