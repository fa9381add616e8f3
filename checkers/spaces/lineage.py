"""Worlds in which agents bring one another about, by their number of agents."""

from refutable.checkers.predca.enumeration import all_lineages
from refutable.checkers.predca.space import ScenarioSpace

SPACE = ScenarioSpace(
    unit="agent",
    default_bound=3,
    largest_bound=4,
    measure=lambda case: max(1, sum(len(h.world.agents) for h in case.hypotheses)),
    listed=all_lineages,
    listed_as="worlds without noise of up to {} agents that see nothing and output one bit, each "
    "of which exists always or as a function of earlier outputs",
    drawn="lineages",
    drawn_as="lines of up to 5 agents with inputs, and up to 2 noise variables",
)
