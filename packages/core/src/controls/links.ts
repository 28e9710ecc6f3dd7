/** Which tests are confirmed for which controls: by a selector, by an override, or by a tag in the source. */
import { layerReader, rulingOf } from '../decisions/ruling.ts';
import { verdictOf } from '../evidence/entry.ts';
import { statusOf } from '../evidence/status.ts';
import type { Entry, Evidence } from '../model/atlas.ts';
import type { Classification } from '../model/classification.ts';
import type { Control, ControlPlan, Matrix, TestSelector } from '../model/control.ts';
import type { Selector } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { append, memoize, once, unique } from '../support/collections.ts';
import { nameTest } from '../support/patterns.ts';
import { compareText } from '../support/text.ts';
import { asvsNumber } from '../vocabulary/asvs.ts';
import { securityName, securityTags, tagKey } from '../vocabulary/tags.ts';
import { asvsItem } from './asvs.ts';

export interface LinkContext {
  select: (selector: Selector) => readonly TestCase[];
  /** Whether the tests that it means may be in another module's or language's report. */
  isElsewhere: (selector: Selector) => boolean;
  /** Whether it also names a test file that gave no rows. */
  namesUnreadTests: (selector: TestSelector, matched: readonly TestCase[]) => boolean;
}

/** Some frameworks allow only an underscore where an id has a dash, a dot or a colon. */
const keyOf = (id: string): string =>
  id
    .toLowerCase()
    .replace(/^@/, '')
    .replace(/[-_.:\s]/g, '-');

function describe({ tag, file, fqcn, method }: TestSelector): string {
  return Object.entries({ tag, file, fqcn, method })
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}`))
    .join(', ');
}

/** Reads a control's id as a tag or an override spells it. A spelling that several controls share means none of them. */
function idReader(controls: readonly Control[]): (written: string) => string | undefined {
  const exact = new Set(controls.map(({ id }) => id));
  const ids = new Map<string, string[]>();
  for (const { id, group } of controls) for (const key of [`${group}:${id}`, id]) append(ids, keyOf(key), id);
  return memoize((written: string) => {
    if (exact.has(written)) return written;
    const [only, ...others] = unique(ids.get(keyOf(written)) ?? []);
    return others.length > 0 ? undefined : (only ?? asvsItem(asvsNumber(written) ?? '')?.id);
  });
}

/** Whether a tag in a test's source can confirm it for a control. */
export function confirmingTags({ controls }: ControlPlan): (tag: string) => boolean {
  const idOf = idReader(controls);
  const isSelected = nameTest(
    controls.flatMap(({ selectors = [] }) => selectors.flatMap(({ tag }) => (tag === undefined ? [] : keyOf(tag)))),
  );
  return (tag) => idOf(tag) !== undefined || isSelected(keyOf(tag));
}

const ownTags = ({ test, suggestedTags }: Entry): string[] =>
  suggestedTags ? test.tags.filter((tag) => !suggestedTags.some((each) => tagKey(each) === tagKey(tag))) : test.tags;

export function linkControls(
  { entries, overrides }: Evidence,
  plan: ControlPlan | undefined,
  { select, isElsewhere, namesUnreadTests }: LinkContext,
): { entries: Entry[] } & Omit<Matrix, 'rows'> {
  const loose: Matrix['loose'] = [];
  const incomplete = new Set<string>();
  const { controls = [], file = '' } = plan ?? {};
  const idOf = idReader(controls);
  const tagsOf = once(() => new Map(entries.map((entry) => [entry.test, ownTags(entry)])));
  const selected = new Map<TestCase, string[]>();
  for (const { id, selectors = [] } of controls)
    for (const selector of selectors) {
      const isTag = nameTest([keyOf(selector.tag ?? '')]);
      const tests = select(selector).filter(
        (test) =>
          selector.tag === undefined ||
          tagsOf()
            .get(test)
            ?.some((tag) => isTag(keyOf(tag))),
      );
      for (const test of tests) append(selected, test, id);
      if (tests.length === 0 || namesUnreadTests(selector, tests)) incomplete.add(id);
      if (tests.length === 0 && !isElsewhere(selector))
        loose.push({
          file,
          line: selector.line,
          message: `A selector of ${id} matches no test (${describe(selector)}).`,
        });
    }

  for (const { id, line, lostCode = [] } of controls)
    for (const glob of lostCode) loose.push({ file, line, message: `The code of ${id} matches no file (${glob}).` });
  for (const { file: from, line, decision: { controls: linked = [], notControls = [] } = {} } of overrides)
    for (const id of [...linked, ...notControls].filter((each) => !idOf(each)))
      loose.push({ file: from, line, message: `The override names "${id}", which is no known control.` });
  const layersOf = layerReader(overrides);
  const idsOf = (written: readonly string[] = []): string[] => written.flatMap((each) => idOf(each) ?? []);

  const linked = entries.map((entry): Entry => {
    const { test } = entry;
    for (const tag of test.tags.filter((each) => asvsNumber(each)?.includes('.') && !idOf(each)))
      loose.push({ file: test.file, line: test.line, message: `The tag "${tag}" names nothing in ASVS 5.0.` });
    const layers = layersOf(entry).map((layer) => ({
      ...layer,
      controls: idsOf(layer.controls),
      notControls: idsOf(layer.notControls),
    }));
    const { controls: byPerson, notControls } = rulingOf(layers);
    const byPattern = [...(selected.get(test) ?? []), ...ownTags(entry).flatMap((tag) => idOf(tag) ?? [])];
    // Somebody who has read this very test outranks a pattern, but cannot hide its failure from the control.
    const isRejected = verdictOf(entry)?.origin === 'person' && entry.classification.kind === 'not-security';
    const kept = isRejected ? [] : byPattern.filter((id) => !notControls.includes(id));
    const own = unique([...byPerson, ...(statusOf(entry) === 'failed' ? byPattern : kept)]).sort(compareText);
    if (own.length > 0) return { ...entry, ...asSecurity(entry, own), controls: own };
    return entry.controls ? { ...entry, controls: undefined } : entry;
  });
  return { entries: linked, loose, incomplete: [...incomplete] };
}

function asSecurity(entry: Entry, controls: string[]): { classification: Classification; suggested?: Classification } {
  const { classification, suggested = classification, test } = entry;
  const earlier = verdictOf(entry);
  const kept = earlier?.kind === 'security' ? earlier : undefined;
  if (kept && (kept.origin === 'person' || kept.confidence >= 0.5)) return { classification };
  return {
    suggested,
    classification: {
      kind: 'security',
      origin: 'person',
      by: 'controls',
      confidence: 1,
      tags: kept?.tags ?? securityTags([]),
      displayName: kept?.displayName ?? securityName(controls[0] ?? '', test.method),
      reason: `It is confirmed for ${controls.join(', ')}.`,
      sections: earlier?.sections,
      modelScore: earlier?.modelScore,
    },
  };
}
