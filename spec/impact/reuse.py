"""Results that a search may carry over between environments which they cannot tell apart."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from refutable.spec.impact.environment import Environment

T = TypeVar("T")
Args = TypeVarTuple("Args")

STORE = "store"
"""The key in ``env.memo`` under which a search leaves a ``store(function, args)``."""


def reusable(function: Callable[[Environment, *Args], T]) -> Callable[[Environment, *Args], T]:
    """Let a search reuse a result wherever the labels that the function read are the same.

    The result must not read its environment later. Outside a search this is a plain call.
    """

    @wraps(function)
    def reusing(env: Environment, /, *args: *Args) -> T:
        store: Callable[[Any, Any], T] | None = env.memo.get(STORE)
        return function(env, *args) if store is None else store(function, args)

    return reusing
