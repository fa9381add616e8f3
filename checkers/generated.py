"""Check a property on cases that Hypothesis draws, and shrink a failure."""

from collections.abc import Callable
from contextlib import suppress

import hypothesis
from hypothesis.errors import Flaky

from refutable.checkers.example import confirm, fails
from refutable.checkers.space import space
from refutable.checkers.verdict import Counterexample, Evidence, Verdict, counted
from refutable.properties.statement import AnyProperty
from refutable.spec.errors import DefinitionError, TooLarge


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
    drawn = space(property.over.family)
    cases = met = 0
    failures: list[object] = []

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
    @hypothesis.given(drawn.strategy(property.over.shape))
    def judge(case: object) -> None:
        nonlocal cases, met
        progress("shrinking" if failures else "generated cases", cases / examples)
        try:
            finding = property(subject, case)
            failed = finding is not None and not finding.holds
        except TooLarge:
            return  # not judged, so not counted
        except DefinitionError:
            failed = True
        if not failures:
            cases += 1
            met += failed or finding is not None
        if failed:
            failures.append(case)
            raise _Failed

    with suppress(_Failed, Flaky):  # `confirm` reports a failure that does not repeat
        judge()
    scope = drawn.generated_scope(property.over.shape)
    if not failures:
        summary = f"{counted(cases, 'generated case')} ({met:,} met the precondition), seed {seed}"
        evidence = Evidence("tested", summary, scope, cases, met, seed=seed)
        return Verdict("holds" if met else "inconclusive", (evidence,))
    case = _simplest(property, subject, failures[-1])
    summary = (
        f"{counted(drawn.size(case), drawn.unit)}, generated with seed {seed} and shrunk; "
        "not known to be smallest"
    )
    return Verdict(
        "refuted",
        (Evidence("counterexample", summary, scope, cases, met, seed=seed),),
        Counterexample(property, subject, case, confirm(property, subject, case)),
    )


def _simplest(property: AnyProperty, subject: object, case: object) -> object:
    """Go on shrinking with the moves that the space knows and Hypothesis cannot see."""
    while True:
        for simpler in space(property.over.family).simpler(case):
            with suppress(TooLarge):
                if fails(property, subject, simpler):
                    case = simpler
                    break
        else:
            return case
