/**
 * The grammar rejects about one valid file in a hundred, and one error can cost a whole class. So the
 * text is respelled for it, at the same offsets; names and strings are read from the original.
 */
import { LIMITS, TOO_SLOW } from '../../model/limits.ts';
import type { Span } from '../../syntax/expression.ts';
import type { Tree, TreeNode } from '../shared/tree.ts';

export interface RepairedTree extends Tree {
  /** Statements that the grammar could not read. Each stands in the tree as a name at its start. */
  dropped: Span[];
}

const TYPE_ARGUMENTS = /(?<=\w)<(?=[A-Z*a-z])[\w.,?* <>]{1,200}>(?= ?[({])/g;
const TYPE_PARAMETERS = /(?<=\b(?:class|interface) \w+)<[\w\s.,:?*<>]{1,2000}>|(?<=\w)<[\w.,?* <>]{1,200}>(?=\.\()/g;
const AFTER_ANNOTATION = / (?<=(?:\)|@\w+) )(?=(?:[a-z]+ ){0,3}(?:class|interface|object) \w)/g;
const SOFT_KEYWORD =
  /(?<![\w@])(?:override|open|final|abstract|sealed|data|enum|inner|value|annotation|public|private|protected|internal|operator|infix|inline|external|suspend|const|lateinit|expect|actual|companion|vararg|get|set|init|constructor|where|import)(?= *(?:[=.,):!]|\?\.))/g;
/** What a statement may be a part of. */
const CONTEXTS = [
  ['fun f() {\n', '\n}\n'],
  ['class C {\n', '\n}\n'],
  ['fun f() {\nwhen (x) {\n', '\n}\n}\n'],
  ['enum class C {\n', '\n}\n'],
  ['', '\n'],
];
const GOES_ON_AFTER = /(?:[-+*/=,.(:&|]|->|\belse)$/;
const GOES_ON_WITH = /\s*(?:[.:={]|\?[.:]|&&|\|\||(?:else(?! *->)|catch|finally|by|as)\b|[gs]et *\()/y;

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** Blanks the text up to the angle bracket that closes its first. */
function blankBrackets(text: string): string {
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[<>]/g))
    if ((depth += bracket === '<' ? 1 : -1) === 0) return blank(text.slice(0, index + 1)) + text.slice(index + 1);
  return text;
}

/** Without any error, the grammar may read `@Tag("a") class B { }` as an infix call of `class`. */
function misreadAt({ type, children }: TreeNode, text: string): number | undefined {
  const isKeyword = ({ start, end }: Span): boolean => /^(?:class|interface|object)$/.test(text.slice(start, end));
  let at = type === 'infix_expression' ? children.find(isKeyword)?.start : undefined;
  for (const child of children) at ??= misreadAt(child, text);
  return at;
}

export function parseRepaired(text: string, parseAsIs: (text: string) => Tree): RepairedTree {
  const parse = (respelled: string): Tree => {
    const { root, errorAt } = parseAsIs(respelled);
    return { root, errorAt: errorAt ?? misreadAt(root, respelled) };
  };
  // The grammar reads `assertThrows<E> { }` as two comparisons.
  const plain = `${text.replaceAll('\0', ' ').replace(TYPE_ARGUMENTS, blankBrackets)}\n`;
  const first = parse(plain);
  if (first.errorAt === undefined) return { ...first, dropped: [] };

  const code = codeOf(plain);
  const inCode = (written: string, pattern: RegExp, respell: (found: string) => string): string =>
    written.replace(pattern, (found, at: number) => (code[at] === found[0] ? respell(found) : found));
  let simpler = inCode(plain, SOFT_KEYWORD, (word) => `_${word.slice(1)}`);
  simpler = inCode(simpler, /(?<=[})\w] )[gs]et(?= \w)/g, () => '_et');
  // Its annotations then stand on a name before it, from where they are taken.
  simpler = inCode(simpler, /\bannotation(?= +class\b)/g, (word) => '_;'.padEnd(word.length));
  simpler = inCode(simpler, TYPE_PARAMETERS, blankBrackets);
  simpler = inCode(simpler, AFTER_ANNOTATION, () => '\n');
  simpler = inCode(simpler, /\[\]/g, () => '""');
  simpler = inCode(simpler, /\$+(?=")/g, blank);
  simpler = simpler.replace(/ (?=\})/g, (space, at: number) => (code[at + 1] === '}' ? '\n' : space));
  const second = parse(simpler);
  if (second.errorAt === undefined) return { ...second, dropped: [] };

  const deadline = performance.now() + LIMITS.parseSeconds * 1000;
  const isValid = (statement: string): boolean => {
    if (performance.now() > deadline) throw new Error(TOO_SLOW);
    return CONTEXTS.some(([before = '', after = '']) => parse(before + statement + after).errorAt === undefined);
  };
  let dropped: Span[] = [];
  const mend = (block: Span): void => {
    for (const { start, end, blocks } of statementsIn(code, block)) {
      if (isValid(simpler.slice(start, end))) continue;
      blocks.forEach(mend);
      if (blocks.length > 0 && isValid(simpler.slice(start, end))) continue;
      simpler = `${simpler.slice(0, start)}x${blank(simpler.slice(start + 1, end))}${simpler.slice(end)}`;
      dropped = [...dropped.filter((inner) => inner.start < start), { start, end }];
    }
  };
  mend({ start: 0, end: text.length });
  const mended = parse(simpler);
  if (mended.errorAt === undefined) return { ...mended, dropped };
  // A name is no member of a class.
  for (const { start } of dropped.filter((each) =>
    /^(?:@|(?:\w+ )*(?:fun|va[lr]|class) )/.test(text.slice(each.start)),
  ))
    simpler = `${simpler.slice(0, start)} ${simpler.slice(start + 1)}`;
  const last = parse(simpler);
  return last.errorAt === undefined ? { ...last, dropped } : { ...second, dropped: [] };
}

const TOKEN = /\/\/.*|\/\*|\*\/|"{3,}|\$\{|\\[^]|["{}]|'(?:\\.[^'\n]*|[^'\n])'|`[^`\n]*`/g;

/** The text without its comments, and with only the quotes of its strings and back-ticked names. */
export function codeOf(text: string): string {
  const open: string[] = [];
  let code = '';
  const token = new RegExp(TOKEN);
  const copyTo = (end: number, isHidden = open.length > 0): void => {
    code += isHidden ? blank(text.slice(code.length, end)) : text.slice(code.length, end);
  };
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    const inside = open.at(-1);
    const isText = inside === '"' || inside === '"""';
    // In a string or a comment, what looks like a longer token may hide the end.
    if ((isText || inside === '/*') && /^(?:\/\/|['`])/.test(found)) token.lastIndex = match.index + 1;
    else if (inside === '"""' && found.startsWith('\\')) token.lastIndex = match.index + 1;
    else if (inside === '"' && found.startsWith('"')) token.lastIndex = match.index + 1;
    const end = token.lastIndex;
    copyTo(match.index);
    const wasOpen = open.length > 0;
    if (inside === '/*') {
      if (found === '*/') open.pop();
      else if (found === '/*') open.push(found);
    } else if (isText) {
      if (found.startsWith(inside)) open.pop();
      else if (found === '${') open.push('{');
    } else if (found.startsWith('"')) {
      open.push(found.slice(0, 3));
      if (found.length >= 6) open.pop();
    } else if (found === '/*' || (wasOpen && found.endsWith('{'))) open.push(found === '/*' ? found : '{');
    else if (found === '}' && wasOpen) open.pop();
    const isOutermost = !wasOpen || open.length === 0;
    if (isOutermost && /^["'`]/.test(found)) code += '"'.repeat(end - code.length);
    else copyTo(end, wasOpen || found.startsWith('/'));
  }
  copyTo(text.length);
  return code;
}

