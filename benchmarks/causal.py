"""Queries beside pgmpy and pyAgrum, and incentives beside PyCID.

    python benchmarks/causal.py --pgmpy PYTHON --pyagrum PYTHON --pycid PYTHON

Each option names an interpreter that has that peer; a peer without one is left out. Every side runs
this file in a process of its own, so each has its own peak memory, and all answers must agree.
``measure`` gives the comparisons and ``render`` prints them.
"""

import argparse
import json
import os
import random
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

NETWORKS = Path(__file__).resolve().parents[2] / "shared" / "data" / "networks"
TOLERANCE = 1e-6
SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
"""One thread a side, and compiled modules kept between runs as they are once installed."""

Job = dict[str, Any]
Work = dict[str, Callable[[], Any]]
"""The ways in which one side can do a job. The fastest counts."""


@dataclass(frozen=True)
class Run:
    """One side's CPU seconds for a job, its process's peak memory, and its answer."""

    seconds: float
    megabytes: float
    answer: Any


@dataclass(frozen=True)
class Comparison:
    """One job, done by us and by a peer. ``theirs`` is ``None`` if the peer failed at it."""

    work: str
    case: str
    peer: str
    ours: Run
    theirs: Run | None


# What each side does, in its own interpreter.


def our_queries(job: Job, floats: bool) -> Work:
    from refutable.causal import query, read_causal_model

    model = read_causal_model(job["file"])

    def ask(q: Job) -> dict[str, float]:
        found = query(model, q["target"], given=q["given"], do=q["do"], floats=floats)
        return {str(state): float(p) for state, p in found.items()}

    return {"query": lambda: [ask(q) for q in job["queries"]]}


def pgmpy_queries(job: Job) -> Work:
    """Interventions are made, and engines built, before the clock starts."""
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader, XMLBIFReader

    model = (BIFReader if job["file"].endswith(".bif") else XMLBIFReader)(job["file"]).get_model()
    engines = [VariableElimination(model.do(list(q["do"]))) for q in job["queries"]]

    def ask(engine: Any, q: Job) -> dict[str, float]:
        found = engine.query([q["target"]], evidence=q["given"] | q["do"], show_progress=False)
        return dict(zip(found.state_names[q["target"]], found.values.tolist(), strict=True))

    return {"elimination": lambda: list(map(ask, engines, job["queries"]))}


def pyagrum_queries(job: Job) -> Work:
    """Interventions are made before the clock starts. Engines are tried both fresh and reused."""
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    model = pyagrum.loadBN(job["file"])
    networks = [pyagrum.BayesNet(model) for _ in job["queries"]]
    for network, q in zip(networks, job["queries"], strict=True):
        for name in q["do"]:
            for parent in list(network.parents(name)):
                network.eraseArc(parent, network.idFromName(name))
            network.cpt(name).fillWith(1).normalize()

    def ask(engine: Any, q: Job) -> dict[str, float]:
        engine.eraseAllEvidence()
        engine.setEvidence(q["given"] | q["do"])
        engine.setTargets({q["target"]})
        labels = model.variable(q["target"]).labels()
        return dict(zip(labels, engine.posterior(q["target"]).tolist(), strict=True))

    def run(kind: Any, reused: Any) -> list[dict[str, float]]:
        pairs = zip(networks, job["queries"], strict=True)
        return [ask(kind(n) if q["do"] or reused is None else reused, q) for n, q in pairs]

    return {
        f"{kind.__name__}, {how}": partial(run, kind, kind(model) if how == "reused" else None)
        for kind in (pyagrum.LazyPropagation, pyagrum.VariableElimination)
        for how in ("fresh", "reused")
    }


def our_incentives(job: Job) -> Work:
    from refutable.causal import CausalGraph, incentives

    def ask(parents: dict[str, list[str]]) -> list[list[str]]:
        graph = CausalGraph(parents, "D", [name for name in parents if name[0] == "U"])
        return [sorted(set(nodes) - {"D"}) for nodes in incentives(graph).values()]

    return {"criteria": lambda: list(map(ask, job["graphs"]))}


def pycid_incentives(job: Job) -> Work:
    """The diagrams are built before the clock starts."""
    import pycid
    from pycid import analyze

    def diagram(parents: dict[str, list[str]]) -> Any:
        edges = [(parent, name) for name in parents for parent in parents[name]]
        return pycid.CID(edges, decisions=["D"], utilities=[n for n in parents if n[0] == "U"])

    def ask(cid: Any) -> list[list[str]]:
        found = (
            analyze.admits_voi_list(cid, "D"),
            analyze.admits_voc_list(cid),
            analyze.admits_ri_list(cid, "D"),
            analyze.admits_ici_list(cid, "D"),
        )
        return [sorted(set(nodes) - {"D"}) for nodes in found]

    diagrams = list(map(diagram, job["graphs"]))
    return {"criteria": lambda: list(map(ask, diagrams))}


