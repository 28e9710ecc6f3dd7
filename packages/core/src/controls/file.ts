/** Reads the controls file into a plan: its own controls, then the requirements in scope. */
import { closest } from 'fastest-levenshtein';
import { basename, dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Control, ControlPlan } from '../model/control.ts';
import { append, unique } from '../support/collections.ts';
import { projectPath } from '../support/paths.ts';
import { asMeant, dottedKey, type KeyPath, type Problem, problemsOf } from '../support/validation.ts';
import { readYamlFile, type YamlFile } from '../support/yaml-file.ts';
import { ASVS, asvsId, asvsNumber, isMeantBy, REQUIREMENTS } from '../vocabulary/asvs.ts';
import { asvsItem, asvsRequirements, type Requirement } from './asvs.ts';
import { type Catalogue, readCatalogue } from './catalogue.ts';
import { codeFinder } from './code-paths.ts';

const name = z.string().check(z.trim(), z.minLength(1));
const text = z.optional(name);
const texts = z.optional(z.array(name));
const fileSchema = z.strictObject({
  frameworks: texts,
  controls: z.optional(
    z.array(
      z.strictObject({
        id: name,
        title: text,
        owner: text,
        satisfies: texts,
        tests: z.optional(z.array(z.strictObject({ tag: text, file: text, fqcn: text, method: text }))),
        code: texts,
        notApplicable: z.optional(
          name.check(z.refine((reason) => !/^(?:true|false|yes|no)$/i.test(reason), { error: 'the reason' })),
        ),
      }),
    ),
  ),
});

