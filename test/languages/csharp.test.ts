import { expect, it } from 'vitest';
import { byMethod, Project } from '../support/project.ts';

it('knows xUnit, NUnit and MSTest', async () => {
  const rows = await new Project({
    'A.cs': `namespace My.App;
[Trait("Category", "outer")]
public class A {
  const string Slow = "slow";
  [Fact(DisplayName = "Shown"), Trait("Tag", Slow), Trait("Owner", "x")] public void Fact() {}
  [Theory(Skip = "later")] [InlineData(1)] public async Task Theory(int n) {}
  [InlineData(1)] public void OnlyData(int n) {}
  public class Inner { [TestCase(1)] [TestCase(2)] [Category("n")] public void Case(int n) {} }
  [Microsoft.VisualStudio.TestTools.UnitTesting.TestMethodAttribute, TestCategory("m"), Ignore] public void Method() {}
}`,
  }).rows();
  expect(rows.map((row) => [row.fqcn, row.method, row.tags, row.display_name, row.status].join('|'))).toEqual([
    'My.App.A|Fact|slow;outer|Shown|unknown',
    'My.App.A|Theory|outer||skipped',
    'My.App.A.Inner|Case|n||unknown',
    'My.App.A|Method|m;outer||skipped',
  ]);
});

it('follows derived attributes, constants and partial classes across files', async () => {
  const rows = await new Project({
    'Attributes.cs':
      'public class RunOnAttribute : Xunit.FactAttribute {} public class OnLinuxAttribute : RunOnAttribute {}',
    'Names.cs': 'public static class Names { public const string Security = "security"; }',
    'Part1.cs': 'using NUnit.Framework; [Category(Names.Security)] public partial class P {}',
    'Part2.cs':
      'public partial class P {\n  [OnLinux]\n  public void Derived() {}\n  [Obsolete]\n  public void Plain() {} }',
  }).rows();
  expect(byMethod(rows, 'tags')).toEqual({ Derived: 'security' });
});

it('reads every #if branch, also inside a signature', async () => {
  const { stdout, stderr } = await new Project({
    'A.cs': `class A {
#if NET
  [Fact] public void New() {}
#else
  [Fact] public void Old() {}
#endif
#if NET
  [Fact]
#endif
  public void Sometimes() {}
  [Fact]
#if NET
  public async Task Split() {
#else
  public void Split() {
#endif
  }
}`,
  }).cli();
  expect(stdout.match(/^A,\w+/gm)).toEqual(['A,New', 'A,Old', 'A,Sometimes', 'A,Split']);
  expect(stderr).toBe('');
});

it('reads async as a name, and an empty interpolated string', async () => {
  const { stdout, stderr } = await new Project({
    'A.cs': `class A {
      [Theory] public async Task One(bool async) { if (async) await F(async, async ? 1 : 2, async: !async); var b = async && c; }
      [Fact] public void Two() { var s = $""; F($"", $"{s}"); G(async () => await F()); } }`,
  }).cli();
  expect([stdout.match(/^A,\w+/gm), stderr]).toEqual([['A,One', 'A,Two'], '']);
});