SIDES: dict[str, Callable[[Job], Work]] = {
    "exact": partial(our_queries, floats=False),
    "floats": partial(our_queries, floats=True),
    "pgmpy": pgmpy_queries,
    "pyAgrum": pyagrum_queries,
    "criteria": our_incentives,
    "PyCID": pycid_incentives,
}

SCRIPTS = {
    "pgmpy": """
import json, sys
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader
engine = VariableElimination(BIFReader(sys.argv[1]).get_model())
found = engine.query([sys.argv[2]], evidence=json.loads(sys.argv[3]), show_progress=False)
print(json.dumps(dict(zip(found.state_names[sys.argv[2]], found.values.tolist()))))
""",
    "pyAgrum": """
import json, sys, pyagrum
model = pyagrum.loadBN(sys.argv[1])
engine = pyagrum.VariableElimination(model)
engine.setEvidence(json.loads(sys.argv[3]))
labels = model.variable(sys.argv[2]).labels()
print(json.dumps(dict(zip(labels, engine.posterior(sys.argv[2]).tolist()))))
""",
}


def serve(side: str, jobs: list[Job]) -> Iterator[Job | None]:
    """For each job, the least CPU time over several passes of the fastest way, and the answer."""
    for job in jobs:
        try:
            ways = SIDES[side](job)
        except Exception as error:  # a peer that cannot read the file
            print(f"{side} failed on {job['name']}: {error!r:.100}", file=sys.stderr)
            yield None
            continue
        times, answer = [], None
        for way in ways.values():
            spent: list[float] = []
            while len(spent) < 3 or (sum(spent) < 0.1 and len(spent) < 50):
                start = time.process_time()
                answer = way()
                spent.append(time.process_time() - start)
            times += spent
        yield {"seconds": min(times), "answer": answer}


# The inputs.


def published(folder: Path) -> list[Job]:
    """The published networks, each with its recorded queries."""
    queries = [json.loads(line) for line in (folder / "answers.jsonl").read_text().splitlines()]
    return [
        {"name": f, "file": str(folder / f), "queries": [q for q in queries if q["file"] == f]}
        for f in dict.fromkeys(q["file"] for q in queries)
    ]


def random_network(size: int, rng: random.Random, folder: Path) -> Job:
    """A network in which each node has up to three parents among the twelve before it."""
    from refutable.causal import causal_model, chance, write_causal_model

    def row(*_: object) -> dict[str, str]:
        low, high = sorted(rng.sample(range(1, 100), 2))
        return {"a": f"{low}/100", "b": f"{high - low}/100", "c": f"{100 - high}/100"}

    names = [f"X{i}" for i in range(size)]
    nodes = [
        chance(name, row, parents=rng.sample(names[max(0, i - 12) : i], min(i, rng.randint(0, 3))))
        for i, name in enumerate(names)
    ]
    write_causal_model(file := folder / f"random-{size}.bif", causal_model(*nodes))
    queries = []
    for observed, held in product((1, 3, 6), (0, 1)):
        target, *others = rng.sample(names, 1 + observed + held)
        given, do = (
            {n: rng.choice("abc") for n in part} for part in (others[held:], others[:held])
        )
        queries.append({"target": target, "given": given, "do": do})
    return {"name": file.name, "file": str(file), "queries": queries}


def random_diagrams(size: int, rng: random.Random) -> Job:
    """Five graphs with one decision and two utilities, in which no node is isolated."""

    def graph() -> dict[str, list[str]]:
        inner = [f"X{i}" for i in range(size - 3)]
        inner.insert(rng.randint(1, len(inner)), "D")
        names = [*inner, "U1", "U2"]
        return {n: rng.sample(inner[:i], min(i, rng.randint(1, 3))) for i, n in enumerate(names)}

    return {"name": f"{size} nodes", "graphs": [graph() for _ in range(5)]}


# Running the sides.


def process(command: list[str], stdin: str = "") -> Run | None:
    """Run a program whose last line of output is JSON. ``None`` says that it failed."""
    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as sink:
        source.write(stdin)
        source.seek(0)
        child = subprocess.Popen(
            command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL, env=os.environ | SETTINGS
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
        sink.seek(0)
        if status:
            return None
        return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.load(sink))


