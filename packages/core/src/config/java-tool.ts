/** What users of the Java tool bring with them. */
import type { Language } from '../model/languages.ts';
import { isRecord } from '../support/validation.ts';

const LEFT_OUT: [name: RegExp, advice: string][] = [
  [/^evidence-?pack/i, 'Use "methodatlas pack REPORTS -out FILE.zip -key KEY.pem", and "methodatlas verify".'],
  [
    /^(?:emit-?receipt|receipt-?file)$/i,
    'A report states its inputs and their hashes under Scope, and "methodatlas pack" signs them.',
  ],
  [
    /^(?:gen-signing-key|key-alias|key-algo|overwrite)$/,
    '"methodatlas pack" takes ordinary keys: openssl genpkey -algorithm ed25519 -out key.pem',
  ],
  [/^(?:detect-?secrets|secrets)/i, 'It looks for no credentials. Use a secret scanner, such as gitleaks.'],
  [
    /^(?:classification|triage|dedicated-?triage|check)-?prompts?$/i,
    'Its prompts are fixed, so that stored answers stay comparable. Use -ai-taxonomy for your own categories.',
  ],
  [/^github_?models$/i, 'That service has closed. Use another -ai-provider, or builtin.'],
];

/** For a flag, key or provider of the Java tool that is left out by choice: what to use in its place. */
export function leftOut(name: string): string | undefined {
  const advice = LEFT_OUT.find(([pattern]) => pattern.test(name))?.[1];
  return advice && `MethodAtlas leaves out the Java tool's ${name}. ${advice}`;
}

const PREFIXES: Record<string, Language> = {
  java: 'java',
  kotlin: 'kotlin',
  dotnet: 'csharp',
  typescript: 'javascript',
  python: 'python',
  go: 'go',
};

/** `java:Test.java` is for one language, and a bare suffix for all. Undefined where a language keeps its defaults. */
export function suffixesFor(written: readonly string[] = [], language: Language): string[] | undefined {
  const own = written.flatMap((entry) => {
    const [, prefix, suffix = ''] = /^(?:(\w+):)?\**(.*)$/s.exec(entry) ?? [];
    return prefix === undefined || PREFIXES[prefix.toLowerCase()] === language ? suffix : [];
  });
  return own.length > 0 ? own : undefined;
}

export const isSuffix = (entry: string): boolean =>
  !/^\w+:/.test(entry) ||
  [...Object.keys(PREFIXES), 'powershell', 'abap', 'cobol'].includes(entry.toLowerCase().split(':')[0] ?? '');

/** The JavaScript functions that declare a test, from `functionNames` among the properties. */
export function functionNamesIn(properties: readonly string[] = []): string[] | undefined {
  const names = properties.flatMap((entry) => /^functionNames=(.*)/.exec(entry)?.[1]?.split(/\s*,\s*/) ?? []);
  return names.length > 0 ? names : undefined;
}

/**
 * The names that the Java tool gives a class: for `p.Outer.Inner` both `p.Outer` and `p.Inner`, and for
 * a file its path from the scanned folder.
 */
export function formerNames(fqcn: string, sourceRoot = '.'): string[] {
  const parts = fqcn.split('.');
  const outermost = parts.findIndex((part) => /^\p{Lu}/u.test(part));
  const classes = outermost < 0 ? [] : parts.slice(outermost);
  const prefix = `${sourceRoot.replaceAll('/', '.')}.`;
  return [
    ...(classes.length > 1 ? classes.map((name) => [...parts.slice(0, outermost), name].join('.')) : []),
    ...(fqcn.startsWith(prefix) ? [fqcn.slice(prefix.length)] : []),
  ];
}

/** The Java tool's configuration has its properties as a map of lists. */
export function withPropertyList({ properties, ...rest }: Record<string, unknown>): Record<string, unknown> {
  if (!isRecord(properties)) return { ...rest, properties };
  return {
    ...rest,
    properties: Object.entries(properties).flatMap(([key, values]) =>
      [values].flat().map((value) => `${key}=${String(value)}`),
    ),
  };
}

/** Its other name for a flag. */
export const FLAG_ALIASES = new Map([['test-annotation', 'test-marker']]);

export const SUFFIX_FORM = 'a suffix, perhaps after java:, kotlin:, dotnet:, typescript:, python: or go:';
