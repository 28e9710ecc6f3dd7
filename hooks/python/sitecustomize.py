"""Python imports this at its start. It adds our plugin to pytest, and loads nothing else until then."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
IS_SWITCHED = os.path.exists(os.path.join(HERE, "..", "switches.json"))


class AfterImport:
    """Calls a function with a module as soon as that is loaded."""

    def __init__(self) -> None:
        self.waiting: "dict[str, Callable[[Any], None]]" = {}

    def add(self, name: str, action: "Callable[[Any], None]") -> None:
        if name in sys.modules:
            action(sys.modules[name])
        else:
            self.waiting[name] = action

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "ModuleSpec | None":
        action = self.waiting.get(name)
        if action is None:
            return None
        finders = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, (each.find_spec(name, path, target) for each in finders)), None)
        loader: "Any" = spec and spec.loader
        # A loader without a path of its own serves other modules too.
        if hasattr(loader, "path"):
            execute = loader.exec_module

            def execute_and_act(module: "Any") -> None:
                execute(module)
                action(module)

            loader.exec_module = execute_and_act
        return spec


def add_plugin(config: "Any") -> None:
    if HERE not in sys.path:
        sys.path.append(HERE)
    config.default_plugins += ("methodatlas_pytest", "methodatlas_trials") if IS_SWITCHED else ("methodatlas_pytest",)


def keep_in_children(subprocess: "Any") -> None:
    """tox and its like give their commands a new environment."""
    start = subprocess.Popen.__init__

    def start_with_hook(self: "Any", *args: "Any", **options: "Any") -> None:
        given = options.get("env")
        is_wanted = "METHODATLAS_RUNNER" not in os.environ or IS_SWITCHED
        if given is not None and is_wanted and all(isinstance(name, str) for name in given):
            own = {name: value for name, value in os.environ.items() if name.startswith("METHODATLAS_")}
            paths = [path for path in str(given.get("PYTHONPATH", "")).split(os.pathsep) if path and path != HERE]
            options["env"] = {**own, **given, "PYTHONPATH": os.pathsep.join([HERE, *paths])}
        start(self, *args, **options)

    subprocess.Popen.__init__ = start_with_hook


def load_hidden_namesake() -> None:
    """The installation or the project may have a sitecustomize too."""
    own = sys.modules.pop(__name__)
    paths = sys.path[:]
    sys.path[:] = [path for path in paths if not os.path.exists(os.path.join(path, "methodatlas_pytest.py"))]
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
        sys.modules[__name__] = own
    finally:
        sys.path[:] = [HERE, *sys.path]


after_import = AfterImport()
sys.meta_path.insert(0, after_import)
after_import.add("_pytest.config", add_plugin)
after_import.add("subprocess", keep_in_children)
if IS_SWITCHED:
    import methodatlas_loading

    methodatlas_loading.install(after_import)
load_hidden_namesake()
