"""Whose code is whose. Ours and what is installed is the same in every process; a user's is not."""

import dis
import importlib
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

CACHED: Any = type(cache(print))
"""The type of a function under ``functools.cache``."""


def is_ours(module: object) -> bool:
    """Whether this is the name of a module of this package."""
    return isinstance(module, str) and module.partition(".")[0] == "refutable"


def is_users(module: object) -> bool:
    """Whether a module is Python that is not installed, or that holds definitions, and not ours."""
    if type(module) is not ModuleType or is_ours(module.__name__):
        return False
    names = vars(module)
    if isinstance(file := names.get("__file__"), str):
        kinds = map(type, list(names.values()))
        return file.lower().endswith(".py") and (
            _is_loose(file) or any(is_ours(kind.__module__) for kind in kinds)
        )
    return any(map(_is_loose, names.get("__path__", ())))


def is_everywhere(name: object) -> bool:
    """Whether this is the name of a module that any worker can import."""
    module = sys.modules.get(name) if isinstance(name, str) and name != "__main__" else None
    return module is not None and not is_users(module)


def contents(module: ModuleType) -> dict[str, object]:
    """What a module defines, without what the import system put there."""
    skipped = ("__builtins__", "__cached__", "__loader__", "__spec__", "__path__")
    return {name: value for name, value in vars(module).items() if name not in skipped}


def codes(code: CodeType) -> Iterator[CodeType]:
    """Some code, and all that is nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def late_imports(function: FunctionType) -> dict[str, ModuleType]:
    """The user's modules that a function imports in its body, imported now."""
    found: dict[str, ModuleType] = {}
    for code in codes(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                with suppress(Exception, SystemExit):  # it fails again if the function gets there
                    name = "." * level.argval + step.argval
                    name = importlib.util.resolve_name(
                        name, function.__globals__.get("__package__")
                    )
                    found |= _imported(name, members.argval or ())
    return found


def _imported(name: str, members: tuple[str, ...]) -> dict[str, ModuleType]:
    top = name.partition(".")[0]
    spec = None if is_ours(top) else importlib.util.find_spec(top)
    places = (
        [spec.origin] if spec and spec.has_location else spec and spec.submodule_search_locations
    )
    if not any(_is_loose(str(place)) for place in places or ()):
        return {}
    importlib.__import__(name, fromlist=members)
    parts = name.split(".")
    names = [".".join(parts[: count + 1]) for count in range(len(parts))]
    return {each: sys.modules[each] for each in names if is_users(sys.modules[each])}


@cache
def _is_loose(path: str) -> bool:
    return not os.path.realpath(path).startswith(_libraries())


@cache
def _libraries() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [p for p in [*site.getsitepackages(), *sys.path] if str(p).endswith("-packages")]
    return tuple(os.path.join(os.path.realpath(folder), "") for folder in folders)
