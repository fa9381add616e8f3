"""The default search: every case up to a size, and then generated cases beyond it."""

from collections.abc import Callable
from functools import partial

from attrs import Attribute, evolve, field, frozen

from refutable.checkers.exhaustive import exhaustive
from refutable.checkers.space import space
from refutable.checkers.verdict import Verdict
from refutable.properties.statement import AnyProperty
from refutable.spec.errors import InputError

Progress = Callable[[str, str, float], None]
"""Hears what is being checked, the stage, and the share of that stage that is done."""


def _count(_: object, attribute: "Attribute[int | None]", value: int | None) -> None:
    if value is not None and (type(value) is not int or value < 0):
        raise InputError(f"{attribute.name}={value!r} must be a whole number, 0 or more")


@frozen(kw_only=True)
class Search:
    """How far to look. ``None`` takes the family's default, and 0 leaves that stage out.

    A ``max_states`` below the default asks to look no further, so no cases are generated then
    unless ``examples`` says so.
    """

    max_states: int | None = field(default=None, validator=_count)
    examples: int | None = field(default=None, validator=_count)
    seed: int = 0
    progress: Progress = field(default=lambda what, stage, done: None, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        if self.max_states == self.examples == 0:
            raise InputError("with no states and no examples there is nothing to check")

    def __call__(self, property: AnyProperty, subject: object) -> Verdict:
        """Look for a case on which the property fails of the subject."""
        cases = space(property.over)
        bound = cases.default_bound if self.max_states is None else self.max_states
        examples = self.examples
        if examples is None:
            examples = 0 if 0 < bound < cases.default_bound else cases.default_examples
        progress = partial(self.progress, question(property, subject))
        verdicts = [exhaustive(property, subject, bound, progress)] if bound else []
        if examples and not any(verdict.status == "refuted" for verdict in verdicts):
            from refutable.checkers.generated import generated

            verdicts.append(generated(property, subject, examples, self.seed, progress))
        decided = [v for v in verdicts if v.status != "inconclusive"] or verdicts
        return evolve(decided[-1], gathered=tuple(e for v in verdicts for e in v.gathered))


def question(property: AnyProperty, subject: object) -> str:
    """A property and its subject, named for people."""
    return property.name if subject is None else f"{property.name} of {subject}"
