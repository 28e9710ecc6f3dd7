import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FRAMEWORK, testProject } from '../support/dotnet-adapter.ts';
import { byMethod, Project, ROOT } from '../support/project.ts';
import { program } from '../support/toolchains.ts';

const DOTNET = program('dotnet');
const QUIET = {
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_NOLOGO: '1',
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: '1',
  UseSharedCompilation: 'false',
};
const test = (project: Project, args: string[], env = {}) =>
  project.run(DOTNET!, ['test', ...args], { ...QUIET, ...env });
const example = (file: string) => readFileSync(join(ROOT, 'examples/dotnet', file), 'utf8');

const ONE = {
  ...FRAMEWORK,
  'One/One.csproj': testProject('<TargetFramework>net10.0</TargetFramework>'),
  'One/Documents.cs': example('Documents.cs'),
  'One/DocumentsTests.cs': example('DocumentsTests.cs'),
};
const ONE_PASSED = { Read_WithoutAdminRole_DeniesAccess: 'passed', Title_HasSpaces: 'passed' };

describe.skipIf(!DOTNET)('dotnet test', () => {
  const solution = new Project({
    ...ONE,
    'All.slnx': '<Solution><Project Path="One/One.csproj" /><Project Path="Two/Two.csproj" /></Solution>',
    'Directory.Build.targets':
      '<Project><Import Project="node_modules/methodatlas/msbuild/MethodAtlas.targets" /></Project>',
    'Two/Two.csproj': testProject('<TargetFrameworks>net10.0;net10.0-windows</TargetFrameworks>'),
    'Two/Tests.cs': `using Xunit; namespace App;
      public abstract class Base { [Fact] public void Inherited() {} }
      public class Tests : Base {
        [Fact] public void Fails() => Assert.Equal(null, Environment.GetEnvironmentVariable("FAIL"));
        [Fact(Skip = "later")] public void Login_WrongPassword_IsUnauthorized() {}
        public class Inner { [Fact] public void Nested() {} }
      }`,
  }).link();
  const expectTwo = (results: string, Fails: string) => {
    for (const framework of ['net10.0', 'net10.0-windows'])
      expect(byMethod(solution.csv(`${results}/methodatlas/Two/${framework}`), 'status')).toEqual({
        Inherited: 'passed',
        Fails,
        Login_WrongPassword_IsUnauthorized: 'skipped',
        Nested: 'passed',
      });
  };

  it('reports each project and framework of a passing solution', async () => {
    const { code, output } = await test(solution, []);
    expect(code, output).toBe(0);
    expect(output.match(/MethodAtlas: \d/g), output).toHaveLength(3);
    expect(output.match(/Passed!/g)).toHaveLength(3);
    expect(byMethod(solution.csv('One/TestResults/methodatlas/One/net10.0'), 'status')).toEqual(ONE_PASSED);
    expectTwo('Two/TestResults', 'passed');
  });

  it.each(['on', 'off'])('keeps a failing solution red, with the terminal logger %s', async (logger) => {
    const { code, output } = await test(solution, [`--tl:${logger}`, '--results-directory', `all ${logger}`], {
      FAIL: '1',
    });
    expect(code, output).toBe(1);
    expectTwo(`all ${logger}`, 'failed');
  });

  it("keeps the user's loggers", async () => {
    await test(solution, ['One', '--logger', 'trx;LogFileName=mine.trx']);
    expect(solution.exists('One/TestResults/mine.trx')).toBe(true);
    await test(solution, ['One', '--logger', 'console;verbosity=normal', '--logger', 'html;LogFileName=mine.html']);
    expect(solution.exists('One/TestResults/mine.html')).toBe(true);
    expect(byMethod(solution.csv('One/TestResults/methodatlas/One/net10.0'), 'status')).toEqual(ONE_PASSED);
  });

  it('fails at the gate, and without Node.js only if there may be one', async () => {
    expect(await test(solution, ['Two', '-p:MethodAtlasFailOn=skipped'])).toMatchObject({
      code: 1,
      output: expect.stringContaining('gate failed'),
    });
    const withoutNode = ['One', '--no-build', '-p:MethodAtlasNode=no-such-node'];
    expect(await test(solution, withoutNode)).toMatchObject({
      code: 0,
      output: expect.stringContaining("'no-such-node' is not on the path"),
    });
    solution.write({ 'methodatlas.yaml': "# It's on.\nfailOn: placebo" });
    expect((await test(solution, withoutNode)).code).toBe(1);
  });

  it('runs the tests once where Microsoft.Testing.Platform replaces the target, and says that it wrote nothing', async () => {
    const project = new Project({
      'One.proj': `<Project><PropertyGroup><IsTestProject>true</IsTestProject><TargetFramework>net10.0</TargetFramework>
        <TestingPlatformDotnetTestSupport>true</TestingPlatformDotnetTestSupport></PropertyGroup>
        <Import Project="node_modules/methodatlas/msbuild/MethodAtlas.targets" />
        <Target Name="VSTest"><WriteLinesToFile File="runs" Lines="ran" /></Target></Project>`,
    }).link();
    const run = (...args: string[]) => project.run(DOTNET!, ['msbuild', '-t:VSTest', '-tl:off', ...args], QUIET);
    expect(await run()).toMatchObject({ code: 0, output: expect.stringContaining('applies no gate') });
    expect(project.read('runs')).toBe('ran\n');
    expect((await run('-p:MethodAtlasFailOn=high')).code).toBe(1);
  });

  it('lets no gate pass in silence when global.json chooses Microsoft.Testing.Platform', async () => {
    const earlier = 'One/TestResults/methodatlas/One/net10.0/methodatlas-guards.csv';
    const project = new Project({
      'global.json': '{ "test": { "runner": "Microsoft.Testing.Platform" } }',
      'One/One.csproj': `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework><OutputType>Exe</OutputType>
        <UseAppHost>false</UseAppHost><IsTestingPlatformApplication>true</IsTestingPlatformApplication></PropertyGroup>
        <Import Project="../node_modules/methodatlas/msbuild/MethodAtlas.targets" /></Project>`,
      'One/Program.cs': 'System.IO.File.WriteAllText(System.Environment.GetEnvironmentVariable("RAN"), "");',
      'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>',
      'methodatlas.yaml': '# failOn: high\nexclude: [docs]',
      [earlier]: '',
    }).link();
    const run = async (args: string[], env = {}) => {
      rmSync(project.path('ran'), { force: true });
      const { output } = await test(project, ['--project', 'One', ...args], { RAN: project.path('ran'), ...env });
      return { output, hasRun: project.exists('ran') };
    };
    const said = expect.stringContaining('applies no gate');
    expect(await run([])).toEqual({ hasRun: true, output: said });
    expect(project.exists(earlier)).toBe(false);
    project.write({ 'methodatlas.yaml': 'failOn: high' });
    expect(await run([])).toEqual({ hasRun: false, output: said });
    expect(await run(['--no-build'])).toMatchObject({ hasRun: false });
    expect(await run([], { METHODATLAS_WATCH: project.dir })).toMatchObject({ hasRun: true });
  });

  it('runs a globally installed MethodAtlas from the files that init writes', async () => {
    const project = new Project({ ...ONE, 'bin/.keep': '' });
    symlinkSync(join(ROOT, 'dist/methodatlas-bridge.js'), project.path('bin/methodatlas-bridge'));
    await project.cli('init', 'dotnet');
    const { code, output } = await test(project, ['One'], { PATH: project.path('bin') + delimiter + process.env.PATH });
    expect(code, output).toBe(0);
    expect(byMethod(project.csv('One/TestResults/methodatlas/One/net10.0'), 'status')).toEqual(ONE_PASSED);
  });
});
