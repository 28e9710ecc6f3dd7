import { isTestCode } from '../../support/test-code.ts';
import type { LanguageSupport } from '../language.ts';
import { nameOfMethod } from '../shared/tests/class-platform.ts';
import { dottedName } from './paths.ts';
import { linkPython } from './tests/linker.ts';

export const python: LanguageSupport = {
  name: 'Python',
  loadedUnasked: /(?:^|\/)conftest\.py$/,
  extensions: /\.py$/,
  // Any module may hold a base class whose tests another one runs.
  isCandidate: (file) => !/(?:^|\/)(?:site-packages|dist-packages|\.tox|\.nox|\.eggs|build\/lib[^/]*)\//.test(file),
  skim: ({ file, text }) =>
    isTestCode(file) || /\bdef test|TestCase\b|^(?:import|from) pytest\b/m.test(text)
      ? undefined
      : { declares: [], mentions: [] },
  loadParser: async () => (await import('./parse.ts')).loadParser(),
  loadSwitcher: async () => (await import('./switch.ts')).switcher,
  loadWeb: async () => (await import('./web/index.ts')).web,
  loadTestReader: async () => (await import('./tests/reader.ts')).reader,
  platform: { readsAllFiles: true, link: linkPython, asWanted: (facts) => facts },
  nameOf: nameOfMethod,
  mayDeclare: (file, fqcn) => `${fqcn}.`.startsWith(`${dottedName(file)}.`),
  tagImport: /^(?:import pytest|from django\.test import tag)$/,
  idioms: {
    interactions: 'assert_called_once_with(...), or an assertion on called, call_count or call_args',
    stubbing: 'patch(...), return_value or side_effect',
  },
};
