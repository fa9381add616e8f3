"""Check a property on cases that Hypothesis draws, and shrink a failure."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

import hypothesis
from hypothesis.errors import Flaky

from refutable.checkers.example import confirm, fails
from refutable.checkers.exhaustive import Tally
from refutable.checkers.space import space
from refutable.checkers.verdict import Counterexample, Evidence, Verdict, counted
from refutable.properties.statement import AnyProperty, Cases
from refutable.spec.errors import DefinitionError, TooLarge

SHARD = 500
"""Cases are drawn this many at a time, each lot with a seed of its own."""


class _Failed(Exception):
    """Tells Hypothesis to shrink."""


def generated(
    property: AnyProperty,
    subject: object,
    examples: int,
    seed: int,
    progress: Callable[[str, float], None],
) -> Verdict:
    """Draw cases until one fails or ``examples`` have passed."""
    drawn = space(property.over)
    scope = drawn.generated_scope(property.over.shape)
    cases = met = 0
    for done in range(0, examples, SHARD):
        progress("generated cases", done / examples)
        tally = sample(property, subject, min(SHARD, examples - done), f"{seed}/{done}")
        cases, met = cases + tally.cases, met + tally.met
        if (case := tally.failure) is not None:
            summary = (
                f"{counted(drawn.size(case), drawn.unit)}, generated with seed {seed} and shrunk; "
                "not known to be smallest"
            )
            return Verdict(
                "refuted",
                (Evidence("counterexample", summary, scope, cases, met, seed=seed),),
                Counterexample(property, subject, case, confirm(property, subject, case)),
            )
    summary = f"{counted(cases, 'generated case')} ({met:,} met the precondition), seed {seed}"
    evidence = Evidence("tested", summary, scope, cases, met, seed=seed)
    return Verdict("holds" if met else "inconclusive", (evidence,))


def sample(property: AnyProperty, subject: object, examples: int, seed: str) -> Tally:
    """Judge one lot of drawn cases. A case too large to judge is not counted."""
    cases = met = 0
    for case in _drawn(property.over, examples, seed):
        try:
            finding = property(subject, case)
        except TooLarge:
            continue
        except DefinitionError:
            break
        if finding is not None and not finding.holds:
            break
        cases, met = cases + 1, met + (finding is not None)
    else:
        return Tally(cases, met)
    return Tally(cases + 1, met + 1, _shrunk(property, subject, case, examples, seed))


@lru_cache(maxsize=16)
def _drawn(over: Cases, examples: int, seed: str) -> list[object]:
    """Drawing costs more than judging, so properties of one shape share their cases."""
    cases: list[object] = []
    _run(over, examples, seed, cases.append)
    return cases


def _shrunk(
    property: AnyProperty, subject: object, case: object, examples: int, seed: str
) -> object:
    """Draw the same lot again for Hypothesis to shrink, then go on with the space's own moves."""

    def is_failing(candidate: object) -> bool:
        with suppress(TooLarge):
            return fails(property, subject, candidate)
        return False

    def judge(candidate: object) -> None:
        nonlocal case
        if is_failing(candidate):
            case = candidate
            raise _Failed

    with suppress(_Failed, Flaky):  # `confirm` reports a failure that does not repeat
        _run(property.over, examples, seed, judge)
    while (
        simpler := next(filter(is_failing, space(property.over).simpler(case)), None)
    ) is not None:
        case = simpler
    return case


def _run(over: Cases, examples: int, seed: str, judge: Callable[[object], None]) -> None:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=[*hypothesis.HealthCheck],
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(space(over).strategy(over.shape))
    def each(case: object) -> None:
        judge(case)

    each()
