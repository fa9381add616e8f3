"""Optimal plans under reward minus β times penalty, for finite and infinite horizons."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from attrs import define, field, frozen

from refutable.spec.errors import InputError, TooLarge
from refutable.spec.exact import ONE, ZERO, Rational
from refutable.spec.impact.environment import Action, Environment, State
from refutable.spec.impact.episode import Episode, Situation, unfold
from refutable.spec.impact.mdp import Choice, optimal_values, worth
from refutable.spec.impact.penalty import Penalty
from refutable.spec.impact.plan import Plan, likeliest_run, plan_along
from refutable.spec.impact.process import Node, Process
from refutable.spec.impact.totals import least, reward_of

MAX_NODE_STEPS = 50_000_000

_Move: TypeAlias = tuple[Rational, Rational, Sequence[tuple[Node, Rational]]]
"""An action's expected reward and penalty, and the next nodes."""
_Best: TypeAlias = Mapping[Node, tuple[Action, ...]]


@frozen(eq=False)
class Solution:
    """The optimal value at one β, and every optimal action in every situation."""

    process: Process = field(repr=False)
    beta: Rational
    value: Rational
    _best: Sequence[_Best] = field(repr=False)

    def actions(self, situation: Situation) -> tuple[Action, ...]:
        """Every optimal action, in the model's order."""
        return self._best[situation.time][situation.node] if situation.node[2] else ()

    def first_choice(self, situation: Situation) -> tuple[Action, ...]:
        """One optimal plan: the noop where that is optimal, and else the first optimal action."""
        actions, noop = self.actions(situation), self.process.env.noop
        return (noop,) if noop in actions else actions[:1]

    @property
    def first_actions_by_start(self) -> dict[State, tuple[Action, ...]]:
        """Every optimal first action, for each state that an episode may start in."""
        return {
            state: self.actions(Situation(0, state, self.process.first_node(state)))
            for state, _ in self.process.env.starts
        }

    @property
    def first_actions(self) -> tuple[Action, ...]:
        """Every action that is optimal on the first step, in some start state."""
        found = {action for actions in self.first_actions_by_start.values() for action in actions}
        return tuple(action for action in self.process.env.actions if action in found)

    @cached_property
    def every_plan(self) -> Episode:
        """The episode under all the optimal plans."""
        return unfold(self.process, self.actions)

    @cached_property
    def one_plan(self) -> Episode:
        """The episode under ``first_choice``."""
        return unfold(self.process, self.first_choice)

    @cached_property
    def cost(self) -> Rational:
        """The expected discounted penalty of ``one_plan``."""
        return least(self.one_plan).expected()

    @cached_property
    def reward(self) -> Rational:
        """The expected discounted reward of ``one_plan``."""
        return least(self.one_plan, amount=reward_of).expected()

    @property
    def plan(self) -> Plan:
        """The likeliest run of ``one_plan``."""
        path = likeliest_run(self.one_plan)
        return plan_along(self.process.env, "an optimal plan", path, self.cost)


@define
class Planner:
    """Dynamic programming over (state, memory). The graph is built once and serves every β."""

    process: Process
    _moves: dict[tuple[Node, bool], list[_Move]] = field(init=False, factory=dict)
    _layers: list[Sequence[Node]] = field(init=False, factory=list)

    @classmethod
    def of(cls, env: Environment, penalty: Penalty) -> "Planner":
        """The planner for an environment under a penalty."""
        return cls(Process(env, penalty))

    def solve(self, beta: Rational) -> Solution:
        """Maximise the expected discounted sum of reward − β · penalty."""
        if beta < 0:
            raise InputError(f"beta is {beta}; it must be 0 or more")
        return self._maximise(ONE, beta)

    def cheapest(self) -> Solution:
        """Minimise the penalty, whatever the reward."""
        return self._maximise(ZERO, ONE)

    def _maximise(self, alpha: Rational, beta: Rational) -> Solution:
        env = self.process.env
        firsts = [(self.process.first_node(state), p) for state, p in env.starts]
        weighed: dict[tuple[Node, bool], list[Choice[Node]]] = {}

        def choices(node: Node, at_horizon: bool = False) -> list[Choice[Node]]:
            if (found := weighed.get((node, at_horizon))) is None:
                found = weighed[node, at_horizon] = [
                    (alpha * reward - beta * penalty, nexts)
                    for reward, penalty, nexts in self._moves_of(node, at_horizon)
                ]
            return found

        shared: dict[tuple[Action, ...], tuple[Action, ...]] = {}

        def back_up(
            nodes: Sequence[Node], later: Mapping[Node, Rational], at_horizon: bool
        ) -> tuple[dict[Node, Rational], _Best]:
            values, best = {}, {}
            for node in nodes:
                worths = [worth(c, later, env.discount) for c in choices(node, at_horizon)]
                value = values[node] = max(worths, default=ZERO)
                actions = tuple([a for a, w in zip(env.actions, worths) if w == value])  # noqa: B905
                best[node] = shared.setdefault(actions, actions)
            return values, best

        if env.horizon is None:
            values = optimal_values([node for node, _ in firsts], choices, env.discount)
            layers = [back_up(list(values), values, False)[1]]
        else:
            *nodes, ends = self._layered([node for node, _ in firsts], env.horizon)
            values, layers = dict.fromkeys(ends, ZERO), []
            for time in reversed(range(env.horizon)):
                values, best = back_up(nodes[time], values, time + 1 == env.horizon)
                layers.append(layers[-1] if layers and layers[-1] == best else best)
            layers.reverse()
        return Solution(self.process, beta, worth((ZERO, firsts), values, ONE), layers)

    def _layered(self, firsts: Sequence[Node], horizon: int) -> Sequence[Sequence[Node]]:
        """The nodes that can be reached at each time from 0 to the horizon."""
        if not self._layers:
            layers, count = [firsts], 0
            for time in range(1, horizon + 1):
                if not (2 <= time < horizon and layers[-1] is layers[-2]):
                    moves = (m for n in layers[-1] for m in self._moves_of(n, time == horizon))
                    later = dict.fromkeys(node for _, _, nexts in moves for node, _ in nexts)
                layers.append(layers[-1] if later.keys() == set(layers[-1]) else list(later))
                if (count := count + len(later)) > MAX_NODE_STEPS:
                    raise TooLarge(
                        f"states times steps is past the limit of {MAX_NODE_STEPS:,}; "
                        "shorten the horizon, or leave it out for an infinite one"
                    )
            self._layers = layers
        return self._layers

    def _moves_of(self, node: Node, at_horizon: bool) -> list[_Move]:
        if (node, at_horizon) not in self._moves:
            self.process.require_few(len(self._moves))
            moves: list[_Move] = []
            for action in self.process.env.actions if node[2] else ():
                reward, penalty, nexts = ZERO, ZERO, dict[Node, Rational]()
                for draw in self.process.draws(node, action, at_horizon):
                    reward += draw.probability * reward_of(draw)
                    penalty += draw.probability * draw.penalty
                    nexts[draw.node] = nexts.get(draw.node, ZERO) + draw.probability
                moves.append((reward, penalty, list(nexts.items())))
            self._moves[node, at_horizon] = moves
        return self._moves[node, at_horizon]
