import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { UsageError } from '../support/errors.ts';
import { asMeant, dottedKey, isRecord, type KeyPath, type Problem, problemsOf } from '../support/validation.ts';
import { leftOut, withPropertyList } from './java-tool.ts';
import { type AiOptions, type Options, optionsSchema } from './schema.ts';

const CONFIG_NAMES = ['methodatlas.yaml', 'methodatlas.yml'];

function withAdvice(problem: Problem): Problem {
  const advice = problem.unknown && leftOut(problem.unknown.name);
  return advice ? { ...problem, message: advice.replace(/\.$/, '') } : problem;
}

/** Validates options, and makes their paths absolute against `folder`. */
export function checkOptions(
  written: unknown,
  folder: string,
  refuse: (problems: Problem[]) => Error = (problems) =>
    new UsageError(problems.map(({ message }) => `Bad option: ${message}.`).join('\n')),
  nameOf: (path: KeyPath) => string = dottedKey,
): Options {
  const meant = asMeant(isRecord(written) ? withPropertyList(written) : (written ?? {}), optionsSchema);
  if (isRecord(meant) && Array.isArray(meant.failOn))
    meant.failOn = meant.failOn.flatMap((names: unknown) =>
      typeof names === 'string'
        ? names
            .toLowerCase()
            .split(/[,;\s]+/)
            .filter(Boolean)
        : [names],
    );
  const parsed = optionsSchema.safeParse(meant, { reportInput: true });
  if (!parsed.success) throw refuse(problemsOf(parsed.error.issues, optionsSchema, nameOf).map(withAdvice));

  const options = parsed.data;
  const absolute = (path: string): string => resolve(folder, path.replaceAll('\\', '/'));
  for (const key of [
    'cacheDir',
    'overrideFile',
    'controls',
    'coverageMapping',
    'coverageFile',
    'baseline',
    'out',
    'config',
  ] as const)
    if (options[key]) options[key] = absolute(options[key]);
  for (const key of ['taxonomyFile', 'cache', 'cacheOut'] as const)
    if (options.ai?.[key]) options.ai[key] = absolute(options.ai[key]);
  if (options.mutations) options.mutations = options.mutations.map(absolute);
  return options;
}

export function usualConfiguration(root: string): string | undefined {
  return CONFIG_NAMES.map((name) => join(root, name)).find((file) => existsSync(file));
}

/** For options that were refused: whether they may have asked for a gate. A typo must not switch one off. */
export async function mayHaveGate(root: string, given: Options): Promise<boolean> {
  const asksForGate = (options: unknown): boolean =>
    isRecord(options) &&
    Object.entries(options).some(
      ([key, value]) => distance(key.toLowerCase(), 'failon') <= 2 && [value].flat().some(Boolean),
    );
  const path = given.config ?? usualConfiguration(root);
  if (asksForGate(given) || !path) return asksForGate(given);
  try {
    return asksForGate((await import('../support/yaml-file.ts')).readYamlFile(path, 'configuration file').value);
  } catch {
    // What cannot be read may hold one.
    return true;
  }
}

export async function readConfiguration(path: string | undefined): Promise<Options> {
  if (!path) return {};
  const file = (await import('../support/yaml-file.ts')).readYamlFile(path, 'configuration file');
  return checkOptions(file.value, dirname(path), (problems) => file.refusal(problems));
}

/** Flags and inline options win over the file. */
export function mergeOptions(file: Options, given: Options): Options {
  let inherited: AiOptions = file.ai ?? {};
  const { provider, apiKey, apiKeyEnv } = given.ai ?? {};
  if (apiKey ?? apiKeyEnv) inherited = { ...inherited, apiKey: undefined, apiKeyEnv: undefined };
  // The file's key, address and model belong to the file's provider.
  if (provider && inherited.provider && provider !== inherited.provider)
    inherited = {
      ...inherited,
      apiKey: undefined,
      apiKeyEnv: undefined,
      headers: undefined,
      baseUrl: undefined,
      model: undefined,
    };
  return { ...file, ...given, ai: { ...inherited, ...given.ai } };
}
