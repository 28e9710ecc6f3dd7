"""Writes down what pytest does, one event a line. It decides nothing."""

from __future__ import annotations

import json
import os
import shlex
import time
from collections.abc import Generator
from typing import Any

import pytest

SESSION = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
OPTIONS = ("keyword", "markexpr", "deselect", "ignore", "ignore_glob", "lf")
LOADED_AT = int(time.time() * 1000)


class Log:
    def __init__(self, config: Any, path: str) -> None:
        self.config = config
        self.file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        # xdist passes its workers' reports on, but not what they have collected or tried again.
        self.is_worker = hasattr(config, "workerinput")

    def write(self, event: str, **facts: Any) -> None:
        os.write(self.file, (json.dumps({"event": event, **facts}, default=str) + "\n").encode())

    def path_of(self, node_id: str) -> str:
        return os.path.join(str(self.config.rootpath), node_id.split("::")[0])

    def pytest_sessionstart(self) -> None:
        if self.is_worker:
            return
        given = self.config.invocation_params
        typed = [*map(str, given.args), *shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))]
        paths = [os.path.join(given.dir, each) for each in self.config.args if each in typed]
        options = {name: self.config.getoption(name, None) for name in OPTIONS}
        self.write("start", at=LOADED_AT, typed=typed, paths=paths, options=options)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_pycollect_makeitem(self) -> Generator[None, Any, None]:
        outcome = yield
        made = None if outcome.excinfo else outcome.get_result()
        for item in made if isinstance(made, list) else [made]:
            if isinstance(item, pytest.Item):
                self.pytest_itemcollected(item)

    def pytest_itemcollected(self, item: Any) -> None:
        if getattr(self.config, "workerinput", {}).get("workerid", "gw0") == "gw0":
            self.write("made", id=item.nodeid, path=self.path_of(item.nodeid))

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.write("collected", id=report.nodeid, path=self.path_of(report.nodeid), outcome=report.outcome)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any) -> Generator[None, Any, None]:
        outcome = yield
        if not outcome.excinfo and outcome.get_result().failed:
            self.write("attempt-failed", id=item.nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if not self.is_worker and (report.when == "call" or not report.passed):
            self.write(
                "report",
                id=report.nodeid,
                path=self.path_of(report.nodeid),
                phase=report.when,
                outcome=report.outcome,
                expectsFailure=hasattr(report, "wasxfail"),
                message=getattr(getattr(report.longrepr, "reprcrash", None), "message", None),
                isSubtest=hasattr(report, "context"),
            )

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: Any, exitstatus: int) -> None:
        if not self.is_worker:
            limit = self.config.getoption("maxfail")
            is_stopped = bool(session.shouldfail or (limit and session.testsfailed >= limit))
            self.write("end", status=int(exitstatus), isStopped=is_stopped)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: Any) -> None:
    # A pytest that a test starts is a part of that test.
    if "METHODATLAS_RUNNER" not in os.environ:
        os.environ["METHODATLAS_RUNNER"] = os.path.join(SESSION, f"pytest-{time.time_ns()}-{os.getpid()}.jsonl")
        config.add_cleanup(lambda: os.environ.pop("METHODATLAS_RUNNER", None))
    elif not hasattr(config, "workerinput") or "PYTEST_CURRENT_TEST" in os.environ:
        return
    config.methodatlas_log = os.environ["METHODATLAS_RUNNER"]
    if config.methodatlas_log.startswith(SESSION) and "METHODATLAS_TRIAL" not in os.environ:
        config.pluginmanager.register(Log(config, config.methodatlas_log))
