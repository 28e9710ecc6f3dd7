/** pytest's configuration files, read as pytest reads them. */
import { posix } from 'node:path';
import { parse as parseIni } from 'ini';
import { split } from 'shlex';
import { parse as parseToml } from 'smol-toml';
import type { Diagnostic } from '../../../model/atlas.ts';
import { ownValue } from '../../../support/collections.ts';
import { describeError } from '../../../support/errors.ts';
import { ProjectFiles } from '../../../support/project-files.ts';
import { isRecord } from '../../../support/validation.ts';

/** In the order in which pytest tries them. */
const NAMES = ['pytest.toml', '.pytest.toml', 'pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg'];

export const CONFIGURATION = new RegExp(`^(?:${NAMES.join('|').replaceAll('.', '\\.')})$`);

type Values = Record<string, unknown>;

export class Settings {
  private readonly values: Values;
  /** The arguments that `addopts` gives every run. */
  readonly options: string[];

  /** `problem` says why the file could not be read, which stops pytest too. */
  constructor(
    readonly folder: string,
    values: Values = {},
    readonly problem?: Diagnostic,
  ) {
    this.values = { ...values };
    this.options = this.words('addopts') ?? [];
    for (const setting of this.option('-o', '--override-ini')) {
      const [key = '', ...value] = setting.split('=');
      this.values[key] = value.join('=');
    }
  }

  words(key: string): string[] | undefined {
    const value = ownValue(this.values, key);
    return Array.isArray(value) ? value.map(String) : typeof value === 'string' ? split(value) : undefined;
  }

  lines(key: string): string[] {
    const value = ownValue(this.values, key);
    return (Array.isArray(value) ? value.map(String) : typeof value === 'string' ? value.split('\n') : []).map((line) =>
      line.trim(),
    );
  }

  isOn(key: string): boolean | undefined {
    const value = ownValue(this.values, key);
    return typeof value === 'string'
      ? /^(?:y|yes|t|true|on|1)$/i.test(value.trim())
      : typeof value === 'boolean'
        ? value
        : undefined;
  }

  /** The values of an option in `addopts`: `-o x`, `-ox`, `--ignore x` or `--ignore=x`. */
  option(...flags: string[]): string[] {
    return this.options.flatMap((argument, at) =>
      flags.flatMap((flag) => {
        if (argument === flag) return this.options[at + 1] ?? [];
        const glued = flag.startsWith('--') ? `${flag}=` : flag;
        return argument.startsWith(glued) ? argument.slice(glued.length).replace(/^=/, '') : [];
      }),
    );
  }
}

const tableIn = (value: unknown, key: string): Values | undefined => {
  const table = isRecord(value) ? value[key] : undefined;
  return isRecord(table) ? table : undefined;
};

/** In pytest's dialect an indented line goes on with a value, and a value is taken as it stands. So each is quoted whole. */
function parseDialect(text: string): Values {
  const withoutComments = text.replace(/^[ \t]*[#;].*/gm, '');
  return parseIni(
    withoutComments.replace(
      /^([^\s=:[][^=:\n]*)[=:](.*(?:\n+[ \t].*)*)/gm,
      (_, key: string, value: string) => `${key}=${JSON.stringify(value.trim())}`,
    ),
  );
}

/** Undefined if the file is not meant for pytest. A file that bears its name is, even if empty. */
function valuesIn(name: string, text: string): Values | undefined {
  if (name === 'setup.cfg') return tableIn(parseDialect(text), 'tool:pytest');
  if (name === 'tox.ini') return tableIn(parseDialect(text), 'pytest');
  if (name !== 'pyproject.toml')
    return tableIn(name.endsWith('.ini') ? parseDialect(text) : parseToml(text), 'pytest') ?? {};
  const table = tableIn(tableIn(parseToml(text), 'tool'), 'pytest');
  return tableIn(table, 'ini_options') ?? (table && Object.keys(table).length > 0 ? table : undefined);
}

/** The configuration that a folder itself holds. */
export function settingsIn(project: ProjectFiles, folder: string): Settings | undefined {
  for (const name of NAMES.filter((each) => project.namesIn(folder).has(each))) {
    const file = posix.join(folder, name);
    try {
      const values = valuesIn(name, project.read(file));
      if (!values) continue;
      const settings = new Settings(folder, values);
      for (const key of ['testpaths', 'norecursedirs', 'python_files', 'python_classes', 'python_functions'])
        settings.words(key);
      return settings;
    } catch (error) {
      const cause = describeError(error).split('\n')[0] ?? '';
      const message = `pytest's configuration could not be read, so tests may be missing: ${cause}.`;
      return new Settings(folder, {}, { kind: 'source', file, line: (error as { line?: number }).line, message });
    }
  }
  return undefined;
}
