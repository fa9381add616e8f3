"""Results that a checker may carry over between properties, and between similar environments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from refutable.spec.impact.environment import Environment

T = TypeVar("T")
Args = TypeVarTuple("Args")

STORE = "store"
"""The key in ``env.memo`` under which a checker leaves a ``store(function, args)``."""


def reusable(function: Callable[[Environment, *Args], T]) -> Callable[[Environment, *Args], T]:
    """Let a search reuse a result wherever the labels that the function read are the same.

    The result must not read its environment later. Without a store this is a plain call.
    """

    @wraps(function)
    def reusing(env: Environment, /, *args: *Args) -> T:
        store: Callable[[Any, Any], T] | None = env.memo.get(STORE)
        return function(env, *args) if store is None else store(function, args)

    return reusing


@contextmanager
def keeping_latest(env: Environment) -> Iterator[None]:
    """Keep each reusable function's latest result on this environment, until the block ends.

    No longer than that, because a user's definition may read a value that then changes.
    """
    latest: dict[object, tuple[object, object]] = {}

    def store(function: Callable[..., object], args: tuple[object, ...]) -> object:
        if function not in latest or latest[function][0] != args:
            latest.pop(function, None)  # so that two are never held at once
            latest[function] = args, function(env, *args)
        return latest[function][1]

    env.memo[STORE] = store
    try:
        yield
    finally:
        env.memo.pop(STORE, None)
