import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describeError, UsageError } from './errors.ts';

/** UTF-8, or what a byte order mark says, with `\n` line ends. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8').replace(/\r\n?/g, '\n');
}

/** Reads a file that the user named; `what` says in the error which one it was. */
export function readUserFile(path: string, what: string): string {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    throw new UsageError(`Cannot read the ${what} ${path}: ${describeError(error)}. Check the path.`);
  }
}

export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data);
}

/** Code-unit order, which unlike `localeCompare` is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Keeps users' text on one line, and stops it from driving the terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, ' ');
}

/** What follows the last dot: a simple name. */
export function lastPart(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf('.') + 1);
}

/** Of a name that holds U+FFFD, which decoding puts in place of such bytes. */
export const NOT_UTF8 = 'is damaged by bytes that are not UTF-8';

/** `toLocaleString` first loads its locale, which takes as long as writing a small report. */
export const withCommas = (count: number): string => String(count).replace(/(?<!\.\d*)\B(?=(?:\d{3})+\b)/g, ',');

/** A file as git stores it, which is the same in a checkout with Windows line ends. */
export const withUnixLineEnds = (bytes: Buffer): Buffer =>
  bytes.includes('\r\n') ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes;

export const hashText = (bytes: Buffer): string => sha256(withUnixLineEnds(bytes));

/** The first few, and how many more there are. */
export function someOf(names: readonly string[], most = 5): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export const byPlace = (a: { file: string; line: number }, b: { file: string; line: number }): number =>
  compareText(a.file, b.file) || a.line - b.line;
