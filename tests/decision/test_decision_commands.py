"""Problem files, and the commands that take them."""

from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings

from refutable.checkers.space import space
from refutable.decision import PROBLEMS, decision_problems, read_problem, write_problem
from refutable.files.decision_problem import dump_problem, examples, load_problem
from refutable.files.document import Entry

OWN = Path(__file__).parents[2] / "examples" / "decision_theories.py"
NEWCOMB = examples()["newcomb"].read_text()


def edited(folder, old, new):
    assert old in NEWCOMB
    (folder / "mine.toml").write_text(NEWCOMB.replace(old, new, 1))
    return folder / "mine.toml"


@pytest.mark.parametrize("name", examples())
@pytest.mark.parametrize(("symbolic", "suffix"), [(False, "toml"), (True, "json")])
def test_examples_read_back_and_are_decided(cli, tmp_path, name, symbolic, suffix):
    problem, path = read_problem(name, symbolic=symbolic), tmp_path / f"copy.{suffix}"
    write_problem(path, problem)
    assert read_problem(path) == problem
    result = cli("decide", path)
    assert result.exit_code == 0
    assert "EDT takes" in result.stdout or "Maximum expected utility" in result.stdout


@settings(max_examples=30)
@given(decision_problems())
def test_generated_problems_read_back(problem):
    assert load_problem(Entry(dump_problem(problem), "memory")) == problem


def test_listed_problems_are_distinct_and_of_their_size():
    listed = space(PROBLEMS)
    cases = [case for shard in range(listed.shards(3)) for case in listed.cases(3, shard)]
    assert {listed.size(case) for case in cases} == {3}
    assert len(set(cases)) == len(cases) > 500


def test_decide_for_programs(cli):
    [situation] = cli("decide", "Newcomb", "--set", "accuracy=3/4", "--json").json["situations"]
    assert situation["theories"]["edt"] == {
        "best": ["one-box"],
        "when": {"one-box": True},
        "values": {"one-box": "750000", "two-box": "251000"},
    }
    assert situation["ratifiable"] == [
        {"corners": [{"one-box": "0", "two-box": "1"}], "when": True}
    ]


def test_each_situation_is_decided_and_learned_apart(cli, tmp_path):
    path = edited(tmp_path, 'choice = "action"', 'Choice = "Action"\nobserves = "box"')
    situations = cli("decide", path, "--json").json["situations"]
    assert [(s["seen"], s["theories"]["edt"]["best"]) for s in situations] == [
        ({"box": "full"}, ["two-box"]),
        ({"box": "empty"}, ["two-box"]),
    ]
    [lesson] = cli("learn", path, "--given", "box=empty", "--json").json["lessons"]
    assert (lesson["seen"], lesson["reward"]["end"]) == ({"box": "empty"}, "1000")


def test_another_subject_of_choice(cli):
    [situation] = cli("decide", "mind-reader", "--choice", "action", "--json").json["situations"]
    assert situation["theories"]["cdt"]["best"] == ["two-box"]


def test_learn_for_programs(cli):
    result = cli(
        "learn", "mind-reader", "--credit", "p", "--credit", "action", "--rounds", 10, "--json"
    )
    standard, other = result.json["lessons"]
    assert (standard["end"]["1"], standard["reward"]["trend"]) == ("1", "rises")
    assert (other["end"]["two-box"], other["reward"]["trend"]) == ("1", "falls")
    assert other["simulation"]["rounds"] == 10


def test_a_plot_keeps_names_as_text(cli, tmp_path):
    path = tmp_path / "odd.toml"
    path.write_text(
        '[variables.act]\nkind = "decision"\nstates = ["$\\\\nope$", "_<b>"]\n'
        '[variables.U]\nparents = "act"\npayoff = "act == \'_<b>\'"\n'
    )
    assert cli("learn", path, "--plot", tmp_path / "a.svg", "--rounds", 10).exit_code == 0
    picture = (tmp_path / "a.svg").read_text()
    assert "$\\nope$" in picture
    assert "_&lt;b&gt;" in picture


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('choice = "action"', 'choice = "acton"', "problem.choice: unknown variable 'acton'"),
        ('choice = "action"', 'chose = "action"', "did you mean 'choice'"),
        ('choice = "action"', "", "name the variable that is the choice"),
        ("M > T > 0", "M", "problem.assume[0]: expected a comparison"),
        ("M > T > 0", "M > __import__('os')", "is not allowed"),
        ("M > T > 0", "M > T > M", "no values of the parameters"),
    ],
)
def test_bad_files(cli, tmp_path, old, new, message):
    result = cli("decide", edited(tmp_path, old, new), "--symbolic")
    assert result.exit_code == 2
    assert "mine.toml" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["decide", "newcom"], "did you mean 'newcomb'"),
        (["decide", "newcomb", "--set", "N=1"], "unknown parameter"),
        (["decide", "newcomb", "--given", "box=full"], "does not observe"),
        (["decide", "newcomb", "--theory", f"{OWN}:best_response"], "not a theory"),
        (["learn", "newcomb", "--credit", "luck"], "unknown variable"),
        (["learn", "newcomb", "--simulate", "sarsa"], "unknown learner"),
        (["learn", "newcomb", "--step", "2"], "step in (0, 1]"),
        (["learn", "newcomb", "--plot", "plot.txt"], ".png"),
        (["learn", "inspection"], "still to be decided"),
    ],
)
def test_bad_options(cli, args, message):
    result = cli(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_theory_of_ones_own_stands_beside_the_others(cli):
    [found] = cli("decide", "newcomb", "--theory", f"{OWN}:maximin", "--json").json["situations"]
    assert found["theories"]["maximin"]["values"] == {"one-box": "0", "two-box": "1000"}


@pytest.mark.parametrize(
    ("definition", "property"),
    [
        (f"{OWN}:maximin", "maximizes-without-back-door"),
        (f"{OWN}:best_response", "agrees-with-cdt"),
        (f"{OWN}:best_action", "agrees-with-edt"),
        ("edt", "agrees-with-cdt"),
        ("non-standard-law", "reward-does-not-fall"),
    ],
)
def test_the_smallest_departure_has_three_variables(cli, tmp_path, definition, property):
    result = cli("check", definition, "--property", property, "--save", tmp_path)
    [saved] = tmp_path.rglob("*.toml")
    assert (result.exit_code, len(read_problem(saved).model.variables)) == (1, 3)
    assert cli("replay", saved, "--baseline", definition).exit_code == 1


def test_a_rule_that_agrees(cli):
    args = "--property", "agrees-with-edt", "--examples", 10
    assert cli("check", f"{OWN}:best_response", *args).exit_code == 0


def test_comparing_two_theories(cli):
    assert cli("compare", "cdt", "edt").exit_code == 1
    assert cli("compare", "standard-law", "non-standard-law").exit_code == 2


def test_a_decision_problem_is_a_causal_model_to_query(cli):
    run = cli("query", "smoking-lesion", "--target", "lesion", "--json")
    assert sum(map(Fraction, run.json["distribution"].values())) == 1
