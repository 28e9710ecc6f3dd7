/** Conditions by which a middleware keeps to some paths. */
import { chainOf, childrenOf, type Expression } from '../../syntax/expression.ts';
import type { Values } from './refusal.ts';

const READS_PATH =
  /\b(?:r|req|request|ctx|c|context)\b[\w.()]*\.(?:path|url|originalUrl|endpoint|path_info|Path|FullPath|(?:getR|r)equestURI|(?:getS|s)ervletPath)\b|^(?:!|not )?\(?(?:path|uri|url)\b/;

function textsIn(node: Expression, constants?: Values): string[] {
  if (node.kind === 'literal') return node.isString ? [node.text] : [];
  const constant = node.kind === 'name' ? constants?.(node.name) : undefined;
  const texts = constant ? textsIn(constant) : [];
  // A constant may hold anything, such as the key under which the paths are configured.
  return texts.length > 0 && texts.every((text) => text.startsWith('/'))
    ? texts
    : childrenOf(node).flatMap((child) => textsIn(child, constants));
}

/** `isMatch` is whether the condition holds for those paths. They are none where they are not written out. */
export function pathTestIn(
  test: Expression,
  text: string,
  constants: Values,
): { paths: string[]; isMatch: boolean } | undefined {
  if (!READS_PATH.test(text.slice(test.start, test.end))) return undefined;
  const { operator = '', items = [] } = test.kind === 'group' ? test : {};
  if (/^(?:!|&&|\|\|)$/.test(operator)) {
    const parts = items.flatMap((item) => pathTestIn(item, text, constants) ?? []);
    const [first] = parts;
    return first && { paths: parts.flatMap(({ paths }) => paths), isMatch: first.isMatch !== (operator === '!') };
  }
  const name = chainOf(test).links.at(-1)?.name ?? '';
  if (
    !/^(?:[=!]==?|(?:not )?in)$/.test(operator) &&
    !/^(?:starts|ends)_?with|^HasPrefix$|^(?:includes|contains|equals|has|test|match(?:es)?)$/i.test(name)
  )
    return undefined;
  const paths = textsIn(test, constants).map((path) =>
    /^(?:starts|HasPrefix)/i.test(name)
      ? `${path.replace(/\/$/, '')}*/**`
      : /^ends/i.test(name)
        ? `/**/*${path.replace(/^\//, '')}`
        : path,
  );
  return { paths, isMatch: !/^(?:!=|not)/.test(operator) };
}
