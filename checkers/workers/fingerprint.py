"""A digest of what a definition does, the same in every process and wherever its file lies.

It follows code, constants, closures, and the globals and modules of a user that the code names.
Pickles will not do: they vary with the order of sets, and with which equal objects are one.
"""

import copyreg
import hashlib
from collections.abc import Iterator
from functools import cached_property
from types import (
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any

import attrs

from refutable.checkers.workers.origin import (
    codes,
    contents,
    is_everywhere,
    is_ours,
    is_users,
    late_imports,
)
from refutable.checkers.workers.parcel import CACHED

_BOOKKEEPING = ("__module__", "__file__", "__name__", "__package__", "__firstlineno__")
_BOOKKEEPING_OF_CLASSES = ("_abc_impl", "__slotnames__", "__dataclass_fields__", "__attrs_attrs__")


def fingerprint(thing: object) -> str:
    """The digest. It raises if some part, such as an open file, cannot be described.

    >>> fingerprint(lambda x: x + 1) == fingerprint(lambda x: x + 1) != fingerprint(lambda x: x + 2)
    True
    """
    return _digest(thing, {})


def _digest(top: object, seen: dict[int, tuple[int, object]]) -> str:
    digest = hashlib.sha256()
    pending: list[Any] = [top]
    while pending:
        thing = pending.pop()
        if type(thing) is int:
            word = hex(thing)
        elif type(thing) in (str, bytes, bool, float, complex) or thing is None or thing is ...:
            word = repr(thing)
        elif type(thing) in (set, frozenset):
            outer = {**seen, id(thing): (-1, thing)}
            word = f"set {sorted(_digest(member, dict(outer)) for member in thing)}"
        elif id(thing) in seen:
            word = f"again {seen[id(thing)][0]}"
        else:
            if not isinstance(thing, tuple):  # whether equal tuples are one object is chance
                seen[id(thing)] = len(seen), thing
            parts = _parts(thing)
            word = f"{type(thing).__qualname__} of {len(parts)}"
            pending += parts
        digest.update(f"{word}\n".encode())
    return digest.hexdigest()


def _parts(thing: Any) -> list[object]:
    if type(thing) in (tuple, list):
        return list(thing)
    if type(thing) in (dict, MappingProxyType):
        return list(thing.items())
    if isinstance(thing, CodeType):
        names = thing.co_names, thing.co_varnames, thing.co_freevars
        counts = thing.co_argcount, thing.co_kwonlyargcount, thing.co_flags
        return [thing.co_code, thing.co_exceptiontable, thing.co_consts, names, counts]
    if isinstance(thing, FunctionType):
        return _of_function(thing)
    if isinstance(thing, ModuleType):
        return _named(contents(thing)) if is_users(thing) else [thing.__name__]
    if isinstance(thing, type):
        if is_everywhere(thing.__module__) and "<locals>" not in thing.__qualname__:
            return [thing.__module__, thing.__qualname__]
        return [thing.__name__, thing.__bases__, *_named(vars(thing))]
    if isinstance(thing, CACHED | staticmethod | classmethod):
        return [thing.__wrapped__]
    if isinstance(thing, property):
        return [thing.fget, thing.fset]
    if isinstance(thing, cached_property):
        return [thing.func]
    if isinstance(thing, GetSetDescriptorType | MemberDescriptorType):
        return [thing.__name__]
    if is_ours(type(thing).__module__) and attrs.has(type(thing)):  # without what it has cached
        return [type(thing), *attrs.astuple(thing, recurse=False)]
    reduce = copyreg.dispatch_table.get(type(thing))
    reduced = reduce(thing) if reduce else thing.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _of_function(function: FunctionType) -> list[object]:
    code, home = function.__code__, function.__globals__.get("__name__")
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    held = [cells, function.__defaults__, function.__kwdefaults__]
    if is_everywhere(home):
        is_made = "<locals>" in code.co_qualname
        return [home, code.co_qualname, code.co_firstlineno, *(held if is_made else ())]
    names = {name for nested in codes(code) for name in nested.co_names}
    used = {name: value for name, value in function.__globals__.items() if name in names}
    return [code, held, _named(vars(function)), _named(used), _named(late_imports(function))]


def _named(names: Any) -> list[object]:
    skipped = (*_BOOKKEEPING, *_BOOKKEEPING_OF_CLASSES)
    return [(name, names[name]) for name in sorted(names) if name not in skipped]
