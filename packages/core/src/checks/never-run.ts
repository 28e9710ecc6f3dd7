/** Code of a test that is never run, or whose failure never reaches it. */
import { chainOf, type Expression, type Group, type Link } from '../syntax/expression.ts';
import { truthOf } from '../syntax/flow.ts';
import { collectionOf } from '../syntax/tables.ts';

export type Items = (collection: Expression) => Expression[] | undefined;

function isEmpty(collection: Expression | undefined, itemsOf: Items): boolean {
  if (collection?.kind === 'literal') return collection.text === (collection.isString ? '' : '0');
  const isRange =
    collection?.kind === 'call' && collection.args.length === 1 && chainOf(collection).links.at(-1)?.name === 'range';
  return (
    collection !== undefined && (isRange ? isEmpty(collection.args[0], itemsOf) : itemsOf(collection)?.length === 0)
  );
}

/** `for (i = 0; i < 0; i++)`, whose head may be a group of its own. */
function countsToNothing({ items }: Group): boolean {
  const [first] = items;
  const [start, test] = first?.kind === 'group' && first.role === 'other' ? first.items : items;
  if (
    start?.kind !== 'binding' ||
    start.value?.kind !== 'literal' ||
    test?.kind !== 'group' ||
    !/^[<>]=?$/.test(test.operator ?? '')
  )
    return false;
  const [counter, limit] = test.items;
  if (counter?.kind !== 'name' || counter.name !== start.targets[0]?.name || !limit) return false;
  return truthOf({ ...test, items: [start.value, limit] }) === false;
}

export function loopsOverNothing(expression: Expression, itemsOf: Items): boolean {
  return (expression.kind === 'group' && countsToNothing(expression)) || isEmpty(collectionOf(expression), itemsOf);
}

/** Whether a check that something is thrown is content with a failed check: it names no narrower exception, and no message. */
export function takesFailedCheck(links: readonly Link[], failures: RegExp): boolean {
  const wordsOf = (argument: Expression): string[] => {
    if (argument.kind === 'lambda') return [];
    return argument.kind === 'name' || argument.kind === 'member'
      ? chainOf(argument)
          .links.map(({ name }) => name)
          .filter((name) => name !== 'class')
      : [''];
  };
  return links.every(({ call }) =>
    [...(call?.typeArguments?.match(/\w+(?=>)/g) ?? []), ...(call?.args.flatMap(wordsOf) ?? [])].every((word) =>
      failures.test(word),
    ),
  );
}
