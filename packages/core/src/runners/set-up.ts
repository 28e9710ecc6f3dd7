/** What `init` adds to a project for each runner. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { writeWhole } from '../support/files.ts';
import type { RunnerId } from './index.ts';

function copy(shipped: string, folder: string, target: string): string {
  if (existsSync(join(folder, target))) return `${target} exists, and is left as it is.`;
  writeWhole(join(folder, target), [readFileSync(createRequire(import.meta.url).resolve(`#${shipped}`))]);
  return `Wrote ${target}. Commit it; it runs the methodatlas on the path.`;
}

const watching = (command: string): string => `Run your tests through MethodAtlas:\n\n  methodatlas run -- ${command}`;

/** Each adds its files, and returns what to tell the user. */
export const SET_UP: Record<RunnerId, (folder: string) => string> = {
  gradle(folder) {
    const isKotlin = existsSync(join(folder, 'build.gradle.kts')) || existsSync(join(folder, 'settings.gradle.kts'));
    const line = isKotlin ? 'apply(from = "gradle/methodatlas.gradle")' : "apply from: 'gradle/methodatlas.gradle'";
    return `${copy('gradle', folder, 'gradle/methodatlas.gradle')}\nAdd this line to the root build.gradle${isKotlin ? '.kts' : ''}:\n\n  ${line}`;
  },
  maven: () => watching('mvn verify'),
  dotnet(folder) {
    const line = '<Import Project="$(MSBuildThisFileDirectory)MethodAtlas.targets" />';
    const copied = copy('msbuild', folder, 'MethodAtlas.targets');
    if (existsSync(join(folder, 'Directory.Build.targets')))
      return `${copied}\nDirectory.Build.targets needs this line inside <Project>:\n\n  ${line}`;
    // The nearest such file hides those above it, unless it imports them.
    const above = "$([MSBuild]::GetPathOfFileAbove('Directory.Build.targets', '$(MSBuildThisFileDirectory)../'))";
    const lines = [
      `<PropertyGroup><OuterBuildTargets>${above}</OuterBuildTargets></PropertyGroup>`,
      `<Import Project="$(OuterBuildTargets)" Condition="'$(OuterBuildTargets)' != ''" />`,
      line,
    ];
    writeWhole(join(folder, 'Directory.Build.targets'), [
      '<Project>\n',
      ...lines.map((each) => `  ${each}\n`),
      '</Project>\n',
    ]);
    return `${copied}\nWrote Directory.Build.targets, which imports it. Now run: dotnet test`;
  },
  pytest: () => watching('pytest'),
  go: () => watching('go test ./...'),
  jest: () =>
    `Run "npx jest --reporters methodatlas", or add this to Jest's configuration:\n\n  reporters: ['default', 'methodatlas'],`,
  vitest: () =>
    `Add this to Vitest's configuration:\n\n  import methodatlas from 'methodatlas/vitest';\n\n  export default defineConfig({ plugins: [methodatlas()] });`,
};