def in_process(python: str, side: str, jobs: list[Job]) -> list[Run | None]:
    """One side's time for each job. The peak memory is that of all the jobs together."""
    whole = process([python, __file__, "--side", side], json.dumps(jobs))
    if whole is None:
        raise RuntimeError(f"{python} could not run the side {side!r}")
    return [done and Run(done["seconds"], whole.megabytes, done["answer"]) for done in whole.answer]


def whole_command(python: str, side: str, job: Job) -> Run | None:
    """The quicker of two runs that each start Python, read the file and answer one query."""
    q = max((q for q in job["queries"] if not q["do"]), key=lambda q: len(q["given"]))
    if side in SCRIPTS:
        command = [python, "-c", SCRIPTS[side], job["file"], q["target"], json.dumps(q["given"])]
    else:
        command = [python, "-m", "refutable", "query", job["file"], "--target", q["target"]]
        command += ["--json", *(f"--given={name}={state}" for name, state in q["given"].items())]
    runs = [run for _ in range(2) if (run := process(command))]
    if not runs or side in SCRIPTS:
        return min(runs, key=lambda run: run.seconds, default=None)
    from refutable.spec.exact import exact

    best = min(runs, key=lambda run: run.seconds)
    answer = {state: float(exact(p)) for state, p in best.answer["distribution"].items()}
    return Run(best.seconds, best.megabytes, answer)


def agree(ours: Any, theirs: Any) -> bool:
    """Whether two answers are the same, floats to within the tolerance."""
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(agree(ours[key], theirs[key]) for key in ours)
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    return bool(abs(ours - theirs) <= TOLERANCE if isinstance(ours, float) else ours == theirs)


def compared(work: str, job: Job, peer: str, ours: Run | None, theirs: Run | None) -> Comparison:
    if ours is None:
        raise RuntimeError(f"refutable failed on {job['name']}")
    if theirs is not None and not agree(ours.answer, theirs.answer):
        raise RuntimeError(f"{work}, {job['name']}: {peer} gives {theirs.answer}, we {ours.answer}")
    return Comparison(work, job["name"], peer, ours, theirs)


def measure(peers: dict[str, str], seed: int, networks: Path = NETWORKS) -> Iterator[Comparison]:
    """Compare with each peer, given by name (pgmpy, pyAgrum, PyCID) with its interpreter."""
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        jobs = published(networks) if networks.is_dir() else []
        jobs += [random_network(size, rng, Path(folder)) for size in (50, 500)]
        diagrams = [random_diagrams(size, rng) for size in (8, 12, 20)]
        for work, side, peer, inputs in (
            ("six queries, exact", "exact", "pgmpy", jobs),
            ("six queries, floats", "floats", "pyAgrum", jobs),
            ("four criteria on five graphs", "criteria", "PyCID", diagrams),
        ):
            if peer in peers:
                ours = in_process(sys.executable, side, inputs)
                theirs = in_process(peers[peer], peer, inputs)
                for job, one, other in zip(inputs, ours, theirs, strict=True):
                    yield compared(work, job, peer, one, other)
        for peer in (peer for peer in SCRIPTS if peer in peers):
            for job in jobs:
                if job["name"] in ("asia.bif", "alarm.bif", "andes.bif", "random-500.bif"):
                    one = whole_command(sys.executable, "exact", job)
                    other = whole_command(peers[peer], peer, job)
                    yield compared("whole command, exact", job, peer, one, other)


def render(found: Comparison) -> str:
    """One line: both times, how many times faster we are, and both peaks of memory."""
    ours, theirs = found.ours, found.theirs
    line = f"{found.work:30}{found.case:19}{ours.seconds * 1e3:9.2f} ms  {found.peer:8}"
    if theirs is None:
        return f"{line} cannot do it"
    return (
        f"{line}{theirs.seconds * 1e3:9.2f} ms {theirs.seconds / ours.seconds:7.1f}x"
        f"{ours.megabytes:6.0f} MB /{theirs.megabytes:5.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for peer in ("pgmpy", "pyAgrum", "PyCID"):
        parser.add_argument(f"--{peer.lower()}", dest=peer, metavar="PYTHON")
    parser.add_argument("--networks", type=Path, default=NETWORKS, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    options = vars(parser.parse_args())
    if options["side"]:
        json.dump(list(serve(options["side"], json.load(sys.stdin))), sys.stdout)
        return
    peers = {peer: options[peer] for peer in ("pgmpy", "pyAgrum", "PyCID") if options[peer]}
    if not peers:
        parser.error("name the interpreter of at least one peer")
    print(f"seed {options['seed']}; CPU time, ours and the peer's; ratio; peak memory")
    for found in measure(peers, options["seed"], options["networks"]):
        print(render(found), flush=True)


if __name__ == "__main__":
    main()
