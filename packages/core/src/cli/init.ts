import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { UsageError } from '../support/errors.ts';
import { writeWhole } from '../support/files.ts';

interface Integration {
  /** File names that show that a project uses it. */
  sign: RegExp;
  /** Adds its files, and returns what to tell the user. */
  add(folder: string): string;
}

function copy(shipped: string, folder: string, target: string): string {
  if (existsSync(join(folder, target))) return `${target} exists, and is left as it is.`;
  writeWhole(join(folder, target), [readFileSync(createRequire(import.meta.url).resolve(`#${shipped}`))]);
  return `Wrote ${target}. Commit it; it runs the methodatlas on the path.`;
}

const afterRun = (command: string, results: string): string => `Run MethodAtlas after the tests, also when they fail:

  ${command}; code=$?
  methodatlas report -results ${results} && (exit $code)`;

/** A language stands for its builds. */
const ALIASES = new Map([
  ['python', ['pytest']],
  ['kotlin', ['gradle', 'maven']],
]);

const INTEGRATIONS: Record<string, Integration> = {
  gradle: {
    sign: /^(build|settings)\.gradle(\.kts)?$/,
    add(folder) {
      const isKotlin = existsSync(join(folder, 'build.gradle.kts')) || existsSync(join(folder, 'settings.gradle.kts'));
      const line = isKotlin ? 'apply(from = "gradle/methodatlas.gradle")' : "apply from: 'gradle/methodatlas.gradle'";
      return `${copy('gradle', folder, 'gradle/methodatlas.gradle')}\nAdd this line to the root build.gradle${isKotlin ? '.kts' : ''}:\n\n  ${line}`;
    },
  },
  maven: {
    sign: /^pom\.xml$/,
    add: () => `Maven stops at failing tests, so run MethodAtlas after it:

  mvn clean verify; code=$?
  methodatlas report -results '**/target/*-reports/TEST-*.xml' -out target/methodatlas && (exit $code)`,
  },
  dotnet: {
    sign: /\.(slnx?|csproj)$/,
    add(folder) {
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
  },
  pytest: {
    sign: /^(pyproject\.toml|pytest\.(ini|toml)|conftest\.py|setup\.(py|cfg)|tox\.ini|manage\.py|requirements.*\.txt)$/,
    add: () => afterRun('pytest --junitxml=reports/pytest.xml', 'reports/pytest.xml'),
  },
  go: {
    sign: /^go\.(mod|work)$/,
    add: () => afterRun('mkdir -p reports && go test -json ./... > reports/go-test.json', 'reports/go-test.json'),
  },
  jest: {
    sign: /^jest(\.config\..+)?$/,
    add: () =>
      `Run "npx jest --reporters methodatlas", or add this to Jest's configuration:\n\n  reporters: ['default', 'methodatlas'],`,
  },
  vitest: {
    sign: /^vitest(\.(config|workspace)\..+)?$/,
    add: () =>
      `Add this to Vitest's configuration:\n\n  import methodatlas from 'methodatlas/vitest';\n\n  export default defineConfig({ plugins: [methodatlas()] });`,
  },
};

/** With no operand, sets up what the folder's files show. Overwrites nothing. */
export function init(operands: readonly string[], folder: string): string {
  const known = [...Object.keys(INTEGRATIONS), ...ALIASES.keys()];
  const unknown = operands.find((name) => !known.includes(name.toLowerCase()));
  if (unknown !== undefined)
    throw new UsageError(`Unknown integration "${unknown}". Choose one of ${known.join(', ')}.`);
  const signs = [
    ...readdirSync(folder),
    ...['jest', 'vitest'].filter((runner) => existsSync(join(folder, 'node_modules', runner))),
  ];
  const isSeen = (name: string): boolean => signs.some((file) => INTEGRATIONS[name]?.sign.test(file));
  const named = operands
    .map((operand) => operand.toLowerCase())
    .flatMap((name) => {
      const builds = ALIASES.get(name) ?? [name];
      return builds.find(isSeen) ?? builds.slice(0, 1);
    });
  const chosen = Object.entries(INTEGRATIONS).filter(([name]) =>
    operands.length > 0 ? named.includes(name) : isSeen(name),
  );
  if (chosen.length === 0)
    throw new UsageError(`No build is recognised here. Name one: methodatlas init ${known.join('|')}`);
  return `${chosen.map(([, integration]) => integration.add(folder)).join('\n\n')}\n`;
}
