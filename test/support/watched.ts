import { byMethod, CLI, type Files, Project } from './project.ts';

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
