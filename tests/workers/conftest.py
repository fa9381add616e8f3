"""A user's project to search, and ways to watch the processes that a search starts."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

MINE = '''
import os
import time
from functools import cache
from pathlib import Path

import refutable

import lags

print("imported")


@refutable.baseline
def lagged(env, history):
    from late import floor

    return history.idle_since(max(floor(), len(history.actions) - lags.lag()))


@refutable.baseline
def broken(env, history):
    return history.states[-1 // (len(env.transitions) < 3)]


@cache
def first_time(table):
    """Note each table of 4 states, and wait here for as long as the test asks."""
    folder = Path(NOTES)
    with open(folder / f"judged-{os.getpid()}", "a") as file:
        file.write(table + "\\n")
    if table == GATED and (folder / "gate").exists():
        (folder / f"waiting-{os.getpid()}").touch()
        while (folder / "gate").exists():
            time.sleep(0.01)


@refutable.impact_property
def watched(penalty, env):
    if len(env.transitions) == 4:
        first_time("".join(to[0][0][1] for row in env.transitions.values() for to in row.values()))
    return env.transitions["s0"]["noop"][0][0] == "s0" or None


@refutable.impact_property
def chatty(penalty, env):
    if len(env.transitions) == 1:
        print("by print")
        os.write(1, b"by descriptor\\n")
    return True


@refutable.impact_property
def deadly(penalty, env):
    if len(env.transitions) == 2:
        os._exit(9)
    return True


GATED = "12113333"
'''


class Project:
    """A folder with ``mine.py`` and its neighbours, whose ``watched`` can be held mid-search."""

    watch = ("check", "stepwise", "--json", "--max-states", "4", "--examples", "0")
    watch += ("--property", "mine.py:chatty", "--property", "mine.py:watched")
    brief = ("--max-states", "1", "--examples", "10", "--details")
    brief += ("--property", "undoes-side-effects", "--property", "no-interference")

    def __init__(self, folder):
        self.folder, self.notes, self.started = folder / "project", folder / "notes", []
        self.folder.mkdir()
        self.notes.mkdir()
        (self.folder / "mine.py").write_text(f"{MINE}NOTES = {str(self.notes)!r}\n")
        (self.folder / "lags.py").write_text("LAG = 2\n\ndef lag():\n    return LAG\n")
        (self.folder / "late.py").write_text("def floor():\n    return 0\n")

    def start(self, *args, program=("-m", "refutable"), **options):
        """Run Python in a process group of its own, as a terminal would."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder}
        process = subprocess.Popen(
            [sys.executable, *program, *map(str, args)],
            text=True,
            start_new_session=True,
            **{**pipes, **options},
        )
        self.started.append(process)
        return process

    def start_and_hold(self, *args):
        """Start ``watch``, and give it with the id of the process that waits in a shard."""
        (self.notes / "gate").touch()
        process = self.start(*self.watch, *args)
        self.until(lambda: process.poll() is not None or list(self.notes.glob("waiting-*")))
        assert process.poll() is None, process.communicate()
        return process, int(next(self.notes.glob("waiting-*")).name.partition("-")[2])

    def release(self):
        (self.notes / "gate").unlink()

    def judged(self):
        """The tables of 4 states that were judged since the last call, once for each process."""
        files = list(self.notes.glob("judged-*"))
        tables = [line for file in files for line in file.read_text().split()]
        for file in files:
            file.unlink()
        return tables

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 90
        while not (found := condition()):
            assert time.monotonic() < deadline, "it did not happen in time"
            time.sleep(0.02)
        return found

    def until_gone(self, processes):
        def is_gone(process):
            with suppress(psutil.NoSuchProcess):
                return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
            return True

        self.until(lambda: all(map(is_gone, processes)))


@pytest.fixture(autouse=True)
def _default_workers(monkeypatch):
    monkeypatch.delenv("REFUTABLE_WORKERS", raising=False)
    monkeypatch.delenv("PYTEST_XDIST_WORKER_COUNT", raising=False)


@pytest.fixture
def project(tmp_path, monkeypatch):
    made = Project(tmp_path)
    monkeypatch.chdir(made.folder)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    yield made
    for name in ("lags", "late"):
        sys.modules.pop(name, None)
    for process in made.started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        for stream in filter(None, (process.stdout, process.stderr)):
            stream.close()
