/** Checks what people type against a schema, and says in plain words what is wrong. */
import { closest } from 'fastest-levenshtein';
import type * as z from 'zod/mini';

export type KeyPath = PropertyKey[];

export interface Problem {
  path: KeyPath;
  message: string;
  /** A key, or one of a set of choices, that the schema does not have. */
  unknown?: { kind: 'key' | 'choice'; name: string };
}

type Schema = z.core.$ZodType;

const definitionOf = (schema: Schema): z.core.$ZodTypes['_zod']['def'] => (schema as z.core.$ZodTypes)._zod.def;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * Reads a value as it was meant where the schema leaves no doubt: `yes` for a switch, `"5"` for a
 * number, one item for a list, any letter case for a choice, and an empty value for none.
 */
export function asMeant(value: unknown, schema: Schema): unknown {
  if (value === null || value === undefined) return undefined;
  const definition = definitionOf(schema);
  switch (definition.type) {
    case 'optional':
      return asMeant(value, definition.innerType);
    case 'object':
      if (!isRecord(value)) return value;
      return Object.fromEntries(
        Object.entries(value).flatMap(([key, item]) => {
          const member = Object.hasOwn(definition.shape, key) ? definition.shape[key] : undefined;
          if (!member) return [[key, item]];
          return item === null || item === undefined ? [] : [[key, asMeant(item, member)]];
        }),
      );
    case 'array':
      return (Array.isArray(value) ? value : [value]).map((item) => asMeant(item, definition.element));
    case 'string':
      return typeof value === 'number' ? String(value) : value;
  }
  if (typeof value !== 'string') return value;
  const typed = value.trim().toLowerCase();
  if (definition.type === 'boolean')
    return /^(true|yes|on)$/.test(typed) ? true : /^(false|no|off)$/.test(typed) ? false : value;
  if (definition.type === 'number') return typed === '' || Number.isNaN(Number(typed)) ? value : Number(typed);
  if (definition.type !== 'enum') return value;
  const letters = (name: string): string => name.replace(/[-_]/g, '');
  return Object.keys(definition.entries).find((name) => letters(name) === letters(typed)) ?? value;
}

function keysAt(schema: Schema, path: KeyPath): string[] {
  const definition = definitionOf(schema);
  if (definition.type === 'optional') return keysAt(definition.innerType, path);
  if (definition.type === 'array') return keysAt(definition.element, path.slice(1));
  if (definition.type !== 'object') return [];
  const member = definition.shape[String(path[0])];
  return member ? keysAt(member, path.slice(1)) : Object.keys(definition.shape);
}

const TYPE_NAMES: Record<string, string> = {
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  string: 'text',
  array: 'a list',
  object: 'a set of "key: value" lines',
};

function expectation(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return TYPE_NAMES[issue.expected] ?? issue.expected;
    case 'invalid_value':
      return `one of ${issue.values.map(String).join(', ')}`;
    case 'too_small':
      return issue.origin === 'string' ? 'some text' : `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `at most ${issue.maximum}`;
    default:
      return issue.message;
  }
}

/** `nameOf` says how the user wrote a key. */
export function problemsOf(
  issues: readonly z.core.$ZodIssue[],
  schema: Schema,
  nameOf: (path: KeyPath) => string,
): Problem[] {
  return issues.flatMap((issue): Problem[] => {
    const { path } = issue;
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({
        path: [...path, key],
        unknown: { kind: 'key', name: key },
        message: `unknown key "${key}". The nearest known key is "${closest(key, keysAt(schema, path))}"`,
      }));
    // A key or an address may hold a secret.
    const isShown =
      /^(string|number|boolean)$/.test(typeof issue.input) &&
      !path.includes('headers') &&
      !/^(apiKey|baseUrl|ai|note|undefined)$/.test(String(path.at(-1)));
    return [
      {
        path,
        unknown: issue.code === 'invalid_value' ? { kind: 'choice', name: String(issue.input) } : undefined,
        message: `${nameOf(path)} must be ${expectation(issue)}${isShown ? `, not ${JSON.stringify(issue.input)}` : ''}`,
      },
    ];
  });
}

export function dottedKey(path: KeyPath): string {
  return path.filter((key) => typeof key === 'string').join('.') || 'the content';
}
