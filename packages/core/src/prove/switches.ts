/** Makes guards switchable, in copies of their files' texts. */
import { readFileSync } from 'node:fs';
import { languageOf, LANGUAGES, platformOf } from '../languages/index.ts';
import type { Cause } from '../model/experiment.ts';
import type { ListedGuard } from '../model/survey.ts';
import type { Wrapping } from '../model/switch.ts';
import { shipped } from '../runners/hook.ts';
import { groupBy, memoize, once } from '../support/collections.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { isProductionCode } from '../support/test-code.ts';
import { expressionsOf } from '../syntax/module.ts';

export interface Switches {
  /** The switched text of each file that a runner loads in place of its source. */
  loaded: Map<string, string>;
  /** The same for the files that are compiled, with what they need beside them. */
  compiled: Map<string, string>;
  /** Why a guard has no switch, by its number. */
  missing: Map<number, Cause>;
  /** Their switches undo only a part. `claims = verify(token)` then gives nothing, and an answer that is sent stays so. */
  partial: number[];
}

/** A guard's number is its place in the list. */
export type Numbered = ListedGuard & { number: number };

/** Wrappings nest. Of two around the same span, the earlier is outside. */
function wrapped(source: string, wrappings: readonly Wrapping[]): string {
  const sorted = wrappings.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const open: Wrapping[] = [];
  let text = '';
  let at = 0;
  const advance = (to: number): void => {
    for (let last = open.at(-1); last && last.end <= to; last = open.at(-1)) {
      text += (last.replaces ? '' : source.slice(at, last.end)) + last.after;
      at = last.end;
      open.pop();
    }
    text += source.slice(at, to);
    at = to;
  };
  for (const wrapping of sorted) {
    advance(wrapping.start);
    text += wrapping.before;
    open.push(wrapping);
  }
  advance(source.length);
  return text;
}

/** `unbuildable` are the guards whose switches a compiler has refused. */
export async function makeSwitches(
  guards: readonly Numbered[],
  project: ProjectFiles,
  sources: readonly string[],
  unbuildable: ReadonlySet<number>,
): Promise<Switches> {
  const switches: Switches = { loaded: new Map(), compiled: new Map(), missing: new Map(), partial: [] };
  const readShipped = memoize((path: string) => readFileSync(shipped(path), 'utf8'));
  for (const [language, ofLanguage] of groupBy(guards, ({ file }) => languageOf(file))) {
    const support = language && LANGUAGES[language];
    const switcher = await support?.loadSwitcher?.();
    if (!support || !switcher) {
      for (const { number } of ofLanguage) switches.missing.set(number, 'language');
      continue;
    }
    const parse = await support.loadParser();
    const texts = once(() =>
      sources
        .filter((file) => platformOf(file) === support.platform && isProductionCode(file))
        .map((file) => project.read(file)),
    );
    const findAnywhere = memoize((written: string) => {
      const pattern = new RegExp(written);
      return pattern.exec(texts().find((text) => pattern.test(text)) ?? '') ?? undefined;
    });
    const parses = (file: string, text: string): boolean => {
      try {
        return parse({ file, text }).errorAt === undefined;
      } catch {
        return false;
      }
    };

    for (const [file, own] of groupBy(ofLanguage, (guard) => guard.file)) {
      const source = project.read(file);
      const module = parse({ file, text: source });
      const byStart = groupBy(
        expressionsOf(module).sort((a, b) => b.end - a.end),
        ({ start }) => start,
      );
      const made = own.map(({ spot, kind, number }) => {
        // What is no UTF-8 would be damaged by writing it again.
        if (!spot || unbuildable.has(number) || source.includes('\ufffd')) return { number };
        const request = { ...spot, kind, number, source, module, nodes: byStart.get(spot.at) ?? [], findAnywhere };
        if (switcher.isPartial(request)) switches.partial.push(number);
        const wrappings = switcher.switchOf(request);
        return { number, wrappings };
      });
      const textWith = (some: typeof made): string =>
        wrapped(
          source,
          some.flatMap(({ wrappings = [] }) => wrappings),
        );
      const all = made.filter(({ wrappings }) => wrappings);
      const sound =
        module.errorAt !== undefined || parses(file, textWith(all))
          ? all
          : all.filter((each) => parses(file, textWith([each])));
      for (const each of made) if (!sound.includes(each)) switches.missing.set(each.number, 'form');
      if (sound.length === 0) continue;
      (switcher.companions ? switches.compiled : switches.loaded).set(file, textWith(sound));
      for (const [path, text] of switcher.companions?.(file, module, readShipped) ?? [])
        switches.compiled.set(path, text);
    }
  }
  return switches;
}
