"""Ratifiable policies, after Bell, Linsefors, Oesterheld and Skalse (NeurIPS 2021).

A policy is ratifiable if each action that it plays is optimal while the world responds to it.
"""

from refutable.spec.causal.inference import expectation
from refutable.spec.causal.model import Assignment, CausalModel
from refutable.spec.causal.quantity import Quantity, simplified
from refutable.spec.causal.variable import State
from refutable.spec.decision.conditions import when
from refutable.spec.decision.equilibria import Equilibria, Mixtures, equilibria
from refutable.spec.decision.problem import DecisionProblem
from refutable.spec.decision.response import Figures, NoResponse, Weights, at_option, to_actions


def ratifiable(problem: DecisionProblem) -> Equilibria:
    """The ratifiable policies, as mixtures of actions, in one situation.

    If the model does not say how the world responds to every mixture, only the policies for which
    it does are tried, and the answer is marked incomplete.
    """
    try:
        response = to_actions(problem, _utility)
    except NoResponse:
        return Equilibria(tuple(_among_options(problem)), complete=False)

    def payoffs(policy: Weights) -> dict[State, Quantity]:
        return {action: simplified(at[None]) for action, at in response.at(policy).items()}

    found = equilibria(
        problem.actions, payoffs, response.degree, problem.assumptions, unbeaten=True
    )
    if found.complete or not problem.is_over_distributions:
        return found
    known = [corner for each in found.found for corner in each.corners]
    more = [each for each in _among_options(problem) if each.corners[0] not in known]
    return Equilibria((*found.found, *more), complete=False)


def action_values(problem: DecisionProblem, option: State) -> dict[State, Quantity]:
    """The expected utility of each action, while the world responds to one option."""
    return {action: at[None] for action, at in at_option(problem, option, _utility).items()}


def _among_options(problem: DecisionProblem) -> list[Mixtures]:
    found = []
    for option in (option for option in problem.options if problem.habits[option] != 0):
        policy, values = problem.distribution(option), action_values(problem, option)
        gaps = (values[a] - other for a in policy if policy[a] != 0 for other in values.values())
        if (condition := when(gaps, ">=", problem.assumptions)) is not False:
            found.append(Mixtures((policy,), condition))
    return found


def _utility(model: CausalModel, given: Assignment, do: Assignment) -> Figures:
    return {None: expectation(model, given=given, do=do)}
