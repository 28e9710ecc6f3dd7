/** Names a type in an edit of Java or Kotlin. */
import { posix } from 'node:path';
import type { Edit } from '../../../model/edit.ts';
import { memoize, ownValue } from '../../../support/collections.ts';
import { lastPart } from '../../../support/text.ts';
import type { TagContext } from '../../language.ts';
import { insertion } from '../../shared/tests/edits.ts';

export interface TypeName {
  name: string;
  edits: Edit[];
}

/** Each answer reads the whole file, and is the same for all of its tests. */
const known = new WeakMap<TagContext['unit'], (type: string) => TypeName>();

/** The simple name, imported if need be; or the full one where the simple one means something else. */
export function nameType(context: TagContext, type: string): TypeName {
  const names = known.get(context.unit) ?? memoize((each: string) => chooseName(context, each));
  known.set(context.unit, names);
  return names(type);
}

function chooseName({ file, text, unit, project }: TagContext, type: string): TypeName {
  const name = lastPart(type);
  const home = type.slice(0, -name.length - 1);
  const { types, open = [] } = unit.imports ?? {};
  const imported = ownValue(types, name);
  if (imported) return { name: imported === type ? name : type, edits: [] };
  if (home === unit.types[0]?.namespace || !type.includes('.')) return { name, edits: [] };

  const folders = [file, file.replace(/src\/\w*[tT]est\w*\//, 'src/main/')].map((path) => posix.dirname(path));
  const isShadowed = folders.some((folder) =>
    ['java', 'kt'].some((kind) => project.exists(`${folder}/${name}.${kind}`)),
  );
  const isAnnotation = open.includes(home) && text.includes(`@${name}(`);
  if (
    !isShadowed &&
    (isAnnotation ||
      (open.includes(home) && open.every((each) => /^(?:javax?|org\.junit)\b/.test(each)) && !unit.classes.has(name)))
  )
    return { name, edits: [] };
  const code = text.replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g, '');
  const edit = new RegExp(String.raw`(?<!\.)\b${name}\b`).test(code)
    ? undefined
    : importOf(text, type, file.endsWith('.kt'));
  return edit ? { name, edits: [edit] } : { name: type, edits: [] };
}

/** Beside the import that is most like it, and in order, as style checks demand. */
function importOf(text: string, type: string, isKotlin: boolean): Edit | undefined {
  const head = text.slice(0, text.search(/^[ \t]*(?:@(?!file)|(?:\w+ )*(?:class|interface|object|fun) )|$(?![^])/m));
  const lines = Array.from(head.matchAll(/^([ \t]*)import (?!static )([\w.*`]+)[^\n/]*(?:\/\/.*)?\n/gm), (match) => {
    const [whole, indent = '', name = ''] = match;
    const shared = type.split('.').findIndex((part, at) => part !== name.split('.')[at]);
    return { start: match.index, end: match.index + whole.length, indent, name, shared };
  });
  const most = Math.max(...lines.map(({ shared }) => shared));
  const alike = lines.filter(({ shared }) => shared === most);
  const before = alike.findLast(({ name }) => name < type);
  const near = before ?? alike[0];
  return near && insertion(before ? near.end : near.start, `${near.indent}import ${type}${isKotlin ? '' : ';'}\n`);
}
