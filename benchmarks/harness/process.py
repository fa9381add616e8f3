"""Run a program, or one side of a comparison, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.comparison import SKIPPED, Failure, Run
from harness.side import Passes, megabytes

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = {
    "PYTHONPATH": os.pathsep.join([str(ROOT / "benchmarks"), str(ROOT / "tests")]),
    "PYTHONDONTWRITEBYTECODE": "",  # compiled modules are kept, as they are once installed
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


def process(
    command: Sequence[object],
    *,
    stdin: str = "",
    cwd: Path | None = None,
    wall: bool = False,
    exits: Sequence[int] = (0,),
) -> Run:
    """Time a program from start to end, in CPU time unless ``wall``. Its output is the answer."""
    with (
        tempfile.TemporaryFile("w+") as source,
        tempfile.TemporaryFile("w+") as output,
        tempfile.TemporaryFile("w+") as errors,
    ):
        source.write(stdin)
        source.seek(0)
        start, words, env = time.perf_counter(), list(map(str, command)), os.environ | SETTINGS
        child = subprocess.Popen(
            words, stdin=source, stdout=output, stderr=errors, cwd=cwd, env=env
        )
        _, status, usage = os.wait4(child.pid, 0)
        elapsed, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        run = Run(elapsed if wall else cpu, megabytes(usage.ru_maxrss), whole=cpu)
        if child.returncode == -signal.SIGPROF:
            return replace(run, unfinished=True)
        said, complaint = output.read(), errors.read()
        if child.returncode not in exits or (child.returncode and not said):
            return Run(absent=f"exits with {child.returncode}: {complaint or said}")
        return replace(run, answer=said)


def refutable(*words: object, as_json: bool = True, **how: Any) -> Run:
    """One of our commands, with its JSON document as the answer. Refuting is no failure."""
    command = [sys.executable, "-m", "refutable", *words, *["--json"] * as_json]
    run = required(process(command, exits=(0, 1), **how))
    return run.read(json.loads) if as_json else run


def sides(
    side: Callable[[Any], Passes],
    jobs: Sequence[Any],
    python: str | None = sys.executable,
    patience: float = 0,
) -> list[Run]:
    """The CPU time of each job, in one process. A job's memory is the peak up to its end."""
    if python is None:
        return [SKIPPED] * len(jobs)
    command = [python, "-m", "harness.side", side.__module__, side.__name__]
    run = required(process(command, stdin=json.dumps([jobs, patience])))
    if run.unfinished:
        return [replace(run, seconds=patience)] * len(jobs)
    return [Run(**done, whole=run.whole) for done in json.loads(run.answer)]


def made(side: Callable[[Any], Passes], job: Any) -> Any:
    """The answer of a side that makes an input, which would swell this process."""
    return required(*sides(side, [job])).answer


def required(run: Run) -> Run:
    if run.absent:
        raise Failure(run.absent)
    return run
