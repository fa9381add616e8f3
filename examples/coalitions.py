"""A precursor relation that catches redundant creators.

refutable check examples/coalitions.py:with_coalitions
refutable predca redundant-creators --using examples/coalitions.py:with_coalitions
"""

from itertools import combinations

from refutable.predca import Hypothesis, is_precursor, may_exist, precursor_relation


@precursor_relation
def with_coalitions(hypothesis: Hypothesis, agent: str, other: str) -> bool:
    """A precursor could have prevented the other, once some coalition had agreed to stand aside."""
    rest = [a.name for a in hypothesis.world.agents if a.name not in (agent, other)]
    coalitions = (group for size in range(len(rest) + 1) for group in combinations(rest, size))
    return may_exist(hypothesis, other) and any(
        is_precursor(hypothesis.idling(*group), agent, other) for group in coalitions
    )