/** The statements of a block, each with the insides of its own blocks. */
function statementsIn(code: string, block: Span): (Span & { blocks: Span[] })[] {
  const statements: ReturnType<typeof statementsIn> = [];
  const parameters = /^[\w\s,:()?.<>]*?->/.exec(code.slice(block.start, block.start + 200).split('\n')[0] ?? '');
  let start = block.start + (parameters?.[0].length ?? 0);
  let blocks: Span[] = [];
  let braces = 0;
  let brackets = 0;
  let opened = 0;
  for (let at = start; at <= block.end; at++) {
    const character = at < block.end ? (code[at] ?? '') : '\n';
    if (character === '{' && braces++ === 0) opened = at + 1;
    else if (character === '}' && --braces === 0) blocks.push({ start: opened, end: at });
    else if ('(['.includes(character)) brackets++;
    else if (')]'.includes(character)) brackets--;
    else if (character === '\n' && (at === block.end || (braces <= 0 && brackets <= 0))) {
      const written = code.slice(start, at);
      GOES_ON_WITH.lastIndex = at;
      const isWhole =
        /^\s*import\b/.test(written) ||
        !(GOES_ON_AFTER.test(written.trimEnd().slice(-6)) || isOnlyAnnotations(written) || GOES_ON_WITH.test(code));
      if (!isWhole && at < block.end) continue;
      if (written.trim()) statements.push({ start: start + written.search(/\S/), end: at, blocks });
      [start, blocks] = [at + 1, []];
    }
  }
  return statements;
}

function isOnlyAnnotations(code: string): boolean {
  if (!/^\s*@/.test(code)) return false;
  let depth = 0;
  const outside = code.replace(/[()]|[^()]+/g, (part) => {
    depth += part === '(' ? 1 : part === ')' ? -1 : 0;
    return depth > 0 || part === ')' ? '' : part;
  });
  return outside
    .trim()
    .split(/\s+/)
    .every((word) => word.startsWith('@'));
}
