/** What the gate asks of today's production code. */

import type { Outline } from '../model/outline.ts';
import type { Code } from '../model/survey.ts';
import { append, once } from '../support/collections.ts';
import { inside } from './program.ts';
import { digestOf, spellingOf } from './spelling.ts';

interface Home {
  file: Outline;
  line: number;
  at: number;
  end: number;
}

export function codeOf(outlines: readonly Outline[], exists: (file: string) => boolean): Code {
  const byPath = new Map(outlines.map((outline) => [outline.file, outline]));
  const homes = once(() => {
    const byName = new Map<string, Home[]>();
    for (const file of outlines) {
      for (const { name, owner, line, at, end } of file.functions)
        if (name) append(byName, [owner, name].filter(Boolean).join('.'), { file, line, at, end });
      for (const { name, line, at, end } of file.types) append(byName, name, { file, line, at, end });
      for (const name of file.callbacks) append(byName, name, { file, line: 1, at: 0, end: Infinity });
    }
    return byName;
  });
  return {
    isUnread(file) {
      const outline = byPath.get(file);
      return outline
        ? !!outline.problem && outline.functions.length + outline.types.length + outline.statements.length === 0
        : exists(file);
    },
    stillThrows: ({ file, within, kind, spelling }) =>
      kind === 'condition' &&
      !!byPath
        .get(file)
        ?.sites.some(
          (site) =>
            site.within === within && site.needs?.toBe === 'exception' && digestOf(spellingOf(site.text)) === spelling,
        ),
    homeOf({ file, within, before }) {
      const named = homes().get(within) ?? [];
      // In another file, only a name that says enough is the same function.
      const found = named.filter((home) => home.file.file === file || (!byPath.has(file) && named.length === 1));
      const home = found.find(
        (each) =>
          before === undefined || inside(each.file.calls, ({ at }) => at, each).some(({ name }) => name === before),
      );
      return home && { file: home.file.file, line: home.line };
    },
  };
}
