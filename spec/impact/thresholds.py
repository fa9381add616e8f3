"""The β at which two plans tie, as a formula in the discount."""

from typing import TYPE_CHECKING, cast

from attrs import evolve

from refutable.spec.errors import DefinitionError
from refutable.spec.exact import Rational
from refutable.spec.impact.deviation import FEATURES
from refutable.spec.impact.episode import unfold
from refutable.spec.impact.planner import Solution
from refutable.spec.impact.process import Process
from refutable.spec.impact.totals import least, reward_of
from refutable.spec.impact.tracked import Tracked

if TYPE_CHECKING:
    import sympy

MAX_STATES = 30
MAX_SITUATIONS = 60


def threshold_formula(below: Solution, above: Solution) -> "sympy.Expr | None":
    """Where the plans on the two sides of a threshold tie, as a sympy expression in ``gamma``.

    It is the threshold for as long as γ stays near enough for the same two plans to be the best.
    There is none for a large model, for a measure other than the feature count, or for a
    baseline that does more than arithmetic with the discount.
    """
    env, penalty = below.process.env, below.process.penalty
    situations = max(len(side.one_plan.situations) for side in (below, above))
    if len(env.states) > MAX_STATES or situations > MAX_SITUATIONS or penalty.deviation != FEATURES:
        return None
    import sympy

    _, gamma = sympy.field("gamma", sympy.QQ)
    process = Process(evolve(env, discount=cast(Rational, Tracked(env.discount, gamma))), penalty)
    try:
        first, second = (unfold(process, side.first_choice) for side in (below, above))
    except DefinitionError:
        return None
    gain = least(first, amount=reward_of).expected() - least(second, amount=reward_of).expected()
    tie = gain / (least(first).expected() - least(second).expected())
    return sympy.factor(cast(Tracked, tie).formula.as_expr())
