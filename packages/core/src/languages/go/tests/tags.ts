/** Of Go's tests only Ginkgo's specs have tags: their labels. */
import type { Candidate } from '../../../model/test-unit.ts';
import { type Call, chainOf } from '../../../syntax/expression.ts';
import type { TagIdiom } from '../../language.ts';
import { cutItems, insertion, joinWritten, listedTags, quoted } from '../../shared/tests/edits.ts';

const argumentsOf = ({ call }: Candidate): Call['args'] => (call?.kind === 'call' ? call.args : []);
const labelsOf = (candidate: Candidate): Call[] =>
  argumentsOf(candidate).filter(
    (each): each is Call => each.kind === 'call' && chainOf(each).links.at(-1)?.name === 'Label',
  );

export const ginkgoTags: TagIdiom = {
  written: (text, candidate) =>
    joinWritten(
      ...labelsOf(candidate).map((label) =>
        listedTags(text, label.args, () => cutItems(argumentsOf(candidate), [label])),
      ),
    ),

  add({ text }, candidate, tags) {
    const [title] = argumentsOf(candidate);
    if (tags.length === 0) return [];
    if (!title) return "Go's test functions have no tags";
    if (!text.includes('onsi/ginkgo/v2"')) return 'its file does not import ginkgo/v2, which has the labels';
    if (/\.\.\.[\s,]*\)$/.test(text.slice(candidate.start, candidate.end)))
      return 'its arguments are spread from a list';
    if (/\bLabel :?=|\b(?:var|func|type|const) Label\b/.test(text)) return 'the name "Label" is taken in its file';
    if (tags.some((tag) => /[&|!,()/]/.test(tag))) return 'Ginkgo allows none of &|!,()/ in a label';
    const added = tags.map(quoted).join(', ');
    const last = labelsOf(candidate).at(-1)?.args.at(-1);
    const prefix = /^\w+\./.exec(text.slice(candidate.start, title.start))?.[0] ?? '';
    return [last ? insertion(last.end, `, ${added}`) : insertion(title.end, `, ${prefix}Label(${added})`)];
  },
};
