import type { CheckRules } from '../../../model/library.ts';
import { MAY_CHECK } from '../../../vocabulary/helpers.ts';
import type { TestReader } from '../../language.ts';
import { FIXTURE } from '../paths.ts';
import { LIBRARIES } from './libraries.ts';
import { readTests } from './read.ts';
import { pythonTags } from './tags.ts';

/** Python's own functions, and those of `unittest.TestCase` that check nothing. */
const HARMLESS =
  /^(?:len|str|int|float|bool|bytes|bytearray|list|dict|set|frozenset|tuple|type|range|print|open|repr|sorted|reversed|sum|min|max|any|all|zip|map|filter|next|iter|enumerate|isinstance|issubclass|[gs]etattr|hasattr|delattr|callable|object|super|vars|dir|id|hash|abs|round|chr|ord|subTest|skipTest|addCleanup|enterContext|settings|modify_settings)$/;
const HARMLESS_MODULE = /^(?:pytest|unittest|mock|pretend|os|sys|re|json|time|datetime|asyncio|typing|functools)\b/;

const foreignCall: CheckRules['foreignCall'] = ({ links, variable }, index, isLast) => {
  const name = links[index]?.name ?? '';
  const imported = variable?.imported;
  if (HARMLESS_MODULE.test(imported?.from ?? '')) return undefined;
  if (index === 0) {
    if (imported) return { name: imported.name, owner: imported.from };
    if (variable) return variable.value ? undefined : { name, owner: FIXTURE };
    return HARMLESS.test(name) ? undefined : { name };
  }
  const path = links.slice(1, index);
  if (imported && links.slice(0, index).every(({ call }) => !call)) {
    const from = imported.name === '*' ? [imported.from] : [imported.from.replace(/\.$/, ''), imported.name];
    return { name, owner: [...from, ...path.map((link) => link.name)].join('.') };
  }
  return isLast || MAY_CHECK.test(name) ? { name, owner: '' } : undefined;
};

export const reader: TestReader = {
  read: readTests,
  tags: pythonTags,
  checks: {
    libraries: LIBRARIES,
    packageRoots: [],
    tableName: ({ from, name }) => (name === '*' ? from : name),
    foreignCall,
    callWords: { aboutCalls: /^(?:(?:call|await)_(?:count|args\w*)|m\w+_calls)$/, spies: /^spy$/ },
  },
};
