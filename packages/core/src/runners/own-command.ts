/** The command with which a project runs its tests. */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Language } from '../model/languages.ts';
import { ancestors, stemOf } from '../support/paths.ts';
import { readUserFile } from '../support/text.ts';
import { programOnPath } from './environment.ts';
import { type RunnerId, RUNNERS } from './index.ts';

/** It starts no compiler of a language whose guards are tried in a copy. */
export function runsOnlyScripts([program = '']: readonly string[]): boolean {
  return /^(?:npm|npx|pnpm|yarn|node|jest|vitest|pytest|python\d?|uv|tox|poetry)$/.test(
    stemOf(program.replaceAll('\\', '/')),
  );
}

function ofPackage(folder: string, has: (name: string) => boolean): string[] | undefined {
  const { scripts = {}, workspaces } = (
    has('package.json') ? JSON.parse(readUserFile(join(folder, 'package.json'), 'manifest')) : {}
  ) as { scripts?: { test?: string }; workspaces?: unknown };
  if (scripts.test && !scripts.test.includes('no test specified')) return ['npm', 'test'];
  const names = readdirSync(folder);
  const isInstalled = (name: string): boolean =>
    ancestors(folder).some((each) => existsSync(join(each, 'node_modules', name)));
  const runners = ['vitest', 'jest'] as const;
  const runner =
    runners.find((id) => names.some((name) => RUNNERS[id].sign.test(name))) ??
    (has('package.json') ? runners.find(isInstalled) : undefined);
  if (!runner) return workspaces ? ['npm', 'test', '--workspaces', '--if-present'] : undefined;
  const main = runner === 'jest' ? ['bin/jest.js'] : ['vitest.mjs', 'run'];
  const path = ancestors(folder)
    .map((each) => join(each, 'node_modules', runner, main[0] ?? ''))
    .find((each) => existsSync(each));
  return path ? [process.execPath, path, ...main.slice(1)] : undefined;
}

/** `languages` are those of the guards, the most frequent first. */
export function ownCommand(folder: string, languages: readonly (Language | undefined)[]): string[] | undefined {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const shows = (id: RunnerId): boolean => readdirSync(folder).some((name) => RUNNERS[id].sign.test(name));
  const ofJvm = (): string[] | undefined => {
    if (shows('maven'))
      return [
        has('mvnw') && !programOnPath('mvn') ? './mvnw' : 'mvn',
        '-B',
        readUserFile(join(folder, 'pom.xml'), 'build').includes('failsafe') ? 'verify' : 'test',
      ];
    return shows('gradle') ? [has('gradlew') ? './gradlew' : 'gradle', 'test', '--continue'] : undefined;
  };
  const commands: Record<Language, () => string[] | undefined> = {
    javascript: () => ofPackage(folder, has),
    python: () => [['.venv/bin/pytest', 'venv/bin/pytest'].find(has) ?? 'pytest'],
    go: () => (shows('go') ? ['go', 'test', './...'] : undefined),
    java: ofJvm,
    kotlin: ofJvm,
    csharp: () => (shows('dotnet') ? ['dotnet', 'test'] : undefined),
  };
  return languages.map((language) => language && commands[language]()).find(Boolean);
}
