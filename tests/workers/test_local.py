"""Real worker processes, real signals."""

import json
import os
import signal
import sys

import psutil
import pytest

import refutable

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs process groups")

TABLES = 5_248
"""How many transition tables of 4 states there are."""


def test_the_whole_output_is_the_same(project, cli, caplog):
    args = ("check", "mine.py:lagged", "stepwise", *project.brief)
    alone, shared = (cli(*args, "--workers", workers) for workers in (1, 2))
    assert (shared.exit_code, shared.stdout) == (alone.exit_code, alone.stdout)
    assert "refuted (2)" in alone.stdout  # past the listed size, so it was generated
    assert "workers cannot" not in caplog.text


def test_a_faulty_definition_gives_the_same_error_and_case(project):
    errors = []
    for workers in (1, 2):
        with pytest.raises(refutable.DefinitionError, match="ZeroDivisionError") as raised:
            refutable.check("mine.py:broken", properties=["no-interference"], workers=workers)
        errors.append((str(raised.value), raised.value.case))
    assert errors[0] == errors[1]
    assert len(errors[0][1].transitions) == 3


def test_a_definition_that_ends_its_process_is_not_counted(project, cli):
    result = cli("check", "stepwise", "--property=mine.py:deadly", "--max-states=2", "--workers=2")
    assert result.exit_code == 2
    assert "deadly of stepwise was not checked: 3 workers in turn died" in result.stderr


def test_a_killed_worker_costs_only_its_shard(project, cli):
    alone = cli(*project.watch, "--workers", 1).stdout
    assert len(project.judged()) == TABLES
    process, worker = project.start_and_hold("--workers", 2)
    assert psutil.Process(worker).ppid() == process.pid
    os.kill(worker, signal.SIGKILL)
    project.release()
    out, err = process.communicate(timeout=90)
    assert (process.returncode, out) == (0, alone)
    assert sorted(err.splitlines()) == ["by descriptor", "by print", "imported"]
    assert TABLES < len(project.judged()) <= TABLES + 4**4


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_prints_what_is_finished_and_the_search_resumes(project, cli, workers):
    process, _ = project.start_and_hold("--workers", workers, "--checkpoint", "c.json")
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=30)
    assert process.returncode == 130
    assert json.loads(out)["interrupted"]
    assert [result["property"] for result in json.loads(out)["results"]] == ["chatty"]
    assert err.endswith("the rest is unchecked.\nThe same command resumes from c.json.\n")
    assert "Traceback" not in err
    project.until_gone(children)

    project.release()
    project.judged()
    resumed = cli(*project.watch, "--workers", 1, "--checkpoint", "c.json")
    judged = project.judged()
    assert "12113333" in judged
    assert len(judged) < TABLES
    assert resumed.stdout == cli(*project.watch, "--workers", 1).stdout


def test_a_crash_leaves_no_worker_and_a_checkpoint_that_resumes(project, cli):
    process, _ = project.start_and_hold("--workers", 2, "--checkpoint", "c.json")
    children = psutil.Process(process.pid).children(recursive=True)
    saved = project.folder / "c.json"
    project.until(lambda: json.loads(saved.read_text())["passed"][1]["shards"] > 6)
    process.kill()
    project.until_gone(children)

    project.release()
    project.judged()
    resumed = cli(*project.watch, "--workers", 1, "--checkpoint", "c.json")
    assert 0 < len(project.judged()) < TABLES
    assert resumed.stdout == cli(*project.watch, "--workers", 1).stdout


SCRIPT = """
import os, sys
import refutable, lags

print("ran")
lags.LAG = 3
HERE = os.getpid()

@refutable.impact_property
def elsewhere(penalty, env):
    return lags.lag() == 3 and (os.getpid() != HERE or None)

small = refutable.check("stepwise", properties=[elsewhere], max_states=1)
print(small.verdicts, "loky" in sys.modules)
print(refutable.check("stepwise", properties=[elsewhere], max_states=2, workers=2)[0].evidence.met)
"""


@pytest.mark.parametrize("program", [["script.py"], ["-c", SCRIPT]], ids=["file", "no file"])
def test_a_script_needs_no_guard_and_workers_see_its_state(project, program):
    (project.folder / "script.py").write_text(SCRIPT)
    out, err = project.start(program=program).communicate(timeout=90)
    assert (out, err) == ("ran\n{'elsewhere': 'inconclusive'} False\n49\n", "")
