"""Notes in the journal when each test begins and ends. In a trial it runs the steps of the plan."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Generator
from typing import Any

import methodatlas_guards as guards
import pytest
from _pytest.runner import runtestprotocol

PATH_AT_START = sys.path[:]
ENVIRONMENT_AT_START = dict(os.environ)
FOLDER_AT_START = os.getcwd()
# Tests freeze the time, and replace what stands in modules.
CLOCK = [time.monotonic]


def write_off(text: str) -> None:
    file = guards._open(os.path.join(guards.FOLDER, "off"), os.O_WRONLY | os.O_TRUNC)
    guards._write(file, text.encode())
    guards._close(file)


def retries_of(item: Any) -> int:
    """How often a plugin tries the test again if it fails."""
    mark = item.get_closest_marker("flaky")
    if mark:
        return int(mark.kwargs.get("reruns") or next(iter(mark.args), 1))
    if not item.config.pluginmanager.hasplugin("rerunfailures"):
        return 0
    return int(item.config.getoption("reruns") or item.config.getini("reruns") or 0)


class Journal:
    def __init__(self, config: Any) -> None:
        self.config = config
        self.launch = os.path.basename(config.methodatlas_log).split(".")[0]
        self.reports: list[Any] = []

    def pytest_sessionstart(self) -> None:
        if guards.IS_TRIAL or hasattr(self.config, "workerinput"):
            return
        has = self.config.pluginmanager.hasplugin
        args = [*map(str, self.config.invocation_params.args), "-o", f"cache_dir={guards.SESSION}/cache"]
        args += [flag for plugin, flag in (("xdist", "-n0"), ("pytest_cov", "--no-cov")) if has(plugin)]
        start = f"import sys; sys.path[:] = {PATH_AT_START!r}; import pytest; sys.exit(pytest.main({args!r}))"
        launch = {"command": [sys.executable, "-c", start], "cwd": FOLDER_AT_START, "env": ENVIRONMENT_AT_START}
        with open(os.path.join(guards.SESSION, f"launch-{self.launch}.json"), "w", encoding="utf-8") as file:
            json.dump(launch, file)

    def begin(self, item: Any, step: int | None = None) -> None:
        self.reports, guards.passed_in_test = [], set()
        path = os.path.join(str(self.config.rootpath), item.nodeid.split("::")[0])
        test = {"key": item.nodeid, "group": path, "launch": self.launch, "runner": "pytest", "step": step}
        guards.note("S", json.dumps({**test, "retries": retries_of(item), "at": CLOCK[0]() * 1000}))

    def end(self, item: Any) -> None:
        failures = [each for each in self.reports if each.failed]
        is_skipped = any(each.skipped or hasattr(each, "wasxfail") for each in self.reports)
        has_run = any(each.when == "call" for each in self.reports)
        status = "failed" if failures else "passed" if has_run and not is_skipped else "skipped"
        crash = failures and getattr(failures[0].longrepr, "reprcrash", None)
        message = crash.message if crash else failures[0].longreprtext if failures else None
        guards.note(
            "E", json.dumps({"key": item.nodeid, "status": status, "message": message, "at": CLOCK[0]() * 1000})
        )
        guards.passed_in_test = None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self.begin(item)
        yield
        self.end(item)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        outcome = yield
        if not outcome.excinfo:
            self.reports.append(outcome.get_result())

    def pytest_runtest_logreport(self, report: Any) -> None:
        if hasattr(report, "context"):
            self.reports.append(report)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        """What a shared fixture does may be checked by any test that uses it."""
        is_shared = fixturedef.scope != "function"
        if is_shared:
            guards.note("[")
        yield
        if is_shared:
            guards.note("]")


class Trials(Journal):
    def __init__(self, config: Any) -> None:
        super().__init__(config)
        with open(os.path.join(guards.FOLDER, "plan.json"), encoding="utf-8") as file:
            self.plan = json.load(file)
        config.args = list(dict.fromkeys(step["group"] for step in self.plan["steps"]))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        items = {item.nodeid: item for item in session.items}
        for number, step in enumerate(self.plan["steps"]):
            # xdist adds a test's group to its name.
            item = items.get(step["key"]) or items.get(step["key"].rpartition("@")[0])
            if item is not None:
                write_off(step["off"])
                self.begin(item, number)
                # Only the session's fixtures are kept.
                runtestprotocol(item, log=False, nextitem=session)
                self.end(item)
                write_off(self.plan["between"])
        return True


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: Any) -> Generator[None, Any, None]:
    # The user's reports stay those of the real run.
    for name in ("xmlpath", "htmlpath", "report_log", "json_report", "allure_report_dir") if guards.IS_TRIAL else ():
        setattr(config.option, name, None)
    if guards.IS_TRIAL:
        vars(config.option).update(numprocesses=0, dist="no", tx=[])
    yield


@pytest.hookimpl(trylast=True)
def pytest_configure(config: Any) -> None:
    if hasattr(config, "methodatlas_log"):
        config.pluginmanager.register(Trials(config) if guards.IS_TRIAL else Journal(config))
