/** Tags on the JVM: Jupiter's `@Tag`, TestNG's groups and JUnit 4's categories. */
import type { Edit } from '../../../model/edit.ts';
import type { Candidate } from '../../../model/test-unit.ts';
import { stemOf } from '../../../support/paths.ts';
import type { Decorator, Expression } from '../../../syntax/expression.ts';
import { tagKey } from '../../../vocabulary/tags.ts';
import type { TagContext, TagIdiom, Written } from '../../language.ts';
import {
  addArgument,
  annotate,
  annotatedTags,
  cutAnnotations,
  cutArgument,
  extendList,
  itemsOf,
  joinWritten,
  listedTags,
  propertyOf,
  quoted,
  tagAt,
} from '../../shared/tests/edits.ts';
import { nameType, type TypeName } from './imports.ts';

const JUPITER = 'org.junit.jupiter.api';
const FRAMEWORKS = [JUPITER, 'org.testng.annotations', 'org.junit', 'net.jqwik.api', 'kotlin.test'] as const;

const isKotlin = ({ file }: TagContext): boolean => file.endsWith('.kt');
const moduleOf = (file: string): string => /^(.*?)(?:^|\/)src\//.exec(file)?.[1] ?? '';

export const literalIn = (context: TagContext, text: string): string =>
  isKotlin(context) ? quoted(text).replaceAll('$', '\\$') : quoted(text);

const valuesOf = (text: string, values: readonly Expression[]): Expression[] =>
  values.map((each) => (each.kind === 'property' ? each.value : each)).flatMap((each) => itemsOf(text, each) ?? each);

function written(text: string, { annotations = [] }: Candidate): Written {
  const tagOf = ({ name, qualified, args: [value] }: Decorator): string | undefined =>
    name === 'Tag' && value && !/swagger|openapi|micrometer/.test(qualified ?? '')
      ? tagAt(text, value).name
      : undefined;
  const lists = annotations.flatMap((annotation): Written[] => {
    if (annotation.name === 'Category')
      return [
        listedTags(text, valuesOf(text, annotation.args), () => cutAnnotations(text, [annotation], [annotation])),
      ];
    const groups = annotation.name === 'Test' ? propertyOf(annotation.args, 'groups') : undefined;
    return groups ? [listedTags(text, valuesOf(text, [groups]), () => cutArgument(text, annotation, groups))] : [];
  });
  const displayName = annotations.find(({ name }) => name === 'DisplayName');
  return joinWritten(...lists, annotatedTags(text, annotations, tagOf, displayName));
}

function frameworkOf(context: TagContext, { annotations = [] }: Candidate): string | undefined {
  const { file, text, unit, files, project } = context;
  const marker = annotations.find(({ name }) => /^(?:Test|Theory|Property|Example)$/.test(name));
  const homes = marker?.qualified
    ? [marker.qualified.replace(/(?:\.experimental\.theories)?\.\w+$/, '')]
    : (unit.imports?.open ?? []);
  const framework = marker && FRAMEWORKS.find((each) => homes.includes(each));
  if (framework && framework !== 'kotlin.test') return framework;
  // kotlin.test and composed markers do not say what runs them.
  const isOnJupiter = (): boolean =>
    text.includes('org.junit.jupiter') ||
    project
      .above(file, /^(?:build\.gradle(?:\.kts)?|pom\.xml)$/)
      .slice(0, 1)
      .some(
        (build) =>
          /jupiter|junit5/.test(project.read(build)) ||
          (!!framework && project.read(build).includes('useJUnitPlatform')),
      ) ||
    files.some((other) => moduleOf(other) === moduleOf(file) && project.read(other).includes(JUPITER));
  const isMarked = annotations.some(({ name }) => /Test/.test(name) && name !== 'ArchTest');
  const isMultiplatform = /(?:^|\/)src\/(?!jvm|integration|functional)\w+Test\/kotlin\//.test(file);
  return isMarked && !isMultiplatform && isOnJupiter() ? JUPITER : undefined;
}

