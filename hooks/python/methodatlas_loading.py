"""Has Python load the switched text in place of the source, and frameworks tell of their guards."""

from __future__ import annotations

import builtins
import copy
import importlib.machinery
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import methodatlas_guards as guards

with open(os.path.join(guards.SESSION, "switches.json"), encoding="utf-8") as listing:
    SWITCHES = json.load(listing)
BY_NAME: dict[str, list[str]] = {}
for each in SWITCHES["files"]:
    BY_NAME.setdefault(os.path.basename(each), []).append(each)


def read(path: str) -> bytes:
    return importlib.machinery.SourceFileLoader("", path).get_data(path)


def switched_code(path: str) -> Any:
    """An installed copy of the project's file counts as that file."""
    real = os.path.realpath(path)
    namesakes = BY_NAME.get(os.path.basename(path), [])
    original = real if real in namesakes else next((each for each in namesakes if read(each) == read(path)), None)
    if original is None:
        if real.startswith(tuple(SWITCHES["roots"])) and "-packages" not in real:
            guards.note("u", real)
        return None
    guards.note("f", original)
    return compile(read(SWITCHES["files"][original]).decode(), path, "exec", dont_inherit=True)


def with_names(loading: Any) -> None:
    load = loading.import_string
    loading.import_string = lambda name: guards.by_name.get(name, lambda found: found)(load(name))


def lacks_credential(error: Any) -> bool:
    return isinstance(error, dict) and error["type"] == "missing" and error["loc"][0] in ("header", "cookie")


def with_dependencies(utils: Any) -> None:
    solve, of_route = utils.solve_dependencies, utils.get_parameterless_sub_dependant

    class Watched(list):  # type: ignore[type-arg]
        """FastAPI asks for the next dependency only if the last one has let through."""

        # How often a dependency of this request has lacked a credential. FastAPI goes on then, and answers 422.
        lacking: list[Any]

        def __iter__(self) -> Iterator[Any]:
            for each in super().__iter__():
                if not isinstance(each.use_cache, guards.Tagged):
                    yield each
                elif guards.is_skipped(each.use_cache.guard):
                    yield utils.get_dependant(path=each.path, call=lambda: None, name=each.name)
                else:
                    before = len(self.lacking)
                    yield each
                    if len(self.lacking) == before:
                        guards.goes_on(each.use_cache.guard)

    async def solve_watched(*, dependant: Any, **options: Any) -> Any:
        own = copy.copy(dependant)
        own.dependencies = Watched(dependant.dependencies)
        lacking = own.dependencies.lacking = options["request"].scope.setdefault("methodatlas.lacking", [])
        solved = await solve(dependant=own, **options)
        lacking.extend(filter(lacks_credential, solved[1] if isinstance(solved, tuple) else solved.errors))
        return solved

    def of_route_tagged(*, depends: Any, **options: Any) -> Any:
        made = of_route(depends=depends, **options)
        if isinstance(depends.use_cache, guards.Tagged):
            tag = made.use_cache = guards.Tagged(made.use_cache)
            tag.guard = depends.use_cache.guard
        return made

    utils.solve_dependencies, utils.get_parameterless_sub_dependant = solve_watched, of_route_tagged


def install(after_import: Any) -> None:
    vars(builtins)["_methodatlas"] = guards
    loader: Any = importlib.machinery.SourceFileLoader
    get_code = loader.get_code
    # This passes by the cache of compiled files, in both directions.
    loader.get_code = lambda self, name: switched_code(self.path) or get_code(self, name)
    after_import.add("django.utils.module_loading", with_names)
    after_import.add("fastapi.dependencies.utils", with_dependencies)

    # No loader reads a script that is named on the command line.
    script = getattr(sys, "argv", [""])[0]
    if os.path.realpath(script) in SWITCHES["files"]:
        typed = getattr(sys, "orig_argv", [sys.executable, *sys.argv])
        os.execv(sys.executable, [sys.executable, *typed[1 : -len(sys.argv)], "-c", RUN_SCRIPT, *sys.argv])


RUN_SCRIPT = """import os, sys
del sys.argv[0]
__file__ = os.path.abspath(sys.argv[0])
sys.path[0] = os.path.dirname(os.path.realpath(__file__))
exec(sys.modules["methodatlas_loading"].switched_code(__file__))"""
