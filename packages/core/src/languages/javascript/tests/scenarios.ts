/** The arguments of a wrapper, as titles and as scenarios: objects or pairs that hold a title and a body. */
import type { Title, TitleArgument } from '../../../model/facts.ts';
import {
  type Call,
  childrenOf,
  type Expression,
  type Lambda,
  type Property,
  type Span,
} from '../../../syntax/expression.ts';
import { lookUp, type Scope } from '../../../syntax/scope.ts';
import { titleOf } from './titles.ts';

export interface Scenario extends Span {
  title: Expression;
  /** Its functions, in order. */
  steps: Lambda[];
  /** Its properties or items. */
  parts: readonly Expression[];
}

const TITLE_KEY = /^(?:name|title|description|id|it|should)$/;

const isLambda = (each: Expression): each is Lambda => each.kind === 'lambda';
const isProperty = (each: Expression): each is Property => each.kind === 'property';
const valueOf = (each: Expression): Expression => (isProperty(each) ? each.value : each);
export const isText = (expression: Expression): boolean =>
  expression.kind === 'literal' ? expression.isString : expression.kind === 'group' && expression.role === 'text';

function listIn(written: Expression, scope: Scope): readonly Expression[] | undefined {
  const [listed] =
    written.kind === 'call' && 'name' in written.callee && /^(?:entries|values)$/.test(written.callee.name)
      ? written.args
      : [written];
  const variable = listed?.kind === 'name' ? lookUp(scope, listed.name) : undefined;
  const value = variable && !variable.property ? variable.value : listed;
  return value?.kind === 'group' && value.role === 'list' ? value.items : undefined;
}

function scenarioOf({ start, end }: Span, parts: readonly Expression[]): Scenario | undefined {
  const steps = parts.map(valueOf).filter(isLambda);
  const texts = parts.filter((part) => isText(valueOf(part)));
  const title = texts.find((part) => isProperty(part) && TITLE_KEY.test(part.name)) ?? texts[0];
  return title && steps.length > 0 ? { start, end, title: valueOf(title), steps, parts } : undefined;
}

/** One scenario, a list of them, or an object of bodies by title. Undefined for anything else. */
export function scenariosIn(written: Expression, scope: Scope): Scenario[] | undefined {
  const items = listIn(written, scope);
  if (!items?.length) return undefined;
  const single = scenarioOf(written, items);
  if (single) return [single];
  const scenarios = items.flatMap((item) => {
    if (!isProperty(item)) return scenarioOf(item, item.kind === 'group' ? childrenOf(item) : []) ?? [];
    const title: Expression = { kind: 'literal', start: item.start, end: item.start, text: item.name, isString: true };
    return scenarioOf(item, [title, item.value]) ?? [];
  });
  return scenarios.length === items.length ? scenarios : undefined;
}

function propertiesOf(parts: readonly Expression[], text: string): TitleArgument['properties'] {
  if (!parts.every(isProperty)) return undefined;
  return Object.fromEntries(
    parts.flatMap(({ name, value }) => (isLambda(value) ? [] : [[name, titleOf(value, text, false)]])),
  );
}

export const scenarioArgument = ({ title, parts }: Scenario, text: string): TitleArgument => ({
  titles: [titleOf(title, text, false)],
  properties: propertiesOf(parts, text),
});

/** The texts of a list that holds nothing else. */
export function titlesIn(argument: Expression, text: string): Title[] | undefined {
  const items = argument.kind === 'group' && argument.role === 'list' ? argument.items : [];
  return items.length > 0 && items.every(isText) ? items.map((item) => titleOf(item, text, false)) : undefined;
}

export function titleArgument(argument: Expression, text: string): TitleArgument {
  const isObject = argument.kind === 'group' && argument.role === 'list' && argument.items.some(isProperty);
  const shown = isObject || isLambda(argument) ? { ...argument, end: argument.start } : argument;
  return {
    titles: titlesIn(argument, text) ?? [titleOf(shown, text, false)],
    properties: isObject ? propertiesOf(argument.items, text) : undefined,
  };
}

/** A table that another file holds stands for one scenario of which nothing is known. */
export function unreadScenarios({ start, end, args }: Call, scope: Scope): Scenario[] | undefined {
  const [table] = args;
  const isImported = table?.kind === 'name' && args.length === 1 && lookUp(scope, table.name)?.imported;
  return isImported ? [{ start, end, title: table, steps: [], parts: [table] }] : undefined;
}
