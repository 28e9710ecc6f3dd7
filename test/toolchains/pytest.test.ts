import { describe, expect, it } from 'vitest';
import { byMethod, Project, runRecipe } from '../support/project.ts';
import { program } from '../support/toolchains.ts';

const TEST = 'def test_a(): pass\ndef check_a(): pass\n';
const TREE = {
  'tests/test_a.py': TEST,
  'tests/check_b.py': TEST,
  'tests/slow/test_c.py': TEST,
  'tests/test_imports.py': 'from shared import test_shared\n',
  'tests/shared.py': 'def test_shared(): pass\n',
  'other/test_d.py': TEST,
  'build/test_e.py': TEST,
};
const CHECKS = 'python_functions = check_*';

describe.skipIf(!program('pytest'))('pytest', () => {
  it.each<Record<string, string>>([
    {},
    { 'pytest.ini': '', 'pyproject.toml': '[tool.pytest.ini_options]\npython_functions = "check_*"' },
    { 'pytest.toml': '[pytest]\npython_files = [\n  "check_*.py", # ours\n]', 'pytest.ini': `[pytest]\n${CHECKS}` },
    {
      'pyproject.toml': '[tool.black]',
      'tox.ini': `[pytest]\n${CHECKS}`,
      'setup.cfg': '[tool:pytest]\ntestpaths = other',
    },
    { 'pyproject.toml': 'tool.pytest.testpaths = ["tests"]\ntool.pytest.collect_imported_tests = false' },
    { 'setup.cfg': '[tool:pytest]\r\nnorecursedirs:\r\n  slow\r\n  # not this\r\n  oth*\r\n' },
    { 'pytest.ini': '[pytest]\naddopts = -o "python_files=test_* check_*" --ignore=other\n  --ignore-glob="*_c.py"' },
    { 'pytest.ini': '[pytest]\ntestpaths = missing', 'other/pytest.ini': `[pytest]\n${CHECKS}` },
  ])('lists what it collects under %j', async (files) => {
    const project = new Project({ ...TREE, ...files });
    const { stdout } = await project.run('pytest', ['--collect-only', '-q', '-p', 'no:cacheprovider']);
    const collected = stdout.match(/^\S+::\w+/gm)!.map((id) => id.replace('test_imports', 'shared'));
    expect((await project.rows()).map(({ file, method }) => `${file}::${method}`).sort()).toEqual(collected.sort());
  });

  it('has rows for a folder that it was told to run, also with a prefix on their names', async () => {
    const project = new Project({ ...TREE, 'pytest.ini': '[pytest]\ntestpaths = tests/slow' });
    await project.run('pytest', ['other', '--junitxml=r.xml', '--junit-prefix=py3.12']);
    expect((await project.rows('-results', 'r.xml')).map(({ file, status }) => `${file} ${status}`)).toEqual([
      'other/test_d.py passed',
      'tests/slow/test_c.py not-run',
    ]);
  });

  it('shows a retry among the results of several workers', async () => {
    const project = new Project({
      'test_a.py':
        'import os, time\ndef test_flaky():\n  time.sleep(0.3)\n  again = os.path.exists("seen")\n  open("seen", "w")\n  assert again\n',
      'test_b.py':
        'import pytest, time\n@pytest.mark.parametrize("n", [1, 2, 3, 4])\ndef test_rows(n): time.sleep(0.2)\n',
    });
    await project.run('pytest', ['-n', '2', '--dist', 'loadfile', '--reruns', '1', '--junitxml=r.xml']);
    expect(byMethod(await project.rows('-results', 'r.xml'), 'status')).toEqual({
      test_flaky: 'flaky',
      test_rows: 'passed',
    });
  });

  it("gives a class's tests the result of its hook under unittest's own runner", async () => {
    const hook = (name: string, body: string) =>
      `class ${name}(unittest.TestCase):\n  @classmethod\n  def setUpClass(cls): ${body}\n  def test_${name}(self): pass\n`;
    const project = new Project({
      'tests.py': `import unittest\n${hook('fails', 'raise OSError()')}${hook('skips', 'raise unittest.SkipTest()')}${hook('works', 'pass')}`,
    });
    await project.run('python3', ['-m', 'xmlrunner', '--output-file', 'r.xml', 'tests']);
    expect(byMethod(await project.rows('-results', 'r.xml'), 'status')).toEqual({
      test_fails: 'failed',
      test_skips: 'skipped',
      test_works: 'passed',
    });
  });
  it('joins its results through the recipe that init prints', async () => {
    const project = new Project({
      'pytest.ini': '[pytest]\naddopts = --continue-on-collection-errors -k "not deselected"\n',
      'a/__init__.py': '',
      'a/test_same.py': 'def test_twin(): assert 1 + 1 == 2',
      'b/__init__.py': '',
      'b/test_same.py': 'def test_twin(): assert 1 + 1 == 3',
      'test_broken.py': 'import missing\ndef test_unimported(): pass',
      'test_whole.py': 'import pytest\npytest.importorskip("missing")\ndef test_in_skipped_module(): pass',
      'test_a.py': `import pytest, sys, unittest
@pytest.mark.parametrize("n", [1, "a.b[c] d"])
def test_rows(n): assert n
@pytest.mark.parametrize("n", [1, 0])
def test_one_row_fails(n): assert n
@pytest.mark.parametrize("n", [1, pytest.param(0, marks=pytest.mark.xfail)])
def test_one_row_xfails(n): assert n
@pytest.mark.xfail
def test_xfail(): assert 0
@pytest.mark.xfail
def test_xpass(): pass
@pytest.mark.xfail(sys.platform == "none", reason="")
def test_xfail_elsewhere(): pass
@pytest.fixture
def leaky():
    yield
    raise RuntimeError()
def test_teardown(leaky): pass
def test_deselected(): pass
class Base:
    def test_inherited(self): assert self.ok
class TestGood(Base): ok = True
class TestBad(Base): ok = False
class Unit(unittest.TestCase):
    def test_subtests(self):
        for n in (1, 0):
            with self.subTest(n=n): self.assertTrue(n)
    @unittest.expectedFailure
    def test_expected(self): self.fail()
    def test_replaced(self): self.fail()
    def test_replaced(self): pass
`,
    });
    const { code, output } = await runRecipe(project, []);
    expect(code, output).toBe(1);
    const rows = project.csv();
    expect(rows.filter(({ method }) => /twin|replaced/.test(method!)).map(({ status }) => status)).toEqual([
      'passed',
      'failed',
      'not-run',
      'passed',
    ]);
    expect(byMethod(rows, 'status')).toMatchObject({
      test_rows: 'passed',
      test_one_row_fails: 'failed',
      test_one_row_xfails: 'skipped',
      test_xfail: 'skipped',
      test_xpass: 'skipped',
      // The hook sees that its condition does not hold.
      test_xfail_elsewhere: 'passed',
      test_teardown: 'failed',
      test_deselected: 'not-run',
      test_inherited: 'failed',
      test_subtests: 'failed',
      test_expected: 'skipped',
      test_unimported: 'failed',
      test_in_skipped_module: 'skipped',
    });
    expect(project.json().unmatched).toEqual([]);
  });

  it('does not pass a test whose rows were interrupted', async () => {
    const project = new Project({
      'test_a.py':
        'import pytest\n@pytest.mark.parametrize("n", [1, 2])\ndef test_rows(n):\n    if n == 2: raise KeyboardInterrupt()\n',
    });
    await project.run('pytest', ['--junitxml=r.xml']);
    expect(await project.findings('-results', 'r.xml')).toContain('results/failed r.xml:1');
    expect(project.csv()).toMatchObject([{ status: 'unknown' }]);
  });
});
