import { describe, expect, it } from 'vitest';
import { Project, shapes } from '../support/project.ts';

const names = (rows: Record<string, string>[]) => rows.map(({ fqcn, method }) => `${fqcn}.${method}`);

describe('Python discovery', () => {
  it('finds what pytest and unittest collect, and nothing else', async () => {
    const project = new Project({
      'tests/test_a.py': `import pytest, unittest
from django.test import TestCase as Django
def test_plain(): pass
async def test_async(): pass
def helper():
    def test_inner(): pass
@pytest.fixture
def test_data(): pass
class TestOuter:
    def test_m(self): pass
    class TestInner:
        def test_deep(self): pass
class TestBuilt:
    def __init__(self): pass
    def test_never(self): pass
class Helper:
    def test_no(self): pass
class Mixin:
    def test_shared(self): pass
class Views(Mixin, Django):
    def testCamel(self): pass
class Off(unittest.TestCase):
    __test__ = False
    def test_off(self): pass
`,
      'app/checks.py': 'def test_connection(): pass',
    });
    expect(names(await project.rows())).toEqual(
      [
        'test_plain',
        'test_async',
        'TestOuter.test_m',
        'TestOuter.TestInner.test_deep',
        'Mixin.test_shared',
        'Views.testCamel',
      ].map((name) => `tests.test_a.${name}`),
    );
  });

  it("follows the project's own names for tests, within its test paths", async () => {
    const project = new Project({
      'pytest.ini': '[pytest]\npython_files = *\npython_functions = check_ test\ntestpaths = checks\n',
      'checks/login.py': 'def check_denial(): pass',
      'tasks.py': 'def test(ctx): pass',
    });
    expect(names(await project.rows())).toEqual(['checks.login.check_denial']);
  });

  it('takes every public function for a test under pytest-relaxed', async () => {
    const project = new Project({
      'pyproject.toml': `[dependency-groups]\ndev = ["pytest-relaxed>=2"]\n[tool.pytest.ini_options]\npython_files = "*"\n`,
      'tests/auth.py': `class Login_:
    def setup_method(self): pass
    def _helper(self): pass
    def denies_guests(self): pass
    class with_key:
        def works(self): pass
`,
      'app/auth.py': 'class Login:\n    def check(self): pass',
    });
    expect(names(await project.rows())).toEqual([
      'tests.auth.Login_.denies_guests',
      'tests.auth.Login_.with_key.works',
    ]);
  });

  it('takes marks from functions, classes and modules', async () => {
    const rows = await new Project({
      'test_a.py': `import pytest, unittest
from django.test import tag
pytestmark = [pytest.mark.security]
@pytest.mark.auth
class TestA:
    @pytest.mark.slow
    @pytest.mark.parametrize("a", [1])
    def test_all(self, a): pass
@pytest.mark.skip(reason="later")
def test_skipped(): pass
@pytest.mark.skipif(ON_WINDOWS, reason="")
def test_maybe(): pass
@unittest.skip("later")
class B(unittest.TestCase):
    @tag("crypto")
    def test_in_skipped(self): pass
`,
    }).rows();
    expect(rows.map(({ tags, status }) => `${tags} ${status}`)).toEqual([
      'slow;auth;security unknown',
      'security skipped',
      'security unknown',
      'crypto;security skipped',
    ]);
  });
});

it('counts the checks of Python tests', async () => {
  const rows = await new Project({
    'conftest.py': `import pytest
@pytest.fixture
def assert_denied():
    def check(response):
        assert response.status_code == 403
    return check
`,
    'test_a.py': `import pytest, unittest
from unittest.mock import ANY, Mock
from elsewhere import assert_valid
def test_assert(): assert login("x").status == 401
def test_raises():
    with pytest.raises(Denied): login("x")
def test_unentered(): pytest.raises(Denied); login("x")
def test_itself():
    user = login("x")
    assert user is user
def test_hollow():
    encoder = Mock()
    register(encoder, "secret")
    encoder.encode.assert_called_once_with("secret")
def test_pinned():
    response = Mock()
    guard(response)
    response.send_error.assert_called_once_with(403)
def test_never(store): guard(store); store.delete.assert_not_called()
def test_count(store): guard(store); assert store.load.call_count == 1
def test_uncalled(store): guard(store); store.load.assert_called_once
def test_tuple(): assert (login("x"), "must work")
def test_swallowed():
    try: assert login("x")
    except AssertionError: pass
def test_exists(): assert login("x") is not None
def test_fixture(assert_denied): assert_denied(get("/"))
def test_foreign(): assert_valid(get("/"))
def test_nothing(): login("x")
class A(unittest.TestCase):
    def denied(self, r): self.assertEqual(r.status, 403)
    def test_helper(self): self.denied(get("/"))
    @pytest.mark.slow
    async def test_unawaited(self): self.assertEqual(await get("/"), 403)
`,
  }).rows();
  expect(shapes(rows)).toEqual({
    test_assert: '1/0 outcome',
    test_raises: '1/0 outcome',
    test_unentered: '0/0 none',
    test_itself: '0/0 none',
    test_hollow: '0/1 hollow',
    test_pinned: '0/1 pinned',
    test_never: '0/1 pinned',
    test_count: '0/1 hollow',
    test_uncalled: '0/0 none',
    test_tuple: '0/0 none',
    test_swallowed: '0/0 none',
    test_exists: '1/0 trivial',
    test_fixture: '1/0 outcome',
    test_foreign: '1/0 outcome',
    test_nothing: '0/0 none',
    test_helper: '1/0 outcome',
    test_unawaited: '0/0 none',
  });
});
