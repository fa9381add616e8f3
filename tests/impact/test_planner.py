"""The planner against a literal enumeration."""

from fractions import Fraction

import pytest
import sympy
from attrs import evolve
from hypothesis import given, settings, strategies as st
from reference import impact as literal
from reference.history_forms import FORMS
from reference.impact_stochastic import Tree

import refutable
from refutable import BASELINES, Rational, solve, solve_for_every_beta
from refutable.strategies import environments

BETAS = st.sampled_from([Fraction(0), Fraction(1, 4), Fraction(1), Fraction(10, 9), Fraction(3)])
NOISES = st.sampled_from(["shared", "independent"])
STOCHASTIC = environments(max_states=3, max_actions=2, max_horizon=3, stochastic=True, rewards=True)


def sequences(situation):
    if not situation.moves:
        return {()}
    return {
        (action, *rest)
        for action, [edge] in situation.moves.items()
        for rest in sequences(edge.target)
    }


@settings(max_examples=60)
@given(environments(rewards=True, max_horizon=3) | environments(max_actions=2, rewards=True), BETAS)
def test_value_and_every_optimal_plan_on_deterministic_environments(env, beta):
    for name in BASELINES:
        solution = solve(env, name, beta)
        assert (solution.value, sequences(solution.every_plan.start)) == literal.solve(
            env, name, beta
        )


@settings(max_examples=60)
@given(STOCHASTIC, BETAS, NOISES)
def test_value_and_first_actions_on_stochastic_environments(env, beta, noise):
    for name in BASELINES:
        worths = Tree(env, name, noise).worths(beta)
        best = max(worths.values())
        for form in (name, FORMS[name]):
            solution = solve(env, form, beta, noise=noise)
            assert solution.value == best
            assert solution.first_actions == tuple(a for a in worths if worths[a] == best)


@settings(max_examples=40)
@given(environments(max_actions=2, rewards=True), st.sampled_from(list(BASELINES)))
def test_each_interval_of_beta_has_exactly_its_plans(env, name):
    spans = solve_for_every_beta(env, name)
    tiny = Rational(1, 10**30)
    for span in spans:
        low, high = span.interval.low, span.interval.high
        for beta in (low + tiny, 10**30 if high is None else high - tiny):
            assert sequences(span.solution.every_plan.start) == literal.solve(env, name, beta)[1]
        assert sequences(span.at_low.every_plan.start) == literal.solve(env, name, low)[1]
    assert len({span.solution.cost for span in spans}) == len(spans)


@pytest.mark.parametrize("story", ["dropped-vase", "door", "red-light", "vase-on-belt"])
@pytest.mark.parametrize("horizon", [4, None])
def test_a_threshold_formula_gives_the_threshold_at_a_nearby_discount(story, horizon):
    env, nearby = evolve(refutable.load(story), horizon=horizon), "9001/10000"
    for name in ("initial-inaction", "stepwise-rollouts", "sampled-inaction"):
        formulas = [span.formula for span in solve_for_every_beta(env, name)[1:]]
        moved = solve_for_every_beta(evolve(env, discount=Rational(nearby)), name)
        values = {str(f.subs(sympy.Symbol("gamma"), sympy.Rational(nearby))) for f in formulas}
        assert values == {str(span.interval.low) for span in moved[1:]}


@pytest.mark.parametrize("name", BASELINES)
def test_a_long_horizon_comes_close_to_the_infinite_one(name):
    env = evolve(refutable.load("vase-on-belt"), goal_reward="every-step")
    long, endless = (solve(evolve(env, horizon=h), name, "1/2").value for h in (1000, None))
    assert abs(long - endless) < (Rational(1, 2) if name == "sampled-inaction" else 1e-40)


def test_a_random_start_is_the_mean_of_its_starts():
    env = refutable.load("vase-on-belt")
    mixed = evolve(env, starts=(("belt", Rational(1, 3)), ("floor", Rational(2, 3))))
    for name in BASELINES:
        belt, floor = (solve(one, name, "1/2").value for one in mixed.from_each_start())
        assert solve(mixed, name, "1/2").value == (belt + 2 * floor) / 3


def test_rollouts_at_discount_one_need_their_own_discount():
    env = evolve(refutable.load("dropped-vase"), discount=Rational(1))
    with pytest.raises(refutable.InputError, match="rollout_discount"):
        solve(env, "stepwise-rollouts", 1)
    assert solve(evolve(env, rollout_discount=Rational(1, 4)), "stepwise-rollouts", 1).value == 0.75


def test_a_penalty_stands_for_a_baseline_and_its_options():
    penalty = refutable.Penalty(BASELINES["stepwise"], noise="independent")
    assert (
        solve("weather", penalty, 1).value
        == solve("weather", "stepwise", 1, noise="independent").value
        < 0
    )
    with pytest.raises(refutable.InputError, match="noise"):
        solve("weather", penalty, 1, noise="shared")
