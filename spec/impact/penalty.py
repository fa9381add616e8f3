"""A penalty is a baseline with a deviation measure, and this is what it charges."""

from attrs import define, field, frozen, validators

from refutable.spec.errors import InputError
from refutable.spec.exact import ZERO, Rational
from refutable.spec.impact.baseline import Baseline
from refutable.spec.impact.comparison import Comparison, Mixture, Nearest, Rollouts
from refutable.spec.impact.deviation import FEATURES, Deviation
from refutable.spec.impact.environment import Environment, State
from refutable.spec.impact.mdp import Choice, optimal_values
from refutable.spec.impact.noise import Noise, together


@frozen
class Penalty:
    """A baseline, a deviation measure, and how idle worlds draw their noise."""

    baseline: Baseline
    deviation: Deviation = FEATURES
    noise: Noise = field(default="shared", validator=validators.in_(("shared", "independent")))

    def __str__(self) -> str:
        extras = [self.deviation.name] * (self.deviation != FEATURES)
        extras += ["independent noise"] * (self.noise != "shared")
        return f"{self.baseline.name} ({', '.join(extras)})" if extras else self.baseline.name


def as_penalty(subject: Penalty | Baseline) -> Penalty:
    """A bare baseline stands for itself with the feature count and shared noise."""
    return subject if isinstance(subject, Penalty) else Penalty(subject)


class NoState(Exception):
    """A comparison is, or holds, something that is no state of the environment."""


@define
class Meter:
    """Works out, once each, what a penalty charges for a state against a comparison."""

    env: Environment
    penalty: Penalty
    _charges: dict[tuple[State, Comparison], Rational] = field(init=False, factory=dict)
    _rollouts: dict[tuple[State, ...], Rational] = field(init=False, factory=dict)

    def charge(self, state: State, comparison: Comparison) -> Rational:
        """The penalty of being in ``state``."""
        found = self._charges.get((state, comparison))
        if found is None:
            found = self._charges[state, comparison] = self._work_out(state, comparison)
        return found

    def _work_out(self, state: State, comparison: Comparison) -> Rational:
        match comparison:
            case str() if comparison in self.env.transitions:
                return self.penalty.deviation.function(self.env, state, comparison)
            case Rollouts(str(reference)) if reference in self.env.transitions:
                return self._rolled_out(state, reference)
            case Mixture(weights):
                return sum([weight * self.charge(state, part) for part, weight in weights], ZERO)
            case Nearest(options):
                return min([self.charge(state, option) for option in options])
        raise NoState

    def _rolled_out(self, state: State, reference: State) -> Rational:
        env, noise = self.env, self.penalty.noise
        discount = env.rollout_discount or env.discount
        if discount == 1:
            raise InputError(
                "discount is 1, so rollouts would never converge; set rollout_discount below 1"
            )

        def both_idle(pair: tuple[State, ...]) -> list[Choice[tuple[State, ...]]]:
            nexts = together([env.transitions[world][env.noop] for world in pair], noise)
            return [((1 - discount) * self.charge(*pair), nexts)]

        pair: tuple[State, ...] = (state, reference)
        return optimal_values([pair], both_idle, discount, self._rollouts)[pair]