const OWN_GROUP = 'Your controls';
const asPath = (written: string): string => written.replaceAll('\\', '/').replace(/^\.\//, '');

interface Frameworks {
  /** Every requirement of the catalogues, by each way to write its id. */
  known: Map<string, Requirement>;
  inScope: Map<string, Control>;
  /** The prefixes under which all ids are known. */
  closed: Set<string>;
  paths: string[];
  /** The ids that several catalogues have, with the ways to write each. */
  shared: Map<string, string[]>;
}

/** An id that several catalogues have gets each one's name before it, so that evidence for one says nothing of the other. */
function keptApart<T extends Catalogue & { path?: string }>(
  catalogues: T[],
  file: YamlFile,
): { listed: T[]; shared: Frameworks['shared'] } {
  const holders = new Map<string, T[]>();
  for (const catalogue of catalogues.filter(({ name }) => name !== ASVS))
    for (const { id } of catalogue.requirements) append(holders, id.toLowerCase(), catalogue);
  const shared: Frameworks['shared'] = new Map();
  for (const [id, all] of holders) {
    const distinct = [...new Map(all.map((each) => [each.path, each])).values()];
    if (distinct.length < 2) continue;
    if (unique(distinct.map(({ name }) => name.toLowerCase())).length < distinct.length)
      throw file.refusal([
        { path: ['frameworks'], message: `two catalogues of one name both have the id "${id}". Rename one of them` },
      ]);
    shared.set(
      id,
      distinct.map(({ name }) => `${name}:${id}`),
    );
  }
  const listed = catalogues.map((catalogue) => ({
    ...catalogue,
    requirements: catalogue.requirements.map((each) =>
      shared.has(each.id.toLowerCase()) ? { ...each, id: `${catalogue.name}:${each.id}` } : each,
    ),
  }));
  return { listed, shared };
}

function readFrameworks(written: readonly string[], folder: string, file: YamlFile): Frameworks {
  const read = written.map((entry, at) => {
    const [, source = '', level] = /^(.*?)(?::\s*L(\d+))?$/i.exec(entry) ?? [];
    const isAsvs = source.toLowerCase() === ASVS && Number(level ?? 3) >= 1 && Number(level ?? 3) <= 3;
    if (!isAsvs && !/\.(?:ya?ml|json|[ct]sv)$/i.test(source))
      throw file.refusal([
        {
          path: ['frameworks', at],
          message: `unknown framework "${entry}". Give ${ASVS}:L1, :L2 or :L3, or the path of a catalogue`,
        },
      ]);
    const path = isAsvs ? undefined : resolve(folder, asPath(source));
    const catalogue: Catalogue = path ? readCatalogue(path) : { name: ASVS, requirements: asvsRequirements() };
    return { ...catalogue, path, level: level ? Number(level) : undefined, line: file.lineOf(['frameworks', at]) };
  });
  const { listed, shared } = keptApart(read, file);
  const frameworks: Frameworks = { known: new Map(), inScope: new Map(), closed: new Set(), paths: [], shared };
  // The official text wins, whichever entry comes first.
  for (const { name: prefix, requirements, path } of listed.toSorted((a, b) => Number(!!a.path) - Number(!!b.path))) {
    if (path) frameworks.paths.push(path);
    for (const requirement of requirements) {
      const { id } = requirement;
      frameworks.known.set(id.toLowerCase(), requirement).set(`${prefix}:${id}`.toLowerCase(), requirement);
      frameworks.closed.add((id.includes(':') ? (id.split(':')[0] ?? '') : prefix).toLowerCase());
    }
  }
  for (const { name: prefix, requirements, path, level, line } of listed) {
    const givesOnlyText = path && !level && listed.some((other) => other.name === prefix && !other.path);
    for (const { id, level: own = 0 } of givesOnlyText ? [] : requirements) {
      const requirement = frameworks.known.get(id.toLowerCase());
      if (requirement && own <= (level ?? Infinity)) frameworks.inScope.set(id, { ...requirement, line });
    }
  }
  return frameworks;
}

/** `catalogues` are the paths of the files that it names. */
export function readControlsFile(path: string, root: string): { plan: ControlPlan; catalogues: string[] } {
  const file = readYamlFile(path, 'controls file');
  const parsed = fileSchema.safeParse(asMeant(file.value ?? {}, fileSchema), { reportInput: true });
  if (!parsed.success)
    throw file.refusal(
      problemsOf(parsed.error.issues, fileSchema, (keys) => dottedKey(keys.length > 2 ? keys.slice(2) : keys)),
    );
  const { frameworks = [], controls: written = [] } = parsed.data;
  const { known, inScope, closed, paths, shared } = readFrameworks(frameworks, dirname(path), file);
  const problems: Problem[] = [];

  const requirementAt = (id: string, at: KeyPath): Requirement | undefined => {
    const number = asvsNumber(id);
    const found = known.get((number ? asvsId(number) : id).toLowerCase()) ?? (number ? asvsItem(number) : undefined);
    const isClosed =
      !!number || /^asvs-?5/i.test(id) || (id.includes(':') && closed.has(id.toLowerCase().split(':')[0] ?? ''));
    const spellings = shared.get(id.toLowerCase());
    if (spellings)
      problems.push({ path: at, message: `several catalogues have the id "${id}". Write ${spellings.join(' or ')}` });
    else if (!found && isClosed) {
      const ids = [...known.values(), ...asvsRequirements()].map((each) => each.id);
      problems.push({ path: at, message: `unknown id "${id}". The nearest known one is "${closest(id, ids)}"` });
    }
    return found;
  };

  const isThere = codeFinder(root);
  const own = new Map<string, Control>();
  const incidental = new Map<string, Control>();
  written.forEach(({ tests = [], satisfies = [], code, ...entry }, index) => {
    const at = ['controls', index];
    // People copy a requirement's bare number from the standard.
    const bare =
      entry.notApplicable && !known.has(entry.id.toLowerCase())
        ? /^v?(\d+(?:\.\d+)*)$/i.exec(entry.id)?.[1]
        : undefined;
    const meant = bare && [...inScope.keys()].some(asvsNumber) ? asvsId(bare) : entry.id;
    const members =
      entry.notApplicable && !REQUIREMENTS.has(asvsNumber(meant) ?? '')
        ? [...inScope.values()].filter(({ id }) => asvsNumber(id) && isMeantBy(meant, id))
        : [];
    for (const member of members)
      inScope.set(member.id, { ...member, notApplicable: entry.notApplicable, line: file.lineOf(at) });
    if (members.length > 0) return;
    const requirement = requirementAt(meant, [...at, 'id']);
    const id = requirement?.id ?? entry.id;
    if (own.has(id)) problems.push({ path: at, message: `the id "${id}" is there twice` });
    if (entry.notApplicable && tests.length > 0)
      problems.push({ path: at, message: 'a control that is not applicable cannot have tests' });
    const lostCode = code?.map(asPath).filter((glob) => !isThere(glob));
    own.set(id, {
      title: id,
      group: OWN_GROUP,
      ...requirement,
      ...entry,
      id,
      line: file.lineOf(at),
      code: code?.map(asPath),
      lostCode: lostCode?.length ? lostCode : undefined,
      satisfies: satisfies.map((other, position) => {
        const place = [...at, 'satisfies', position];
        const found = requirementAt(other, place) ?? {
          id: other,
          title: '',
          group: other.includes(':') ? (other.split(':')[0] ?? '') : 'Other',
        };
        // With a level in scope, the matrix keeps to it.
        const isAboveScope = !!asvsNumber(found.id) && [...inScope.keys()].some(asvsNumber);
        if (!isAboveScope && !incidental.has(found.id))
          incidental.set(found.id, { ...found, line: file.lineOf(place), isIncidental: true });
        return found.id;
      }),
      selectors: tests.map((selector, position) => {
        const place = [...at, 'tests', position];
        if (Object.keys(selector).length === 0)
          problems.push({ path: place, message: 'a selector needs tag, file, fqcn or method' });
        return { ...selector, file: selector.file && asPath(selector.file), line: file.lineOf(place) };
      }),
    });
  });
  if (problems.length > 0) throw file.refusal(problems);

  const controls = [
    ...[...own.values()].filter(({ id }) => !inScope.has(id)),
    ...[...inScope.values()].map((each) => own.get(each.id) ?? each),
    ...[...incidental.values()].filter(({ id }) => !own.has(id) && !inScope.has(id)),
  ];
  return {
    plan: { file: projectPath(root, path), frameworks: frameworks.map((each) => basename(each)), controls },
    catalogues: paths,
  };
}
