"""A real Dask cluster on 127.0.0.1, started by the commands in the manual."""

import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from refutable.jobs import cluster

pytest.importorskip("distributed", reason="the dask extra is not installed")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs process groups")

MANUAL = (Path(__file__).parents[2] / "docs" / "scaling.md").read_text("utf-8")


def documented(command):
    line = re.search(rf"^dask ({command} .*) &$", MANUAL.replace("\\\n", ""), re.MULTILINE)[1]
    return line.replace("--port 8786", "--port 0").replace(":8787", ":0")


def test_a_cluster_that_loses_a_worker_gives_what_one_process_gives(
    project, cli, tmp_path, monkeypatch, caplog
):
    elsewhere = tmp_path / "elsewhere"  # the user's files cannot be imported from here
    elsewhere.mkdir()
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(elsewhere))

    def start(line):
        log = elsewhere / f"{len(project.started)}.log"
        with log.open("w") as file:
            where = {"cwd": elsewhere, "stdout": file, "stderr": subprocess.STDOUT}
            return project.start(*shlex.split(line), program=["-m", "dask"], **where), log

    scheduler, log = start(documented("scheduler"))
    address = project.until(lambda: re.search(r"Scheduler at:\s+(\S+)\n", log.read_text()))[1]
    line = documented("worker").replace("tcp://127.0.0.1:8786", address)
    line = line.replace("--nworkers auto", "--no-nanny")
    workers = {process.pid: process for process, _ in (start(line), start(line))}
    project.until(lambda: log.read_text().count("Register worker") == 2)
    for pid in (scheduler.pid, *workers):
        sockets = psutil.Process(pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

    alone = cli(*project.watch, "--workers", 1).stdout
    project.judged()
    process, held = project.start_and_hold("--scheduler", address)
    workers[held].kill()
    project.release()
    out, err = process.communicate(timeout=90)
    assert (process.returncode, out, err) == (0, alone, "imported\n")
    assert {file.name for file in project.notes.glob("judged-*")} == {
        f"judged-{pid}" for pid in workers
    }

    args = ("check", "mine.py:lagged", *project.brief)
    alone, shared = cli(*args, "--workers", 1), cli(*args, "--scheduler", address)
    assert (shared.exit_code, shared.stdout) == (alone.exit_code, alone.stdout)
    assert "generated with seed 0 and shrunk" in " ".join(alone.stdout.split())
    assert "workers cannot" not in caplog.text

    other = {**cluster.installation(), "Hypothesis": "0.1"}
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "installation", lambda: other)
        unlike = cli(*args, "--scheduler", address)
    assert unlike.exit_code == 2
    assert re.search(r"a worker has Hypothesis \S+, and this machine has 0\.1", unlike.stderr)

    (project.notes / f"waiting-{held}").unlink()
    with (project.folder / "mine.py").open("a") as file:
        file.write("GATED = '12113332'\n")
    process, _ = project.start_and_hold("--scheduler", address)
    scheduler.kill()
    out, err = process.communicate(timeout=90)
    assert (process.returncode, out) == (2, "")
    assert f"error: {address}: the scheduler was lost" in err
    assert "Traceback" not in err, err


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "nonsense://127.0.0.1:{}"])
def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch, form):
    monkeypatch.setattr(cluster, "TIMEOUT", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = form.format(silent.getsockname()[1])
        result = cli("check", "stepwise", "--scheduler", address)
    assert result.exit_code == 2
    assert f"{address}: cannot reach a Dask scheduler" in result.stderr


def test_without_dask_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = cli("check", "stepwise", "--scheduler", "tcp://127.0.0.1:0")
    assert result.exit_code == 2
    assert "refutable[dask]" in result.stderr
