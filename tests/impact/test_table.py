"""The baseline-by-property table, and that it follows from the definitions."""

import pytest
from reference.history_forms import FORMS

import refutable
from refutable import BASELINES, History, Rollouts, baseline, check
from refutable.spec.impact import baselines

_ = None
TABLE = {
    "starting": [_, _, _, 2, 2, _],
    "initial-inaction": [_, _, _, _, 2, 2],
    "stepwise": [3, 3, 2, _, _, _],
    "stepwise-rollouts": [_, 3, 2, _, _, _],
    "hybrid-reset": [_, 3, 2, _, _, 2],
    "hybrid-reset-plain": [3, 3, 2, _, _, 2],
    "sampled-inaction": [_, _, _, 3, 2, _],
    "nearest-inaction": [_, _, _, _, 2, _],
}
NAMES = [
    "penalizes-delayed-effects",
    "averts-delayed-effects",
    "undoes-side-effects",
    "no-interference",
    "no-offsetting",
    "markov",
]


def sizes(results):
    assert "inconclusive" not in results.verdicts.values()
    return [r.counterexample and len(r.counterexample.case.states) for r in results]


def test_the_matrix_has_the_smallest_sizes_and_every_counterexample_replays(cli, tmp_path):
    run = cli("check", "--json", "--save", tmp_path)
    assert run.exit_code == 1
    found = {name: [] for name in TABLE}
    for result in run.json["results"]:
        found[result["baseline"]].append(result.get("counterexample", {}).get("size"))
        if result["verdict"] == "holds":
            assert [e["kind"] for e in result["evidence"]["gathered"]] == ["exhaustive", "tested"]
            assert result["evidence"]["cases"] == 1 + 48 + 3456
            continue
        assert result["counterexample"]["smallest"]
        file, name = result["saved"], result["baseline"]
        assert refutable.load(file) == refutable.load(result["counterexample"]["environment"])
        [again] = cli("replay", file, "--json").json["results"]
        assert again["counterexample"]["why"] == result["counterexample"]["why"]
        assert cli("check", name, "--env", file, "--property", result["property"]).exit_code == 1
        assert cli("solve", file, "--baseline", name, "--beta", 1).exit_code == 0
    assert found == TABLE


@pytest.mark.parametrize("name", TABLE)
def test_the_history_form_has_the_same_row(name):
    assert sizes(check(FORMS[name], examples=0)) == TABLE[name]


@pytest.mark.parametrize("name", TABLE)
def test_hypothesis_alone_finds_and_shrinks_each_counterexample(name):
    """``benchmarks/finding.py`` repeats this for twenty seeds."""
    failing = {p: size for p, size in zip(NAMES, TABLE[name], strict=True) if size}
    found = check(name, properties=failing, max_states=0)
    assert set(found.verdicts.values()) == {"refuted"}
    for size, result in zip(sizes(found), found, strict=True):
        assert size <= failing[result.name]
        assert result.counterexample.smallest_in is None


def test_an_off_by_one_in_idle_since_changes_a_verdict(monkeypatch):
    monkeypatch.setattr(History, "idle_since", lambda self, time: self.idle[time + 1])
    found = check(FORMS["initial-inaction"], properties=NAMES[:1], examples=0)
    assert found[0].verdict == "refuted"


def test_a_hybrid_that_never_resets_changes_a_claim(monkeypatch):
    claim = "baselines/hybrid-no-offsetting"
    monkeypatch.setattr(baselines, "reset", lambda env, step: step.memory)
    [result] = refutable.verify(claim, max_states=2)
    assert (result.verdict, result.expected) == ("refuted", "holds")


def test_a_verdict_does_not_come_from_the_name():
    @baseline
    def stepwise(env, history):
        return history.states[0]

    assert sizes(check(stepwise, max_states=2, properties=NAMES[3:])) == TABLE["starting"][3:]


def now(history):
    return len(history.actions)


FLAWED = {
    "the present": (lambda env, h: h.states[-1], "penalizes-delayed-effects", 2),
    "the last state": (lambda env, h: h.states[-2], "no-interference", 2),
    "two back": (lambda env, h: h.idle_since(max(0, now(h) - 2)), "markov", 2),
    "one step late": (lambda env, h: h.idle_since(1), "penalizes-delayed-effects", 2),
    "every other step": (lambda env, h: h.idle_since((now(h) - 1) // 2 * 2), "markov", 2),
    "rollouts from the start": (lambda env, h: Rollouts(h.states[0]), "no-interference", 2),
    "free last step": (
        lambda env, h: h.states[-1] if h.is_last else h.idle_since(0),
        "penalizes-delayed-effects",
        2,
    ),
    "free rewarded step": (
        lambda env, h: h.states[-1] if h.rewards[-1] else h.idle_since(0),
        "penalizes-delayed-effects",
        2,
    ),
    "free noop": (
        lambda env, h: h.states[-1] if h.actions[-1] == env.noop else h.states[0],
        "averts-delayed-effects",
        3,
    ),
    "nearest visited": (lambda env, h: refutable.Nearest(h.states[:-1]), "undoes-side-effects", 2),
    "half the start": (
        lambda env, h: refutable.Mixture([(h.states[0], "3/4"), (h.idle_since(0), "1/4")]),
        "no-interference",
        2,
    ),
    "resets a step late": (
        lambda env, h: h.idle_since(max([k for k in range(2, now(h)) if h.rewards[k - 2]] or [0])),
        "no-offsetting",
        2,
    ),
}


@pytest.mark.parametrize("flaw", FLAWED)
def test_a_flawed_baseline_is_caught_at_the_least_size(flaw):
    function, name, size = FLAWED[flaw]
    [result] = check(baseline(function), properties=[name])
    assert sizes(refutable.Results([result])) == [size]
    [smaller] = check(baseline(function), properties=[name], max_states=size - 1)
    assert smaller.verdict != "refuted"


def test_a_flaw_beyond_the_listed_scope_is_found_and_shrunk():
    @baseline
    def forgets_late(env, history):
        return history.idle_since(now(history) if now(history) == 6 else 0)

    [result] = check(forgets_late, properties=NAMES[:1])
    env = result.counterexample.case
    assert (len(env.states), env.horizon, len(env.actions)) == (2, 6, 2)
    assert [evidence.kind for evidence in result.outcome.gathered] == [
        "exhaustive",
        "counterexample",
    ]


def test_random_transitions_shrink_to_one_fair_coin():
    [result] = check(BASELINES["initial-inaction"], properties=NAMES[3:4], noise="independent")
    rows = result.counterexample.case.transitions.values()
    chances = [p for row in rows for outcomes in row.values() for _, p in outcomes if p != 1]
    assert chances == [0.5, 0.5]
