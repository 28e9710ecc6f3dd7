/** A command as a report may show it. Any value may be a secret, so only what is known to be none is kept. */
import { existsSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { isWithin, projectPath } from '../support/paths.ts';

const PLAIN_WORD =
  /^(?:run|exec|tool|tests?(?::[a-z\d:-]{1,20})?|e2e|unit|integration|check|verify|clean|build|package|install|ci|all|auto|coverage|pytest|python3?|tox|jest|vitest|go|gotestsum|mvn|gradle|dotnet|npm|npx|make|env|--|\d{1,3})$/;
const PLAIN_FLAG =
  /^(?:--[a-z][a-zA-Z-]*|-[a-zA-Z]|-v+|-(?:race|count|run|skip|short|json|tags|timeout|cover|pl|am)|-D(?:test|it\.test|groups|excludedGroups|skip[A-Z]\w*))$/;
const TAKES_SECRET = /^-(?:p|.*(?:secret|token|pass|key|auth|credential|pin).*)$/i;

export function shownCommand([program = '', ...args]: readonly string[], root: string, cwd: string): string {
  const isOfProject = (word: string): boolean => {
    const path = resolve(cwd, word.replace(/\/\.\.\.$/, ''));
    return word !== '' && !isAbsolute(word) && isWithin('.', projectPath(root, path)) && existsSync(path);
  };
  const shown = args.map((argument, at) => {
    const [name = '', value] = argument.split('=');
    if (PLAIN_FLAG.test(name)) return value === undefined ? name : `${name}=…`;
    return !TAKES_SECRET.test(args[at - 1] ?? '') && (PLAIN_WORD.test(argument) || isOfProject(argument))
      ? argument
      : '…';
  });
  return [basename(program), ...shown].join(' ');
}
