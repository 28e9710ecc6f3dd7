import type { CheckRules } from '../../../model/library.ts';
import type { Import, Lambda } from '../../../syntax/expression.ts';
import { lookUp, typeOf } from '../../../syntax/scope.ts';
import { HARMLESS, MAY_CHECK, PAGE_OBJECT } from '../../../vocabulary/helpers.ts';
import type { TestReader } from '../../language.ts';
import { FIXTURE } from '../paths.ts';
import { ASSERTIONS } from './assertions.ts';
import { MOCKS } from './mocks.ts';
import { readTests } from './read.ts';
import { scriptTags } from './tags.ts';

const ASSERT_MODULE = /^(?:node:)?assert(?:\/strict)?$/;
const LIBRARY_MODULE = /^(?:chai|expect|vitest|@jest\/globals|@playwright\/test|sinon)$/;

const exportedName = ({ name }: Import): string | undefined => (name === '*' || name === 'default' ? undefined : name);

/** Undoes renamed imports: `strictEqual` from `node:assert` reads as `assert`. */
function tableName(imported: Import): string | undefined {
  if (ASSERT_MODULE.test(imported.from)) return 'assert';
  return LIBRARY_MODULE.test(imported.from) ? exportedName(imported) : undefined;
}

const foreignCall: CheckRules['foreignCall'] = ({ links, variable }, index, isLast) => {
  const root = links[0];
  const name = links[index]?.name ?? '';
  const imported = variable?.imported;
  if (root?.name === 'console') return undefined;
  if (index === 0) {
    if (imported && /^(?:it|test)$/.test(name)) return undefined;
    if (imported) return { name: exportedName(imported) ?? name, owner: imported.from };
    // A parameter or destructured function could be anything.
    return HARMLESS.test(name) || (variable && !MAY_CHECK.test(name)) ? undefined : { name };
  }
  if (index === 1 && !root?.call && imported) return { name, owner: imported.from };
  if (index === 1 && root) {
    // An instance of an imported class, or a fixture that the runner passes in under its class's name.
    const type = root.call?.form === 'new' ? variable : variable && lookUp(variable.scope, typeOf(variable) ?? '');
    const mayCheck = isLast || MAY_CHECK.test(name);
    if (type?.imported && (mayCheck || PAGE_OBJECT.test(typeOf(variable) ?? root.name)))
      return { name, owner: type.imported.from };
    if (variable && !variable.value && root.name !== 'page' && PAGE_OBJECT.test(root.name))
      return { name, owner: FIXTURE + root.name };
  }
  return isLast || (MAY_CHECK.test(name) && name !== 'then') ? { name, owner: '' } : undefined;
};

/** A parameter may be the `done` that the runner waits for, and fake timers run a callback at once. */
const mayWait = ({ parameters }: Lambda, rest: string): boolean =>
  parameters.some((names) => names.length === 1 && !names[0]?.name.startsWith('_')) ||
  /\b(?:await|return|yield|tick|flush\w*|clock)\b|Time(?:rs?|ToNext)/.test(rest);

export const reader: TestReader = {
  read: readTests,
  tags: scriptTags,
  checks: {
    libraries: [...MOCKS, ...ASSERTIONS],
    packageRoots: [],
    failures: /^(?:Assertion)?Error$/,
    mayWait,
    tableName,
    foreignCall,
    callWords: {
      aboutCalls: /^(?:notCalled|(?:first|second|third|last)Call|getCalls?|(?:always|never)Called\w*|thisValue)$/,
      checks: /^(?:to[A-Z]\w*Called|toHave|toReturn|(?:last|nth)Called)/,
      spies: /^(?:spyOn|stub|spy|method)$/,
      length: /^(?:length|lengthOf|toHaveLength)$/,
    },
  },
};
