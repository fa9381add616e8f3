"""Verdicts, and the evidence that each rests on."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, get_args

from attrs import frozen

from refutable.properties.statement import AnyProperty, Finding

Status: TypeAlias = Literal["holds", "refuted", "inconclusive"]
Kind: TypeAlias = Literal["example", "tested", "exhaustive", "proved", "counterexample"]
"""The kinds of evidence, weakest first."""


@frozen
class Evidence:
    """One piece of evidence. ``summary`` states it for people, with its scope.

    ``cases`` were judged and ``met`` of them met the precondition. ``bound`` is the size up to
    which a search was exhaustive. ``about`` names the part of a claim that it bears on.
    """

    kind: Kind
    summary: str
    scope: str = ""
    cases: int | None = None
    met: int | None = None
    bound: int | None = None
    seed: int | None = None
    about: str = ""


@frozen
class Counterexample:
    """A case on which a property fails of a subject.

    ``smallest_in`` is the scope within which no smaller case fails, if that is known.
    """

    property: AnyProperty
    subject: object
    case: object
    finding: Finding
    smallest_in: str | None = None


@frozen
class Verdict:
    """The answer to one question, with all the evidence gathered.

    ``witness`` is the case that a search found for a claim that some case exists.
    """

    status: Status
    gathered: tuple[Evidence, ...]
    counterexample: Counterexample | None = None
    witness: Counterexample | None = None

    @property
    def evidence(self) -> Evidence:
        """The strongest evidence, leaving aside any that met no case if some other did."""
        return max(self.gathered, key=lambda e: (e.met != 0, get_args(Kind).index(e.kind)))


def worst(statuses: Iterable[Status]) -> Status:
    """The status of a conjunction."""
    found = set(statuses)
    if "refuted" in found:
        return "refuted"
    return "holds" if found == {"holds"} else "inconclusive"


def counted(count: int, noun: str) -> str:
    """``1 state``, ``3,505 states``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
