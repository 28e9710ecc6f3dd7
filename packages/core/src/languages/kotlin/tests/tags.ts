/** Annotated functions are tagged as in Java, and Kotest's leaves in their `config`. */
import type { Candidate } from '../../../model/test-unit.ts';
import type { Call } from '../../../syntax/expression.ts';
import { nameType } from '../../java/tests/imports.ts';
import { jvmTags, literalIn } from '../../java/tests/tags.ts';
import type { TagIdiom } from '../../language.ts';
import {
  cutItems,
  deletion,
  extendList,
  insertion,
  itemsOf,
  listedTags,
  NOTHING_WRITTEN,
  propertyOf,
} from '../../shared/tests/edits.ts';

const LEAF = /^(?:"|[xf]?(?:test|it|should|then|scenario|expect)\()/i;

const callOf = ({ call }: Candidate): Call | undefined => (call?.kind === 'call' ? call : undefined);
const settingsOf = ({ callee, args }: Call): Call['args'] | undefined =>
  callee.kind === 'member' && callee.name === 'config' ? args.slice(0, -1) : undefined;

export const kotlinTags: TagIdiom = {
  imports: jvmTags.imports,

  written(text, candidate) {
    if (!candidate.call) return jvmTags.written(text, candidate);
    const call = callOf(candidate);
    const settings = (call && settingsOf(call)) ?? [];
    const tags = propertyOf(settings, 'tags');
    if (!call || !tags) return NOTHING_WRITTEN;
    return listedTags(text, itemsOf(text, tags.value) ?? [], () =>
      settings.length > 1
        ? cutItems(settings, [tags])
        : [deletion(text.lastIndexOf('.', call.callee.end), text.indexOf(')', tags.end) + 1)],
    );
  },

  add(context, candidate, tags, name) {
    if (!candidate.call) return jvmTags.add(context, candidate, tags, name);
    if (tags.length === 0) return [];
    const { text } = context;
    const call = callOf(candidate);
    const head = text.slice(candidate.start, call?.args.at(-1)?.start).trimEnd();
    if (!call || !text.includes('io.kotest.core.spec') || !LEAF.test(head) || !/[")]$/.test(head))
      return 'of specs, only a plain leaf of Kotest takes tags';
    const { name: type, edits } = nameType(context, 'io.kotest.core.NamedTag');
    const added = tags.map((tag) => `${type}(${literalIn(context, tag)})`);
    const setting = `tags = setOf(${added.join(', ')})`;
    const settings = settingsOf(call);
    const present = propertyOf(settings ?? [], 'tags');
    const last = settings?.at(-1);
    if (present)
      return itemsOf(text, present.value)
        ? [...edits, ...extendList(text, present.value, added)]
        : 'its tags are computed';
    const end = candidate.start + head.length;
    if (!settings) return [...edits, insertion(end, `.config(${setting})`)];
    return [...edits, last ? insertion(last.end, `, ${setting}`) : insertion(end - 1, setting)];
  },
};
