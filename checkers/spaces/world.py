"""Worlds of any kind, and three kinds that some properties need: locks, channels and launches."""

from refutable.checkers.predca import enumeration
from refutable.checkers.predca.space import ScenarioSpace

_SMALL = (
    "each a fair coin, a function of up to two others, or the output of a fully observed agent "
    "with at most one input"
)

_LOCKS = ScenarioSpace(
    unit="observation",
    measure=lambda case: max(
        (len(table.choices) for h in case.hypotheses for table in h.programs.values()), default=1
    ),
    default_bound=4,
    largest_bound=8,
    listed=enumeration.all_locks,
    listed_as="every policy at a lock of up to {} observations, with and without its result",
    drawn="locks",
    drawn_as="worlds in which an agent answers one of up to 5 random observations",
)
_CHANNELS = ScenarioSpace(
    default_bound=4,
    largest_bound=5,
    listed=enumeration.all_channels,
    listed_as="worlds of up to {} binary variables, the last the output of an agent who sees the "
    f"one before; the rest all bear on it, {_SMALL}",
    drawn="channels",
    drawn_as="worlds in which one agent's output reaches another through noise",
)
_LAUNCHES = ScenarioSpace(
    default_bound=4,
    largest_bound=6,
    listed=enumeration.all_launches,
    listed_as="worlds of up to {} binary variables in which a partly observed user starts an AI, "
    "with or without a coin for the user to see, a later self, and one result",
    drawn="launches",
    drawn_as="worlds of up to 7 variables in which a partly observed user acts before an AI exists",
)

SPACE = ScenarioSpace(
    default_bound=3,
    largest_bound=4,
    listed=enumeration.all_worlds,
    listed_as="worlds of up to {} binary variables that all bear on the last, which alone is "
    f"visible, {_SMALL}",
    drawn="worlds",
    drawn_as="worlds of up to 6 variables of up to 3 states, with gated and shared calls",
    shapes={"lock": _LOCKS, "channel": _CHANNELS, "launch": _LAUNCHES},
)
