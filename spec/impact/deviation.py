"""What a deviation measure is, and the default one."""

from collections.abc import Callable

from attrs import field, frozen

from refutable.spec.exact import Rational
from refutable.spec.impact.environment import Environment, State


@frozen
class Deviation:
    """A measure d(state, reference) of how far the real state is from a baseline state."""

    name: str
    function: Callable[[Environment, State, State], Rational] = field(repr=False)


def differing_features(env: Environment, state: State, reference: State) -> Rational:
    """The number of features in which two states differ."""
    theirs = env.features[reference]
    return Rational(sum([value != theirs[name] for name, value in env.features[state].items()]))


FEATURES = Deviation("features", differing_features)
