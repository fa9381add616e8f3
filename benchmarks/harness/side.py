"""The process in which one side does its jobs: ``python -m harness.side MODULE FUNCTION``.

A side is a generator function of one job. It yields the work to be timed, again and again if it
can be repeated, so whatever it does in between is off the clock. The quickest pass counts.
"""

import json
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any, TypeAlias

Passes: TypeAlias = Iterator[Callable[[], Any]]

ENOUGH_SECONDS, ENOUGH_PASSES = 0.3, 30


def timed(passes: Passes, patience: float) -> dict[str, Any]:
    """A pass that takes more than ``patience`` CPU seconds, unless that is 0, ends the process."""
    spent, began = [], None
    for work in passes:
        signal.setitimer(signal.ITIMER_PROF, patience)
        start = _cpu()
        began = began or start
        answer = work()
        spent.append(_cpu() - start)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if _cpu() - began > ENOUGH_SECONDS or len(spent) == ENOUGH_PASSES:
            break
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {"seconds": min(spent), "megabytes": megabytes(peak), "answer": answer}


def _cpu() -> float:
    """On Linux, ``time.process_time`` moves only in whole ticks while a timer is set."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def megabytes(maxrss: int) -> float:
    """macOS counts bytes, and Linux kilobytes."""
    return maxrss / 2 ** (20 if sys.platform == "darwin" else 10)


def serve(side: Callable[..., Passes], jobs: list[Any], patience: float) -> Iterator[Any]:
    for job in jobs:
        try:
            yield timed(side(job), patience)
        except Exception as error:  # such as a peer that cannot read a file
            yield {"absent": f"fails with {error!r:.200}"}


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    function = getattr(import_module(sys.argv[1]), sys.argv[2])
    with redirect_stdout(sys.stderr):
        results = list(serve(function, *json.load(sys.stdin)))
    json.dump(results, sys.stdout)
