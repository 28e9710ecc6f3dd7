/** A test framework small enough to need no NuGet package, so that the real `dotnet test` can run. */
const ADAPTER = `using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
namespace Xunit;

public class FactAttribute : Attribute { public string Skip { get; set; } }

public static class Assert {
  public static void Equal(object expected, object actual) { if (!Equals(expected, actual)) throw new Exception("differs"); }
  public static void Throws<T>(Action action) where T : Exception { try { action(); } catch (T) { return; } throw new Exception("no throw"); }
}

[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor {
  const string Id = "executor://tiny";
  public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger log, ITestCaseDiscoverySink sink) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    foreach (var source in sources)
    foreach (var type in Assembly.LoadFrom(source).GetTypes().Where(type => !type.IsAbstract))
    foreach (var method in type.GetMethods()) {
      if (method.GetCustomAttribute<FactAttribute>() is not { } fact) continue;
      var result = new TestResult(new TestCase(type.FullName + "." + method.Name, new Uri(Id), source)) { Outcome = TestOutcome.Skipped };
      if (fact.Skip == null)
        try { method.Invoke(Activator.CreateInstance(type), null); result.Outcome = TestOutcome.Passed; }
        catch { result.Outcome = TestOutcome.Failed; }
      handle.RecordResult(result);
    }
  }
}`;

const reference = (name: string) => `<Reference Include="$(MSBuildToolsPath)/${name}.dll" />`;

export const FRAMEWORK = {
  'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>',
  'Directory.Build.props':
    '<Project><PropertyGroup><ImplicitUsings>enable</ImplicitUsings><UseAppHost>false</UseAppHost></PropertyGroup></Project>',
  'Tiny/Adapter.cs': ADAPTER,
  'Tiny/Tiny.TestAdapter.csproj': `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
    <ItemGroup>${reference('Microsoft.VisualStudio.TestPlatform.ObjectModel')}</ItemGroup></Project>`,
};

export const testProject = (frameworks: string) => `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>${frameworks}<IsTestProject>true</IsTestProject><GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles></PropertyGroup>
  <ItemGroup><ProjectReference Include="../Tiny/Tiny.TestAdapter.csproj" />${reference('testhost')}</ItemGroup>
</Project>`;
