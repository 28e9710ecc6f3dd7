import type { CheckRules } from '../../../model/library.ts';
import { lastPart } from '../../../support/text.ts';
import { childrenOf, type Expression } from '../../../syntax/expression.ts';
import { MAY_CHECK } from '../../../vocabulary/helpers.ts';
import type { TestReader } from '../../language.ts';
import { LIBRARIES } from './libraries.ts';
import { readTests } from './read.ts';
import { isTestHandle } from './respell.ts';
import { TAKES_T } from './suites.ts';
import { ginkgoTags } from './tags.ts';

const BUILT_IN = /^(?:len|cap|make|new|append|copy|delete|close|panic|recover|string|u?int\d*|float\d+|byte|min|max)$/;
const HARMLESS_PACKAGE = /\/(?:gomock|zaptest|testify\/(?:assert|require|mock))$/;

const holdsHandle = (value: Expression): boolean =>
  isTestHandle(value) || (value.kind !== 'member' && value.kind !== 'lambda' && childrenOf(value).some(holdsHandle));

/** Only a function that can reach the test's `t` can fail it: it is given that, or is in the test's package. */
const foreignCall: CheckRules['foreignCall'] = ({ links, variable }, index) => {
  const { name = '', call } = links[index] ?? {};
  const takesT = call?.args.some(isTestHandle) ?? false;
  const from = index === 1 ? variable?.imported?.from : undefined;
  if (from !== undefined) return takesT && !HARMLESS_PACKAGE.test(from) ? { name, owner: TAKES_T + from } : undefined;
  // A harness keeps the `t` that it was made with.
  if (takesT || (index === 1 && variable?.value && holdsHandle(variable.value))) return { name, owner: TAKES_T };
  if (index === 0) return BUILT_IN.test(name) || (variable && !MAY_CHECK.test(name)) ? undefined : { name };
  return MAY_CHECK.test(name) ? { name, owner: '' } : undefined;
};

export const reader: TestReader = {
  read: readTests,
  tags: ginkgoTags,
  checks: {
    libraries: LIBRARIES,
    packageRoots: [],
    // Any call or receive may block until a goroutine has run.
    mayWait: (_, rest) => /\(|<-|\brange\b/.test(rest),
    tableName: ({ from }) => lastPart(from.replace(/\/v\d+$/, '').replaceAll('/', '.')),
    foreignCall,
    callWords: {},
  },
};
