/** pytest's marks, and Django's `@tag` where pytest does not run the tests. */
import { posix } from 'node:path';
import type { Edit } from '../../../model/edit.ts';
import type { Candidate } from '../../../model/test-unit.ts';
import { ancestors } from '../../../support/paths.ts';
import { lastPart } from '../../../support/text.ts';
import type { Decorator } from '../../../syntax/expression.ts';
import { lookUp } from '../../../syntax/scope.ts';
import type { TagContext, TagIdiom } from '../../language.ts';
import {
  annotate,
  annotatedTags,
  cutAnnotations,
  insertion,
  joinWritten,
  listedTags,
  quoted,
} from '../../shared/tests/edits.ts';
import { DEPENDENCIES } from './configuration.ts';
import { MARKS } from './marks.ts';
import { CONFIGURATION, Settings, settingsIn } from './settings.ts';

const PREAMBLE = /(?:#.*\n|\s*\n)*(?:[rRuU]?("""|'''|"|')[^]*?\1.*\n)?/y;
const IMPORTS = /(?:(?:#.*\n|[ \t]*\n)*(?:import |from \S+ import )(?:\([^)]*\)|.*\\\n)*.*\n)*/y;

const READS_MARK = /(?:get_closest_marker|iter_markers)\([^)]*|["']\w+["'] (?:not )?in \w+\.keywords/g;

/** Plugins' marks, which change how a test runs, as do all that take arguments. */
const SETTING =
  /^(?:django_db|asyncio|anyio|trio|tornado|gen_test|vcr|forked|flaky|no_cover|freeze_time|(?:en|dis)able_socket|block_network)$/;

const isDjango = ({ qualified = '' }: Decorator): boolean => qualified.startsWith('django.');

const refusesUnknownMarks = (settings: Settings): boolean =>
  settings.options.some((option) => /^--strict(?:-markers)?$/.test(option)) ||
  (settings.isOn('strict_markers') ?? settings.isOn('strict') ?? false) ||
  [...settings.lines('filterwarnings'), ...settings.option('-W')].some((filter) =>
    /^error(?:$|::.*(?:UnknownMark|Pytest|User)Warning)/.test(filter),
  );

function importing(text: string, statement: string): Edit {
  let at = 0;
  for (const part of [PREAMBLE, IMPORTS]) {
    part.lastIndex = at;
    if (part.test(text)) at = part.lastIndex;
  }
  return insertion(at, `${statement}\n`);
}

function addMarks(context: TagContext, candidate: Candidate, tags: readonly string[]): Edit[] | string {
  const { file, text, project } = context;
  const marks = tags.map((tag) => tag.replaceAll('-', '_'));
  // pytest's own marks would change how the test runs.
  if (
    marks.some(
      (mark) =>
        SETTING.test(mark) ||
        !/^[a-zA-Z]\w*$/.test(mark) ||
        /^(?:skip(?:if)?|xfail|parametrize|usefixtures|filterwarnings|class|import|global|async|in|is|not|pass)$/.test(
          mark,
        ),
    )
  )
    return 'a tag is no name for a mark';
  const settings = ancestors(posix.dirname(file)).flatMap((folder) => settingsIn(project, folder) ?? []);
  const hooks = project
    .above(file, /^conftest\.py$/)
    .map((each) => project.read(each))
    .join('\n');
  const selections = [hooks.match(READS_MARK), ...settings.map((each) => each.option('-m'))].flat().join(' ');
  const taken = marks.find((mark) => new RegExp(String.raw`\b${mark}\b`).test(selections));
  if (taken) return `the project already gives the mark "${taken}" a meaning, by which it skips or selects tests`;
  const registered = [
    ...settings.flatMap((each) => each.lines('markers')),
    ...(hooks.match(/addinivalue_line\([^)]*/g) ?? []),
  ].join('\n');
  const unknown = marks.filter(
    (mark) => !new RegExp(String.raw`(?:^|["'])${mark}\s*(?:[:("']|$)`, 'm').test(registered),
  );
  for (const mark of unknown) context.advise(`Register the mark "${mark}" under "markers" in pytest's configuration.`);
  if (unknown.length > 0 && settings.some(refusesUnknownMarks))
    return 'pytest is set to refuse marks that are not registered';
  const known = lookUp(candidate.scope, 'pytest');
  const decorators = annotate(
    text,
    candidate,
    marks.map((mark) => `@pytest.mark.${mark}`),
  );
  return known && /^import pytest\b(?! as)/m.test(text.slice(0, candidate.start))
    ? decorators
    : [importing(text, 'import pytest'), ...decorators];
}

export const pythonTags: TagIdiom = {
  imports: /^(?:import pytest|from django\.test import tag)\n/gm,

  written(text, { annotations = [] }) {
    const tagOf = (each: Decorator): string | undefined => {
      const name = lastPart(each.qualified ?? '');
      const isPlain = each.args.length === 0 && !SETTING.test(name);
      return each.name === MARKS.tag && !isDjango(each) && isPlain ? name : undefined;
    };
    const lists = annotations.filter((each) => each.name === MARKS.tag && isDjango(each));
    return joinWritten(
      annotatedTags(text, annotations, tagOf),
      ...lists.map((each) => listedTags(text, each.args, () => cutAnnotations(text, [each], [each]))),
    );
  },

  add(context, candidate, tags) {
    const { file, text, project, unit } = context;
    if (tags.length === 0) return [];
    const isFunction = candidate.fqcn === unit.types[0]?.fqcn;
    const usesPytest =
      /^(?:import|from) pytest\b/m.test(text) ||
      project.above(file, /^conftest\.py$/).length > 0 ||
      [CONFIGURATION, DEPENDENCIES].some((name) =>
        project.above(file, name).some((each) => project.read(each).includes('pytest')),
      );
    if (usesPytest || isFunction || !/\bunittest\b|\bdjango\b|TestCase\b/.test(text))
      return addMarks(context, candidate, tags);
    if (!/\bdjango\b/.test(text) && project.above(file, /^manage\.py$/).length === 0)
      return 'unittest has no tags, and the project does not use pytest';
    const known = lookUp(candidate.scope, 'tag');
    if (known && !known.imported?.from.startsWith('django.test')) return 'the name "tag" is taken in its file';
    const decorator = annotate(text, candidate, [`@tag(${tags.map(quoted).join(', ')})`]);
    return known ? decorator : [importing(text, 'from django.test import tag'), ...decorator];
  },
};
