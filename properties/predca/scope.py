"""How a statement about one agent, pair or program becomes a property of a whole scenario.

Every property here takes as its subject a definition to use, or ``None`` for the usual ones.
"""

from collections.abc import Callable, Iterable
from functools import wraps
from itertools import permutations
from typing import Literal, TypeAlias

from attrs import evolve, frozen

from refutable.properties.statement import Cases, Finding, Property, property_of
from refutable.spec.predca.definition import Definition
from refutable.spec.predca.hypothesis import Hypothesis
from refutable.spec.predca.policy import Policy
from refutable.spec.predca.scenario import Scenario

PredcaProperty: TypeAlias = Property[Definition | None, Scenario]
Compared: TypeAlias = Finding | Literal[True]
Findings: TypeAlias = Iterable[Compared]
"""One finding for each comparison made. With none, the case misses the precondition."""


@frozen
class Play:
    """An exhibit: a policy of an agent, with what it is."""

    label: str
    hypothesis: Hypothesis
    agent: str
    policy: Policy


def failure(why: str, *exhibits: Play) -> Finding:
    """What follows ``or`` after a comparison, so that the reason is worded only if it fails."""
    return Finding(False, why, exhibits)


def of_scenario(over: Cases) -> Callable[[Callable[[Scenario], Findings]], PredcaProperty]:
    """Make a property that holds where some comparison is made and none fails."""

    def decorate(compare: Callable[[Scenario], Findings]) -> PredcaProperty:
        @wraps(compare)
        def judge(definition: Definition | None, case: Scenario) -> Compared | None:
            finding = None
            for finding in compare(case if definition is None else case.using(definition)):
                if finding is not True and not finding.holds:
                    break
            return finding

        return property_of(over)(judge)

    return decorate


def _for_each(
    items: Callable[[Hypothesis], Iterable[tuple[str, ...]]],
) -> Callable[[Cases], Callable[[Callable[..., Findings]], PredcaProperty]]:
    def ranging(over: Cases) -> Callable[[Callable[..., Findings]], PredcaProperty]:
        def decorate(compare: Callable[..., Findings]) -> PredcaProperty:
            @wraps(compare)
            def each(case: Scenario) -> Findings:
                for hypothesis in case.hypotheses:
                    where = f"Under {hypothesis.name}: " * (len(case.hypotheses) > 1)
                    for item in items(hypothesis):
                        for found in compare(hypothesis, case.settings, *item):
                            yield found if found is True else evolve(found, why=where + found.why)

            return of_scenario(over)(each)

        return decorate

    return ranging


def agent_names(hypothesis: Hypothesis) -> list[str]:
    """The names of a world's agents."""
    return [agent.name for agent in hypothesis.world.agents]


of_hypothesis = _for_each(lambda hypothesis: [()])
"""For a function of ``(hypothesis, settings)``."""
of_agent = _for_each(lambda hypothesis: zip(agent_names(hypothesis)))
"""For a function of ``(hypothesis, settings, agent)``."""
of_pair = _for_each(lambda hypothesis: permutations(agent_names(hypothesis), 2))
"""For a function of ``(hypothesis, settings, agent, other)``."""
of_program = _for_each(lambda hypothesis: zip(hypothesis.programs))
"""For a function of ``(hypothesis, settings, program)``."""
