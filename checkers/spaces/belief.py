"""Beliefs about who started the AI, by their number of hypotheses."""

from refutable.checkers.predca.enumeration import all_beliefs
from refutable.checkers.predca.space import ScenarioSpace

SPACE = ScenarioSpace(
    unit="possible world",
    default_bound=2,
    largest_bound=4,
    measure=lambda case: len(case.hypotheses),
    listed=all_beliefs,
    listed_as="beliefs in up to {} of 12 players at Lock(4) who start an AI (honest or not, near "
    "or far, with 2 to 4 keys right), under four ranges of credence",
    drawn="scenarios",
    drawn_as="credal sets over up to 3 worlds with an AI, with random filters",
)
