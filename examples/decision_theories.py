"""A decision theory and two learning rules of one's own.

refutable decide newcomb --theory examples/decision_theories.py:maximin
refutable check examples/decision_theories.py:maximin
refutable check examples/decision_theories.py:best_response
"""

from refutable.causal import joint
from refutable.decision import DecisionProblem, Round, decision_theory, learning_rule


@decision_theory
def maximin(problem: DecisionProblem) -> dict[object, object]:
    """An option is worth the worst that it might bring about."""

    def worst(option: object) -> object:
        world = problem.world
        outcomes = joint(world, world.utilities, given=problem.seen, do={problem.choice: option})
        return min(sum(payoffs) for payoffs, chance in outcomes.items() if chance)

    return {option: worst(option) for option in problem.options}


@learning_rule
def best_response(round: Round) -> dict[object, object]:
    """All weight flows to the option with the most credit."""
    best = max(round.weights, key=round.credit)
    return {option: (option == best) - weight for option, weight in round.weights.items()}


best_action = best_response.crediting("action")