function withAnnotations(context: TagContext, candidate: Candidate, added: [TypeName, value: string][]): Edit[] {
  const lines = added.map(([{ name }, value]) => `@${name}(${value})`);
  return [...added.flatMap(([{ edits }]) => edits), ...annotate(context.text, candidate, lines)];
}

function addGroups(context: TagContext, { annotations = [] }: Candidate, tags: readonly string[]): Edit[] {
  const marker = annotations.find(({ name }) => name === 'Test');
  if (!marker || tags.length === 0) return [];
  const brackets: [string, string] = isKotlin(context) ? ['[', ']'] : ['{', '}'];
  const groups = propertyOf(marker.args, 'groups');
  const added = tags.map((tag) => literalIn(context, tag));
  if (groups) return extendList(context.text, groups.value, added, brackets);
  return [addArgument(context.text, marker, `groups = ${brackets.join(added.join(', '))}`)];
}

/** A category is a type, so only one that the module's tests declare can be written. */
function addCategories(context: TagContext, candidate: Candidate, tags: readonly string[]): Edit[] | string {
  const { file, text, files, project } = context;
  const types = tags.flatMap((tag) => {
    const source = files
      .filter((other) => tagKey(stemOf(other)) === tagKey(tag) && moduleOf(other) === moduleOf(file))
      .map((other) => project.read(other))
      .find((code) => /\binterface \w+\s*(?:\{\s*\})?\s*$/.test(code) && !/^\s*interface \w+\s*\{/m.test(code));
    const [home, name] = [/^package ([\w.]+)/m, /\binterface (\w+)\s*(?:\{\s*\})?\s*$/].map(
      (part) => part.exec(source ?? '')?.[1],
    );
    if (name) return nameType(context, home ? `${home}.${name}` : name);
    const wanted = tag.replace(/(?:^|[-_])(.)/g, (_, first: string) => first.toUpperCase());
    context.advise(
      `JUnit 4's categories are types. To have "${tag}" written, add "public interface ${wanted} {}" to the module's tests.`,
    );
    return [];
  });
  if (types.length === 0) return tags.length === 0 ? [] : 'JUnit 4 needs a type for each category';
  const added = types.map(({ name }) => `${name}${isKotlin(context) ? '::' : '.'}class`);
  const imports = types.flatMap(({ edits }) => edits);
  const brackets: [string, string] = isKotlin(context) ? ['', ''] : ['{', '}'];
  const present = candidate.annotations?.find(({ name }) => name === 'Category')?.args.at(-1);
  if (present)
    return [...imports, ...extendList(text, present.kind === 'property' ? present.value : present, added, brackets)];
  const category = nameType(context, 'org.junit.experimental.categories.Category');
  return [...imports, ...withAnnotations(context, candidate, [[category, brackets.join(added.join(', '))]])];
}

export const jvmTags: TagIdiom = {
  imports: /^import (?:org\.junit|net\.jqwik|io\.kotest)\.[\w.]*\b(?:Tags?|Category|NamedTag);?\n/gm,
  written,
  add(context, candidate, tags, name) {
    const framework = frameworkOf(context, candidate);
    if (framework === 'org.testng.annotations') return addGroups(context, candidate, tags);
    if (framework === 'org.junit') return addCategories(context, candidate, tags);
    if (!framework) return tags.length > 0 ? 'it has no annotation of Jupiter, JUnit 4 or TestNG of its own' : [];
    if (tags.some((tag) => /[\s,()&|!]/.test(tag))) return 'JUnit allows no space and none of ,()&|! in a tag';
    const annotation = (type: string, value: string): [TypeName, string] => [
      nameType(context, `${framework}.${type}`),
      literalIn(context, value),
    ];
    return withAnnotations(context, candidate, [
      ...(name && framework === JUPITER ? [annotation('DisplayName', name)] : []),
      ...tags.map((tag) => annotation('Tag', tag)),
    ]);
  },
};
