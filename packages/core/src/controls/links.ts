/** Which tests are confirmed for which controls: by a selector, by an override, or by a tag in the source. */
import { asvsNumber } from '../model/asvs.ts';
import { type Entry, type Evidence, keyOfUse } from '../model/atlas.ts';
import { type Classification, securityName, securityTags } from '../model/classification.ts';
import type { ControlPlan, Matrix, TestSelector } from '../model/control.ts';
import { verdictOf } from '../model/entry.ts';
import type { Selector } from '../model/reference.ts';
import { statusOf } from '../model/results.ts';
import type { TestCase } from '../model/test-case.ts';
import { append, memoize, unique } from '../support/collections.ts';
import { compareText, nameTest } from '../support/text.ts';
import { asvsItem } from './catalogue.ts';

export interface LinkContext {
  select: (selector: Selector) => readonly TestCase[];
  /** Whether the tests that it means may be in another module's or language's report. */
  isElsewhere: (selector: Selector) => boolean;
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

export function linkControls(
  { entries, overrides }: Evidence,
  plan: ControlPlan | undefined,
  { select, isElsewhere }: LinkContext,
): { entries: Entry[]; loose: Matrix['loose'] } {
  const loose: Matrix['loose'] = [];
  const { controls = [], file = '' } = plan ?? {};
  const ids = new Map(
    controls.flatMap(
      ({ id, group }) =>
        [
          [keyOf(`${group}:${id}`), id],
          [keyOf(id), id],
        ] as const,
    ),
  );
  const idOf = memoize((written: string) => ids.get(keyOf(written)) ?? asvsItem(asvsNumber(written) ?? '')?.id);

  const selected = new Map<TestCase, string[]>();
  for (const { id, selectors = [] } of controls)
    for (const selector of selectors) {
      const isTag = nameTest([keyOf(selector.tag ?? '')]);
      const tests = select(selector).filter(
        ({ tags }) => selector.tag === undefined || tags.some((tag) => isTag(keyOf(tag))),
      );
      for (const test of tests) append(selected, test, id);
      if (tests.length === 0 && !isElsewhere(selector))
        loose.push({
          file,
          line: selector.line,
          message: `A selector of ${id} matches no test (${describe(selector)}).`,
        });
    }

  const decided = new Map(
    overrides.map(({ file: from, line, target, decision }) => {
      const written = decision?.controls ?? [];
      for (const id of written.filter((each) => !idOf(each)))
        loose.push({ file: from, line, message: `The override names "${id}", which is no known control.` });
      return [keyOfUse({ file: from, line, target }), written.flatMap((each) => idOf(each) ?? [])];
    }),
  );

  const linked = entries.map((entry): Entry => {
    const { test, decidedAt = [] } = entry;
    for (const tag of test.tags.filter((each) => asvsNumber(each)?.includes('.') && !idOf(each)))
      loose.push({ file: test.file, line: test.line, message: `The tag "${tag}" names nothing in ASVS 5.0.` });
    const byPerson = decidedAt.flatMap((place) => decided.get(place) ?? []);
    const byPattern = [...(selected.get(test) ?? []), ...test.tags.flatMap((tag) => idOf(tag) ?? [])];
    // Somebody who has read this very test outranks a pattern, but cannot hide its failure from the control.
    const isRejected =
      verdictOf(entry)?.origin === 'person' &&
      entry.classification.kind === 'not-security' &&
      statusOf(entry) !== 'failed';
    const own = unique(isRejected ? byPerson : [...byPerson, ...byPattern]).sort(compareText);
    if (own.length > 0) return { ...entry, ...asSecurity(entry, own), controls: own };
    return entry.controls ? { ...entry, controls: undefined } : entry;
  });
  return { entries: linked, loose };
}

function asSecurity(entry: Entry, controls: string[]): { classification: Classification; suggested?: Classification } {
  const { classification, suggested = classification, test } = entry;
  const earlier = verdictOf(entry);
  const kept = earlier?.kind === 'security' ? earlier : undefined;
  if (kept && (kept.origin === 'person' || kept.confidence >= 0.5)) return { classification };
  return {
    suggested,
    classification: {
      ...{ kind: 'security', origin: 'person', by: 'controls', confidence: 1 },
      tags: kept?.tags ?? securityTags([]),
      displayName: kept?.displayName ?? securityName(controls[0] ?? '', test.method),
      reason: `It is confirmed for ${controls.join(', ')}.`,
      sections: earlier?.sections,
      modelScore: earlier?.modelScore,
    },
  };
}
