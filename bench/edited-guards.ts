/**
 * Checks a proof against the plain way: takes guards out of the source one at a time, and runs the whole suite.
 * Usage: tsx bench/edited-guards.ts FOLDER COUNT COMMAND...
 * The folder is a clean checkout in which `methodatlas prove -out reports/methodatlas` has run. Its files are edited and put back.
 */
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { guardRows } from '../packages/core/src/evidence/survey.ts';
import { readOutline } from '../packages/core/src/guards/file/read.ts';
import { surveyOf } from '../packages/core/src/guards/survey.ts';
import { listAround } from '../packages/core/src/inventory/files.ts';
import { languageOf, LANGUAGES } from '../packages/core/src/languages/index.ts';
import {
  decoratorAt,
  guardingCall,
  standsAlone,
  testOf,
  valueOf,
} from '../packages/core/src/languages/shared/switches.ts';
import type { Atlas } from '../packages/core/src/model/atlas.ts';
import type { Edit } from '../packages/core/src/model/edit.ts';
import type { SwitchRequest } from '../packages/core/src/model/switch.ts';
import { applyEdits } from '../packages/core/src/support/edits.ts';
import { ProjectFiles } from '../packages/core/src/support/project-files.ts';
import { isProductionCode } from '../packages/core/src/support/test-code.ts';
import { compareText, sha256 } from '../packages/core/src/support/text.ts';
import { expressionsOf } from '../packages/core/src/syntax/module.ts';

/** Undefined for a guard that cannot just be deleted, such as a call whose value is used. */
function removal(request: SwitchRequest, isPython: boolean): Edit | undefined {
  const { kind, source, at } = request;
  const test = kind === 'condition' ? testOf(request) : undefined;
  if (test) {
    const constant = isPython ? ['or True', 'and False'] : ['|| true', '&& false'];
    return { ...test, text: `(${source.slice(test.start, test.end)}) ${constant[Number(test.refusesIf)] ?? ''}` };
  }
  if (kind === 'call') {
    const call = guardingCall(request);
    return call && standsAlone(request, call)
      ? { ...call, text: isPython ? 'pass' : source.includes('\nfunc ') ? '' : '0' }
      : undefined;
  }
  const [, matcher = '', decision] = /^(\.\w+\([^)]*\)\s*\.)(\w+\([^)]*\))/.exec(source.slice(at)) ?? [];
  if (kind === 'rule' && decision)
    return { start: at + matcher.length, end: at + matcher.length + decision.length, text: 'permitAll()' };
  const decorator = decoratorAt(request);
  if (decorator) return { ...decorator, text: '' };
  const value = kind === 'middleware' && !request.isWrapper ? valueOf(request) : undefined;
  return (
    value && { start: value.start, end: value.end + (/^\s*,/.exec(source.slice(value.end))?.[0].length ?? 0), text: '' }
  );
}

const [folder = '.', count = '30', program = '', ...args] = process.argv.slice(2);
const root = resolve(folder);
const project = new ProjectFiles(root);
const outlines = [];
for (const file of listAround(root, ['.']).filter(isProductionCode)) {
  const language = languageOf(file);
  if (language) outlines.push(await readOutline(file, language, readFileSync(join(root, file))));
}
const spots = new Map((await surveyOf(outlines, project, {})).guards.map(({ id, spot }) => [id, spot]));
const rows = guardRows(JSON.parse(project.read('reports/methodatlas/methodatlas.json')) as Atlas)
  .filter(({ state }) => state !== 'unknown')
  .sort((a, b) => compareText(sha256(a.id), sha256(b.id)));

let left = Number(count);
for (const { id, file, line, kind, state, text = '' } of rows) {
  const spot = spots.get(id);
  const language = languageOf(file);
  if (left === 0 || !spot || !language) continue;
  const source = project.read(file);
  const module = (await LANGUAGES[language].loadParser())({ file, text: source });
  const nodes = expressionsOf(module)
    .filter(({ start }) => start === spot.at)
    .sort((a, b) => b.end - a.end);
  const edit = removal(
    { ...spot, kind, number: 0, source, module, nodes, findAnywhere: () => undefined },
    language === 'python',
  );
  if (!edit) continue;
  left--;
  const bytes = readFileSync(join(root, file));
  try {
    writeFileSync(join(root, file), applyEdits(source, [edit]));
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: root,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1' },
    });
    const agrees = (status !== 0) === (state === 'defended');
    console.log(`${agrees ? 'agrees' : 'DIFFERS'}\t${state}\t${file}:${line}\t${text.slice(0, 60)}`);
    if (!agrees)
      console.log(
        (stdout + stderr)
          .split('\n')
          .filter((each) => /fail|error/i.test(each))
          .slice(0, 6)
          .map((each) => `    ${each.slice(0, 200)}`)
          .join('\n'),
      );
  } finally {
    writeFileSync(join(root, file), bytes);
  }
}
