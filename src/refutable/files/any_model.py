"""Reading a model of whichever kind a file holds."""

from pathlib import Path

from refutable.files import decision_problem, environment
from refutable.files.causal import reading as causal
from refutable.files.code import is_code
from refutable.files.disk import PathLike
from refutable.files.document import locate, read_document
from refutable.files.predca import reading as predca
from refutable.spec.errors import folded

_WORLD_KEYS = {
    "ai",
    "visible",
    "agents",
    "programs",
    "hypotheses",
    "belief",
    "protocol",
    "utilities",
}


def read_any(name: PathLike) -> object:
    """An environment, a causal graph, a decision problem or a PreDCA scenario.

    A file's keys tell which. The name may be whatever the reader of that kind takes.
    """
    if _is_environment(name):
        return environment.load(name)
    path = _located(name)
    if (network := causal.read_network(path)) is not None:
        return network
    keys = _keys(path)
    if "problem" in keys:
        return decision_problem.read_problem(path)
    if keys & _WORLD_KEYS:
        return predca.read_scenario(path)
    return causal.read_causal_graph(path) if "variables" in keys else environment.load(path)


def is_counterexample(name: PathLike) -> bool:
    """Whether this is a file that says what it refutes."""
    if not Path(name).is_file() or _is_environment(name):
        return False
    return causal.read_network(name) is None and "counterexample" in _keys(name)


def _is_environment(name: PathLike) -> bool:
    """Whether the name alone tells: a bare map, or code that the user has named."""
    is_built = is_code(str(name)) and not Path(name).exists()
    return is_built or Path(name).suffix.lower() in (".txt", ".map", ".py")


def _located(name: PathLike) -> PathLike:
    shipped = causal.examples() | decision_problem.examples() | predca.examples()
    return locate(name, shipped | environment.EXAMPLES)


def _keys(path: PathLike) -> set[str]:
    return {folded(key) for key in read_document(path).table()}
