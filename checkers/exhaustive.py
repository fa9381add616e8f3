"""Check a property on every listed case up to a size."""

from collections.abc import Callable
from functools import partial

from attrs import frozen

from refutable.checkers.example import confirm, fails
from refutable.checkers.space import space
from refutable.checkers.verdict import Counterexample, Evidence, Verdict, counted
from refutable.properties.statement import AnyProperty
from refutable.spec.errors import DefinitionError, TooLarge


@frozen
class Tally:
    """What one shard held: how many cases, how many met the precondition, or the first failure."""

    cases: int = 0
    met: int = 0
    failure: object = None


def scan(property: AnyProperty, subject: object, size: int, shard: int) -> Tally:
    """Judge one shard."""
    listed = space(property.over)
    cases = met = 0
    try:
        for finding, weight in listed.sweep(size, shard, partial(property, subject)):
            if finding is not None and not finding.holds:
                break
            cases += weight
            met += weight * (finding is not None)
        else:
            return Tally(cases, met)
    except DefinitionError:
        if not any(fails(property, subject, case) for case in listed.cases(size, shard)):
            raise
    # A sweep may reorder and merge cases, so the first failure is looked for case by case.
    for case in listed.cases(size, shard):
        if fails(property, subject, case):
            return Tally(failure=case)
    raise DefinitionError(f"{subject} gives different answers on the same case")


def exhaustive(
    property: AnyProperty, subject: object, bound: int, progress: Callable[[str, float], None]
) -> Verdict:
    """Try the sizes in order, so that a counterexample is the smallest in the listed scope."""
    listed = space(property.over)
    if bound > listed.largest_bound:
        limit = counted(listed.largest_bound, listed.unit)
        raise TooLarge(f"an exhaustive search goes up to {limit}; {bound} is past that limit")
    cases = met = 0
    for size in range(1, bound + 1):
        smaller, shards = cases, listed.shards(size)
        for shard in range(shards):
            progress(f"every case of {counted(size, listed.unit)}", shard / shards)
            tally = scan(property, subject, size, shard)
            if tally.failure is not None:
                scope = listed.listed_scope(bound)
                finding = confirm(property, subject, tally.failure)
                summary = f"{counted(size, listed.unit)}, the smallest in scope"
                return Verdict(
                    "refuted",
                    (Evidence("counterexample", summary, scope, cases=smaller, bound=size - 1),),
                    Counterexample(property, subject, tally.failure, finding, scope),
                )
            cases, met = cases + tally.cases, met + tally.met
    summary = (
        f"all {counted(cases, 'case')} up to {counted(bound, listed.unit)} "
        f"({met:,} met the precondition)"
    )
    evidence = Evidence("exhaustive", summary, listed.listed_scope(bound), cases, met, bound)
    return Verdict("holds" if met else "inconclusive", (evidence,))
