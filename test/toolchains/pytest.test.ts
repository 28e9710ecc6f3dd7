import { describe, expect, it } from 'vitest';
import { byMethod, Project, runRecipe } from '../support/project.ts';
import { program } from '../support/toolchains.ts';

describe.skipIf(!program('pytest'))('pytest', () => {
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
