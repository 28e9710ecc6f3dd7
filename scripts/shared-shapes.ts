import type { Plugin } from 'rolldown';
import { parseSync, Visitor } from 'rolldown/utils';

/**
 * Node.js 20 gives each `{ ...a, b }` a hidden class of its own, so that making one and every later look at it
 * take several times as long. That does not happen where the literal starts with an empty spread.
 */
export const sharedShapes: Plugin = {
  name: 'shared-shapes',
  generateBundle(_, files) {
    for (const file of Object.values(files)) {
      if (file.type !== 'chunk' || !file.moduleIds.some((id) => !id.includes('node_modules'))) continue;
      const starts = [0];
      new Visitor({
        ObjectExpression({ properties: [first, second] }) {
          if (first?.type === 'SpreadElement' && second) starts.push(first.start);
        },
      }).visit(parseSync(file.fileName, file.code).program);
      const { code } = file;
      file.code = starts.map((start, at) => code.slice(start, starts[at + 1])).join('...{}, ');
    }
  },
};
