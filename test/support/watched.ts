import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { byMethod, CLI, type Files, parseCsv, Project } from './project.ts';

export const IGNORED =
  'node_modules\nreports\n__pycache__\n.pytest_cache\n.tox\ntarget\nbuild\n.gradle\nbin\nobj\nTestResults\n';

/** A committed project whose temporary files can be looked for. */
export async function committed(files: Files, ...packages: string[]) {
  const project = new Project({ '.gitignore': IGNORED, ...files, '../tmp/.keep': '' });
  if (packages.length > 0) project.link(...packages);
  project.env = { ...project.env, TMPDIR: project.path('../tmp'), LC_ALL: 'C.UTF-8' };
  await project.commit();
  return project;
}

export const watch = (project: Project, command: string[], options: string[] = [], env = {}) =>
  project.run(process.execPath, [CLI, 'run', '-out', 'reports/methodatlas', ...options, '--', ...command], env);

export const statusesOf = (project: Project) => byMethod(project.csv(), 'status');

/** What `pack` says of its result. */
export const packed = async (project: Project, folder = 'reports/methodatlas') =>
  (await project.cli('pack', folder, '-out', '../pack.zip')).stderr;

export const prove = (project: Project, ...args: string[]) =>
  project.cli('prove', '-out', 'reports/methodatlas', ...args);

export const guardsOf = (project: Project, folder = 'reports/methodatlas') =>
  parseCsv(project.read(`${folder}/methodatlas-guards.csv`).replace('\ufeff', ''));

/** Each line of the source that ends in a comment such as `// is defended` must have guards in those states. */
export function expectStates(project: Project, output = '') {
  const rows = guardsOf(project);
  const found: Record<string, string> = {};
  const causes = rows.flatMap(({ file, line, cause }) => (cause ? `${file}:${line} ${cause}` : []));
  for (const { file, line, state } of rows)
    found[`${file}:${line}`] = [found[`${file}:${line}`] ?? [], state].flat().sort().join(' ');
  const wanted = globSync('**/*.{js,ts,py,go,java,kt}', { cwd: project.dir, ignore: ['node_modules'] }).flatMap(
    (file) =>
      project
        .read(file)
        .split('\n')
        .flatMap((text, at) => {
          const states = /(?:\/\/|#) is ([a-z -]+)$/.exec(text)?.[1];
          return states ? [[`${file}:${at + 1}`, states.split(' ').sort().join(' ')]] : [];
        }),
  );
  expect(found, `${causes.join('\n')}\n${output.slice(-3000)}`).toEqual(Object.fromEntries(wanted));
}
