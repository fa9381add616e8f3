"""The benchmark harness runs, and refuses answers that differ. No timing is asserted."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).resolve().parents[1] / "benchmarks"


@pytest.fixture
def harness(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return import_module("harness.comparison")


def test_a_suite_runs_and_says_which_peer_is_missing():
    command = [sys.executable, BENCHMARKS / "run.py", "diagrams", "--quick", "--markdown"]
    output = subprocess.run([*command, "--seed=1"], capture_output=True, text=True, check=True)
    rows = [line for line in output.stdout.splitlines() if line.startswith("| ")]
    assert output.stdout.startswith("Seed 1;")
    assert len(rows) == 4
    assert all("skipped: not installed" in row and "not known" in row for row in rows[2:])


def test_sides_in_their_own_processes_must_agree(harness):
    counting, sides = import_module("suites.counting"), import_module("harness.process").sides
    [ours] = sides(counting.ours, [[4, 1]])
    same, other, broken = sides(counting.literal, [[4, 1], [5, 1], []])
    assert harness.Comparison("g", "4", ours, "listing", same).met is None
    with pytest.raises(harness.Failure, match="the answers differ"):
        harness.Comparison("g", "4", ours, "listing", other)
    with pytest.raises(harness.Failure, match="fails with TypeError"):
        harness.Comparison("g", "4", broken)


@pytest.mark.parametrize(
    ("one", "other"),
    [({"a": 0.5}, {"a": 0.501}), ({"a": 0.5}, {"b": 0.5}), ([1], [1, 2]), (0.5, float("nan"))],
)
def test_answers_that_differ_anywhere_are_refused(harness, one, other):
    with pytest.raises(harness.Failure):
        harness.fastest([harness.Run(1, answer=one), harness.Run(2, answer=other)])


def test_an_unfinished_peer_can_show_a_target_met_but_never_missed(harness):
    def met(theirs):
        return harness.Comparison("", "", harness.Run(1), "", theirs, harness.faster(10)).met

    assert [met(harness.Run(seconds)) for seconds in (5, 20)] == [False, True]
    assert [met(harness.Run(seconds, unfinished=True)) for seconds in (5, 20)] == [None, True]
