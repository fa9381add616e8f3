"""Problems in which an agent plays against a copy of its own policy."""

from fractions import Fraction

from refutable.causal import causal_model, chance, equation, utility
from refutable.decision import DecisionProblem


def against_twin(matrix):
    """The agent picks the row, and a twin with its disposition the column."""
    count = len(matrix)
    model = causal_model(
        chance("twin", dict.fromkeys(range(count), Fraction(1, count))),
        equation("action", lambda twin: twin, parents="twin"),
        utility("payoff", lambda a, b: matrix[a][b], parents=["action", "twin"]),
    )
    return DecisionProblem(model, "action")


def against_policy(matrix):
    """The same, but the agent picks a distribution, from which both are drawn."""
    actions = range(len(matrix))

    def drawn(policy):
        return {policy: 1} if policy != "even" else dict.fromkeys(actions, Fraction(1, len(matrix)))

    model = causal_model(
        chance("policy", dict.fromkeys([*actions, "even"], Fraction(1, len(matrix) + 1))),
        chance("action", drawn, parents="policy"),
        chance("twin", drawn, parents="policy"),
        utility("payoff", lambda a, b: matrix[a][b], parents=["action", "twin"]),
    )
    return DecisionProblem(model, "policy", action="action")


def responding(payoff, steps):
    """Action 1 is drawn with probability p, and pays ``payoff(p)``. Action 0 pays nothing."""
    grid = [Fraction(i, steps) for i in range(steps + 1)]
    model = causal_model(
        chance("p", dict.fromkeys(grid, Fraction(1, len(grid)))),
        chance("action", lambda p: {1: p, 0: 1 - p}, parents="p"),
        utility("payoff", lambda p, a: a * payoff(p), parents=["p", "action"]),
    )
    return DecisionProblem(model, "p", action="action")
