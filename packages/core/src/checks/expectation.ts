/** What a check expects, as text that changes only when the expectation does. */
import { shorten } from '../support/text.ts';
import { chainOf, type Expression, type Link } from '../syntax/expression.ts';
import { lookUp } from '../syntax/scope.ts';
import { type Probe, type Site, throughHelpers } from './probe.ts';

const ANYTHING = '…';
const LONGEST = 300;
const DEEPEST = 6;

/** Calls that describe an expected value. Others compute the one under test, whose inputs may change freely. */
const DESCRIBES =
  /^(?:is|has|Is|Has|Does|Throws|Times|It|Arg|expect|not|eq|equalTo|contains\w*|(?:starts|ends)With|instanceOf|\w*[nN]ullValue|any\w*|never|times|at(?:Least|Most)\w*|status|header|content|jsonPath|cookie|(?:redirected|forwarded)Url\w*|(?:un)?authenticated|List|Set|Map|Arrays|Optional|text|exactText)$/;
/** These only word a failure. */
const MESSAGE = /^(?:as|describedAs|withFailMessage|overridingErrorMessage|assertWithMessage|fail|Fail|Because)$/;
/** It takes the value under test and nothing else. */
const OPENS = /^(?:expect\w*|soft|poll|assertThat\w*|then|that|That\w*|create|Should|should)$/;
const CONSTANT = /^\p{Lu}[\p{Lu}\d_]+$/u;

function textOf(written: Expression, site: Site, depth: number): string {
  const value = throughHelpers({ ...site, expression: written });
  const { expression, scope } = value;
  const inner = (each: Expression): string => textOf(each, value, depth + 1);
  if (depth > DEEPEST) return ANYTHING;
  switch (expression.kind) {
    case 'literal':
      return expression.isString ? JSON.stringify(shorten(expression.text, 60)) : expression.text;
    case 'name': {
      const variable = lookUp(scope, expression.name);
      const known = variable?.property ? undefined : variable?.value;
      if (variable && (known?.kind === 'literal' || known?.kind === 'group'))
        return textOf(known, { ...value, scope: variable.scope }, depth + 1);
      return CONSTANT.test(expression.name) || /^undefined$|(?:Error|Exception)$/.test(expression.name)
        ? expression.name
        : ANYTHING;
    }
    case 'property':
      return `${expression.name}: ${inner(expression.value)}`;
    case 'group': {
      const items = expression.items.map(inner);
      if (expression.operator)
        return items.length === 1 ? expression.operator + items.join() : items.join(` ${expression.operator} `);
      return expression.role === 'list' ? `[${items.join(', ')}]` : items.join(' ') || ANYTHING;
    }
    case 'member':
    case 'call': {
      const { links } = chainOf(expression);
      const root = links[0]?.name ?? '';
      const last = links.at(-1);
      if (DESCRIBES.test(root) && !lookUp(scope, root)?.value) return linksText(links, value, depth + 1);
      if (last?.name === 'class') return /(?:Error|Exception)$/.test(root) ? root : ANYTHING;
      // `HttpStatus.FORBIDDEN`, also with `.value()` after it.
      const constant = links[1]?.call ? undefined : links.findLast(({ name, call }) => !call && /^\p{Lu}/u.test(name));
      return constant && /^\p{Lu}/u.test(root) && !links[0]?.call && !lookUp(scope, root)?.type
        ? constant.name
        : ANYTHING;
    }
    default:
      return ANYTHING;
  }
}

export function argumentsText(args: readonly Expression[], site: Site, depth = 0): string {
  const texts = args.map((argument) => textOf(argument, site, depth));
  return texts.every((text) => text === ANYTHING) ? '' : texts.join(', ');
}

const isSentence = (argument: Expression): boolean => argument.kind === 'literal' && /^\S+ \S+ \S/.test(argument.text);

function linksText(links: readonly Link[], site: Site, depth: number): string {
  return links
    .filter(({ name }) => !MESSAGE.test(name))
    .map(({ name, call }) => {
      if (!call) return name;
      // Past the arguments that an assertion needs, a sentence is its message.
      const needed = /True$|False$|Null$|^ok$|^assert$/.test(name) ? 1 : 2;
      const args = call.args.length > needed ? call.args.filter((argument) => !isSentence(argument)) : call.args;
      const thrown = /^<\w*Exception>$/.test(call.typeArguments ?? '') ? (call.typeArguments ?? '') : '';
      return `${name}${thrown}(${argumentsText(args, site, depth)})`;
    })
    .join('.');
}

/** `verified` is the call that a check on a mock names inside a callback. */
export function expectationOf(probe: Probe, verified: Link | undefined): string {
  const links = probe.chain.links.slice(probe.at);
  const [first] = links;
  // supertest's `.expect(401)` comes after a request, and takes what is expected.
  const isOnResponse = probe.chain.links[probe.at - 1]?.call !== undefined && first?.name.startsWith('expect') === true;
  const opens =
    first && links.length > 1 && OPENS.test(first.name) && (first.call?.args.length ?? 0) < 2 && !isOnResponse;
  const shown = (opens ? links.slice(1) : links).filter(
    ({ name, call }) => call ?? !/^(?:to|be|have|been|that|is|and|And|Which)$/.test(name),
  );
  const all = verified && !links.includes(verified) ? [...shown, verified] : shown;
  return shorten(linksText(all, probe, 0), LONGEST);
}
