"""What switched code calls. It notes what each guard does, and lets through where a file says so."""

from __future__ import annotations

import copy
import functools
import inspect
import os
from collections.abc import Callable
from typing import Any

SESSION = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# A trial has a folder of its own.
FOLDER = os.environ.get("METHODATLAS_TRIAL", SESSION)
IS_TRIAL = FOLDER != SESSION

# Tests replace these.
_open, _read, _write, _close = os.open, os.read, os.write, os.close
_journal = _open(os.path.join(FOLDER, "journal"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
_entries: dict[tuple[str, int], int] = {}
_refusals = 0
_went_on: dict[int, int] = {}
# Where a hook says when a test begins, a guard that lets through is noted once a test.
passed_in_test: set[int] | None = None
by_name: dict[str, Callable[[Any], Any]] = {}


def note(kind: str, what: object = "") -> None:
    try:
        _write(_journal, f"{os.getpid()} {kind} {what}\n".encode())
    except OSError:
        pass  # A daemon closes the files that it inherits.


def switched_off(guard: int) -> list[str]:
    """The step of the trial, and which entries into this guard it lets through."""
    if not IS_TRIAL:
        return []
    file = _open(os.path.join(FOLDER, "off"), os.O_RDONLY)
    words = _read(file, 1 << 20).decode().split()
    _close(file)
    return words if words[1:2] == [str(guard)] else []


def passes(guard: int) -> None:
    if passed_in_test is None or guard not in passed_in_test:
        note("p", guard)
    if passed_in_test is not None:
        passed_in_test.add(guard)


def refuses(guard: int) -> bool:
    global _refusals
    is_off = bool(switched_off(guard))
    _refusals += not is_off
    note("l" if is_off else "r", guard)
    return not is_off


def is_skipped(guard: int) -> bool:
    """A guard around a handler has answered by the time that it is seen to refuse, so a trial skips it."""
    words = switched_off(guard)
    if words:
        entry = _entries[words[0], guard] = _entries.get((words[0], guard), -1) + 1
        if words[2] == "*" or str(entry) in words[2:]:
            note("l", guard)
            return True
    note("e", guard)
    return False


def goes_on(guard: int) -> None:
    _went_on[guard] = _went_on.get(guard, 0) + 1
    note("o", guard)


def then(result: Any, finish: Callable[[Any], Any], fail: Callable[[], bool] = lambda: True) -> Any:
    """Gives a result to `finish`, once it is there. `fail` says whether an exception stands."""
    if not inspect.iscoroutine(result):
        return finish(result)

    async def later() -> Any:
        try:
            value = await result
        except Exception:
            if fail():
                raise
            return None
        return finish(value)

    return later()


def like(original: Any, function: Callable[..., Any]) -> Any:
    """Frameworks read a function's name, signature and attributes, and whether it must be awaited."""

    async def awaited(*args: Any, **options: Any) -> Any:
        result = function(*args, **options)
        return await result if inspect.isawaitable(result) else result

    return functools.wraps(original)(awaited if inspect.iscoroutinefunction(original) else function)


def when(guard: int, refuses_if: bool, value: Any) -> bool:
    if bool(value) == refuses_if:
        return refuses(guard) == refuses_if
    passes(guard)
    return not refuses_if


def call(guard: int, function: Any) -> Any:
    def checked(*args: Any, **options: Any) -> Any:
        before = _refusals

        def finish(value: Any) -> Any:
            # It has refused in some other way than by an exception.
            note("a", guard) if _refusals != before else passes(guard)
            return value

        try:
            result = function(*args, **options)
        except Exception:
            if refuses(guard):
                raise
            return None
        return then(result, finish, lambda: refuses(guard))

    return checked


def enter(guard: int, guarded: Callable[[], Any], skipped: Callable[[], Any]) -> Any:
    if is_skipped(guard):
        return skipped()
    before = _went_on.get(guard)

    def finish(response: Any) -> Any:
        status = response[1] if isinstance(response, tuple) and len(response) > 1 else None
        status = getattr(response, "status_code", status)
        if _went_on.get(guard) == before and isinstance(status, int) and status < 300:
            note("a", guard)
        return response

    return then(guarded(), finish)


def marked(guard: int, handler: Any) -> Any:
    def inner(*args: Any, **options: Any) -> Any:
        goes_on(guard)
        return handler(*args, **options)

    return like(handler, inner)


def decorator(guard: int, decorate: Any) -> Any:
    if isinstance(decorate, (list, tuple)):
        return [decorator(guard, each) for each in decorate]

    @functools.wraps(decorate, updated=())
    def decorating(*args: Any, **options: Any) -> Any:
        handler = args[0] if args else None
        if not (inspect.isroutine(handler) or isinstance(handler, functools.partial)):
            note("s", guard)
            return decorate(*args, **options)
        inner = marked(guard, handler)
        guarded = decorate(inner, *args[1:], **options)
        # It only marks or registers the function, or makes something else of it.
        if guarded is inner or not inspect.isfunction(guarded):
            note("s", guard)
            return guarded
        return like(guarded, lambda *a, **o: enter(guard, lambda: guarded(*a, **o), lambda: handler(*a, **o)))

    return decorating


def hook(guard: int, function: Any) -> Any:
    """It runs before the handler, and refuses by raising or by giving a response."""

    def finish(response: Any) -> Any:
        if response is None:
            goes_on(guard)
        return response

    return like(function, lambda *a, **o: enter(guard, lambda: then(function(*a, **o), finish), lambda: None))


def middleware(guard: int, function: Any) -> Any:
    if not inspect.isroutine(function):
        note("s", guard)
        return function
    if len(inspect.signature(function).parameters) != 2:
        return hook(guard, function)

    def outer(request: Any, call_next: Any) -> Any:
        return enter(guard, lambda: function(request, marked(guard, call_next)), lambda: call_next(request))

    return like(function, outer)


def registering(guard: int, register: Any) -> Any:
    def decorating(function: Any) -> Any:
        register(middleware(guard, function))
        return function

    return decorating


def mixin(guard: int, base: Any) -> tuple[Any, ...]:
    class After:
        def dispatch(self: Any, *args: Any, **options: Any) -> Any:
            goes_on(guard)
            return super().dispatch(*args, **options)  # type: ignore[misc]

    class Before:
        def dispatch(self: Any, *args: Any, **options: Any) -> Any:
            guarded, rest = super().dispatch, super(After, self).dispatch  # type: ignore[misc]
            return enter(guard, lambda: guarded(*args, **options), lambda: rest(*args, **options))

    # A mixin that is itself a view would come after the second mark.
    if hasattr(base, "dispatch") and not hasattr(base, "as_view"):
        return Before, base, After
    note("s", guard)
    return (base,)


def replaced_permissions(guard: int, view: Any) -> list[Any]:
    """What would apply to the view if this list were deleted, where that is known to ask for less."""

    def demands(items: Any) -> list[Any]:
        originals = [getattr(each, "methodatlas_original", each) for each in items]
        return [each for each in originals if not getattr(each, "__name__", "").startswith("IsAuthenticated")]

    declared = [vars(each).get("permission_classes") for each in (view, *type(view).__mro__)]
    lists = [each for each in declared if isinstance(each, (list, tuple))]
    for own, inherited in zip(lists, lists[1:]):
        is_own = any(getattr(each, "methodatlas_guard", None) == guard for each in own)
        kept = demands(inherited)
        if is_own and len(kept) < len(demands(own)) and all(each in demands(own) for each in kept):
            return [each() for each in inherited]
    return []


def permission(guard: int, item: Any) -> Any:
    """One of the classes, objects or dotted names that Django REST framework takes."""
    if isinstance(item, str):
        by_name[item] = lambda found: permission(guard, found)
        return item
    if not isinstance(item, type):
        made = copy.copy(item)
        made.__class__ = permission(guard, type(item))
        made.methodatlas_original = item
        return made

    def asking(name: str) -> Any:
        def ask(self: Any, *args: Any, **options: Any) -> Any:
            try:
                if getattr(item, name)(self, *args, **options):
                    passes(guard)
                    return True
                if refuses(guard):
                    return False
            except Exception:
                if refuses(guard):
                    raise
            # An anonymous request shows nothing of "admins only" where the default refuses it too.
            for each in replaced_permissions(guard, args[1]) if len(args) > 1 and name != "allow_request" else ():
                if not getattr(each, name)(*args, **options):
                    self.message, self.code = getattr(each, "message", None), getattr(each, "code", None)
                    return False
            return True

        return ask

    names = ("has_permission", "has_object_permission", "allow_request")
    members = {name: asking(name) for name in names if hasattr(item, name)}
    # `A | B` is no class, and makes the permission when it is called.
    members = members or {"__call__": lambda self: permission(guard, item.__call__(self))}
    members.update(methodatlas_guard=guard, methodatlas_original=item, __module__=item.__module__)
    equal = {"__eq__": lambda cls, other: other is cls or other is item, "__hash__": lambda cls: hash(item)}
    return type("Switched", (type(item),), equal)(item.__name__, (item,), members)


def permissions(guard: int, items: Any) -> Any:
    return type(items)(permission(guard, item) for item in items)


def named(guard: int, name: str) -> str:
    """A Django middleware, which the settings give by its dotted name."""

    def switched(make: Any) -> Any:
        @functools.wraps(make, updated=())
        def making(get_response: Any) -> Any:
            inner = marked(guard, get_response)
            made = make(inner)
            outer = like(inner, lambda request: enter(guard, lambda: made(request), lambda: get_response(request)))
            for each in ("process_view", "process_exception", "process_template_response"):
                if hasattr(made, each):
                    method = getattr(made, each)
                    setattr(outer, each, hook(guard, method) if each == "process_view" else method)
            return outer

        for each in ("sync_capable", "async_capable"):
            setattr(making, each, getattr(make, each, each == "sync_capable"))
        return making

    by_name[name] = switched
    return name


class Tagged(int):
    """Stands for `use_cache`, which FastAPI hands on as it is."""

    guard = 0


def depends(guard: int, dependency: Any) -> Any:
    if hasattr(dependency, "__metadata__"):
        import typing

        parts = (dependency.__origin__, *(depends(guard, each) for each in dependency.__metadata__))
        return vars(typing)["Annotated"][parts]
    if not hasattr(dependency, "use_cache"):
        return dependency
    # Equal ones would be taken for each other in the cache of `Annotated`.
    own = copy.copy(dependency)
    object.__setattr__(own, "__class__", type(type(own).__name__, (type(own),), {}))
    tag = Tagged(dependency.use_cache)
    tag.guard = guard
    object.__setattr__(own, "use_cache", tag)
    return own
