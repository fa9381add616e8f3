"""What a theorem has to show: relations between expressions, under stated assumptions."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from attrs import field, frozen, validators

Relation: TypeAlias = Literal["==", "!=", "<", "<=", ">", ">="]


@frozen
class Goal:
    """``left relation right`` is defined and true for all real values that meet ``given``.

    The sides are sympy expressions or exact numbers, and ``given`` holds sympy relations.
    ``about`` says in words what the left side is.
    """

    about: str
    left: Any
    relation: Relation = field(validator=validators.in_(("==", "!=", "<", "<=", ">", ">=")))
    right: Any = 0
    given: Sequence[Any] = field(default=(), converter=tuple[Any, ...])
