/** Tags in .NET: xUnit's traits, and the categories of NUnit, TUnit and MSTest. */
import type { Candidate } from '../../../model/test-unit.ts';
import type { Decorator } from '../../../syntax/expression.ts';
import type { TagIdiom } from '../../language.ts';
import {
  addArgument,
  annotate,
  annotatedTags,
  cutArgument,
  joinWritten,
  propertyOf,
  quoted,
  tagAt,
} from '../../shared/tests/edits.ts';

const FRAMEWORKS = [
  { marker: /(?:Fact|Theory)$/, namespace: 'Xunit', attribute: 'Trait', first: '"Tag", ' },
  {
    marker: /TestMethod$/,
    namespace: 'Microsoft.VisualStudio.TestTools.UnitTesting',
    attribute: 'TestCategory',
    first: '',
  },
  { marker: /^Test(?:Case|CaseSource)?$/, namespace: 'NUnit.Framework', attribute: 'Category', first: '' },
];
const FRAMEWORK_MARKER = /^(?:Fact|Theory|(?:Data)?TestMethod|Test(?:Case|CaseSource)?)$/;

const xunitMarkerOf = ({ annotations = [] }: Candidate): Decorator | undefined =>
  annotations.find(({ name }) => /(?:Fact|Theory)$/.test(name));

export const dotnetTags: TagIdiom = {
  written(text, candidate) {
    const tagOf = ({ name, args: [first, second] }: Decorator): string | undefined => {
      const value = first && tagAt(text, first).name;
      if (name === 'Category' || name === 'TestCategory') return value;
      return name === 'Trait' && second && /^(?:Tag|Category)$/i.test(value ?? '')
        ? tagAt(text, second).name
        : undefined;
    };
    const marker = xunitMarkerOf(candidate);
    const name = marker && propertyOf(marker.args, 'DisplayName');
    return joinWritten(annotatedTags(text, candidate.annotations ?? [], tagOf), {
      tags: [],
      hasName: name !== undefined,
      erase: (_, withName) => (withName && name ? cutArgument(text, marker, name) : []),
    });
  },

  add({ file, text, unit, project }, candidate, tags, name) {
    const { annotations = [] } = candidate;
    const open = unit.imports?.open ?? [];
    const build = (): string =>
      project
        .above(file, /\.csproj$/)
        .slice(0, 1)
        .map((each) => project.read(each))
        .join();
    const uses = (library: RegExp): boolean =>
      library.test(open.join(' ')) || (!/Xunit|NUnit|TUnit|TestTools/.test(open.join()) && library.test(build()));
    // NUnit has a `Theory` too, and a derived marker may have any name.
    const framework =
      FRAMEWORKS.find(
        ({ marker }, at) => annotations.some((each) => marker.test(each.name)) && (at > 0 || !uses(/NUnit/)),
      ) ??
      [/xunit/i, /TestTools|MSTest/, /NUnit/]
        .map((library, at) => (uses(library) ? FRAMEWORKS[at] : undefined))
        .find(Boolean);
    if (!framework) return tags.length > 0 ? 'its test framework is not known' : [];

    const isCategory = framework.attribute === 'Category';
    const namespace = isCategory && uses(/TUnit/) ? 'TUnit.Core' : framework.namespace;
    const isInScope =
      open.includes(namespace) || annotations.some((each) => !each.qualified && FRAMEWORK_MARKER.test(each.name));
    // System.ComponentModel has a `Category`, and so may the code under test.
    const isAmbiguous = isCategory && (open.includes('System.ComponentModel') || unit.classes.has('CategoryAttribute'));
    const attribute = `${isInScope && !isAmbiguous ? '' : `global::${namespace}.`}${framework.attribute}`;
    const marker = framework.attribute === 'Trait' ? xunitMarkerOf(candidate) : undefined;
    return [
      ...(name && marker ? [addArgument(text, marker, `DisplayName = ${quoted(name)}`)] : []),
      ...annotate(
        text,
        candidate,
        tags.map((tag) => `[${attribute}(${framework.first}${quoted(tag)})]`),
      ),
    ];
  },
};
