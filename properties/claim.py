"""What a claim is: a sentence from a post, and the parts that must all hold for it to hold."""

import importlib
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

from attrs import field, frozen, validators

from refutable.properties.statement import AnyProperty


@frozen
class ForAll:
    """The property holds of the subject on every case."""

    property: AnyProperty
    subject: object = None


@frozen
class FailsSomewhere:
    """The property fails of the subject on some case, which a search has to find."""

    property: AnyProperty
    subject: object = None


@frozen
class Shipped:
    """Stands for the case in a model file that ships with the package, after ``vary``."""

    name: str
    vary: Callable[[Any], object] = field(default=lambda case: case, repr=False)


@frozen
class OnExample:
    """The property holds of the subject on one named case, which may be ``Shipped``."""

    property: AnyProperty
    subject: object
    case: object
    name: str


@frozen
class Theorem:
    """A statement for all values of some parameters.

    ``goals`` derives what has to be shown from the definitions, and
    ``refutable.checkers.symbolic`` decides it.
    """

    statement: str
    goals: Callable[[], Sequence[object]] = field(repr=False)


Part: TypeAlias = ForAll | FailsSomewhere | OnExample | Theorem


@frozen(kw_only=True)
class Claim:
    """One claim, with our exact reading of it.

    ``whose`` is ``"post"`` for what the author asserts or suggests, and ``"ours"`` for a question
    that the post leaves open. No checker reads ``expected``.
    """

    id: str
    source: str
    statement: str
    reading: str
    parts: Sequence[Part] = field(converter=tuple[Part, ...], validator=validators.min_len(1))
    whose: Literal["post", "ours"] = field(
        default="post", validator=validators.in_(("post", "ours"))
    )
    expected: Literal["holds", "refuted"] = field(
        default="holds", validator=validators.in_(("holds", "refuted"))
    )


@frozen(kw_only=True)
class Post:
    """A post, credited to its author, with the claims that we check."""

    title: str
    author: str
    claims: Sequence[Claim]


POSTS = ("baselines", "loe", "predca")
"""Each is the prefix of its claims' ids, and a package here whose ``claims`` defines ``POST``."""


def post(name: str) -> Post:
    """One of ``POSTS``, imported on demand."""
    found: Post = importlib.import_module(f"refutable.properties.{name}.claims").POST
    return found
