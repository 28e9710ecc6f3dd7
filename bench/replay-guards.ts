/** Replays the last commits of a repository that change source, and prints what the gate says of guards: `FOLDER COUNT`. It works in a clone. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openProject } from '../packages/core/src/config/project.ts';
import { listAround } from '../packages/core/src/inventory/files.ts';
import { languageOf } from '../packages/core/src/languages/index.ts';
import type { Survey } from '../packages/core/src/model/survey.ts';
import { surveyProject } from '../packages/core/src/pipeline/survey.ts';
import { standardErrorLog } from '../packages/core/src/support/terminal.ts';
import { isProductionCode } from '../packages/core/src/support/test-code.ts';

const [folder = '.', count = '50'] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'methodatlas-replay-'));
const clone = join(scratch, 'clone');
const git = (...args: string[]): string =>
  execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });

execFileSync('git', ['clone', '-q', '--shared', '--no-checkout', folder, clone]);
// Only source is needed, and a mirror may lack large files.
git(
  'sparse-checkout',
  'set',
  '--no-cone',
  '*.java',
  '*.kt',
  '*.cs',
  '*.ts',
  '*.js',
  '*.py',
  '*.go',
  'go.mod',
  'package.json',
  '*.csproj',
  'pom.xml',
  '*.gradle*',
  '*.toml',
);
const commits = git(
  'log',
  '--first-parent',
  '-m',
  '--name-only',
  '--no-renames',
  '--format=%x00%h',
  `-${Number(count) * 10}`,
)
  .split('\0')
  .map((record) => record.trim().split('\n'))
  .filter(([, ...files]) => files.some((file) => languageOf(file) && isProductionCode(file)))
  .slice(0, Number(count) + 1)
  .reverse();
const log = standardErrorLog();
let survey: Survey | undefined;
for (const [commit = ''] of commits) {
  git('checkout', '-qf', commit);
  const project = await openProject(clone, ['.'], { cacheDir: join(scratch, 'cache'), workers: 1 });
  const now = await surveyProject(
    project,
    { sources: listAround(clone, ['.']), baseline: { tests: [], known: [], survey } },
    log,
  );
  for (const { kind, file, line, before = '', after = '', subjects } of now.guardChanges ?? [])
    console.log([commit, kind, `${file}:${line}`, subjects[0], before, after].join('\t'));
  survey = now.survey;
}
console.log(`${commits.length - 1} commits`);
rmSync(scratch, { recursive: true });
