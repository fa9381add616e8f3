"""``export``: write a model in the format that a file's name asks for."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve

from refutable.files.disk import PathLike, write_atomically
from refutable.files.document import Entry, read_model
from refutable.files.environment import EXAMPLES, GYM, EnvironmentLike, load, save
from refutable.files.penalty import baseline_named, known_options, penalty_of
from refutable.files.prism import to_prism
from refutable.spec.errors import InputError, folded
from refutable.spec.exact import ZERO, Number
from refutable.spec.impact.baseline import Baseline, Memory, Step, finite_memory
from refutable.spec.impact.environment import Environment, State
from refutable.spec.impact.penalty import Penalty
from refutable.spec.impact.process import Process

if TYPE_CHECKING:
    from refutable.spec.causal.model import CausalModel

PRISM_SUFFIXES = (".prism", ".nm", ".pm")
_MODEL_SUFFIXES = (".toml", ".json")
_TIMING = ("discount", "rollout_discount", "horizon")


@finite_memory(start=lambda env, start: Memory())
def _itself(env: Environment, step: Step) -> State:
    """The baseline that charges nothing and remembers nothing, for the task alone."""
    return step.state


def export(
    model: "EnvironmentLike | CausalModel",
    path: PathLike,
    *,
    baseline: Baseline | str | None = None,
    beta: Number | None = None,
    changes: Mapping[str, Any] | None = None,
    **options: object,
) -> None:
    """Write an environment as TOML, JSON or PRISM, or a causal model as TOML, JSON, BIF, BIFXML or
    DOT, by the end of the file's name.

    PRISM gets the task reward alone, or with a ``baseline``, a ``beta`` and the penalty's
    ``options``, reward − β · penalty. ``changes`` sets an environment's discount or horizon, the
    arguments of ``from_gymnasium`` for ``gym:ID``, or a causal model's parameters.
    """
    name = str(model) if isinstance(model, str | os.PathLike) else None
    suffix = Path(path).suffix.lower()
    if name and os.path.exists(name) and os.path.exists(path) and os.path.samefile(name, path):
        raise InputError(f"{path}: this is the model itself; name another file")
    if (baseline is None) != (beta is None) or (baseline is None and known_options(options)):
        raise InputError("a penalty needs both a baseline and a beta")
    if baseline is not None and suffix not in PRISM_SUFFIXES:
        raise InputError(f"{path}: only a PRISM file holds a penalty; end the name in .prism")
    if _is_causal(model):
        return _export_causal(model, path, changes)
    if suffix not in (*_MODEL_SUFFIXES, *PRISM_SUFFIXES):
        endings = ", ".join((*_MODEL_SUFFIXES, *PRISM_SUFFIXES))
        raise InputError(f"{path}: for an environment, end the name in one of {endings}")
    env = _changed(model, changes or {})
    if suffix in _MODEL_SUFFIXES:
        return save(env, path)
    penalty, weight, title = Penalty(_itself), ZERO, name or "a model"
    if baseline is not None:
        penalty = penalty_of(baseline_named(baseline), options)
        if (weight := Entry(beta, "beta").number()) < 0:
            raise InputError(f"beta is {weight}; it must be 0 or more")
        title += f" under {penalty}, beta {weight}"
    with Entry(None, name or "the model").blamed():
        text = to_prism(Process(env, penalty), weight, title)
    return write_atomically(path, text)


def _changed(model: Any, changes: Mapping[str, Any]) -> Environment:
    if isinstance(model, str) and model.lower().startswith(GYM):
        from refutable.files.gym import from_gymnasium

        given = {key.replace("-", "_"): value for key, value in changes.items()}
        timing = _timing({key: given.pop(key) for key in _TIMING if key in given})
        return from_gymnasium(model[len(GYM) :], **given, **timing)
    return evolve(load(model), **_timing(changes))


def _timing(changes: Mapping[str, Any]) -> dict[str, Any]:
    found = dict[str, Any].fromkeys(["horizon"] * ("horizon" in changes))
    for key, entry in Entry(changes, "the changes").fields(_TIMING).items():
        if key != "horizon":
            found[key] = entry.number()
        else:
            found[key] = None if folded(str(entry.value)) == "infinite" else entry.integer()
    return found


def _is_causal(model: object) -> bool:
    if not isinstance(model, str | os.PathLike):
        return type(model).__name__ == "CausalModel"
    name = str(model)
    if not os.path.isfile(name):
        from refutable.files.causal.reading import examples

        causal = examples() | examples("decision_problem")
        return folded(name) not in EXAMPLES and folded(name) in causal
    is_network = Path(name).suffix.lower() in (".bif", ".bifxml", ".xmlbif", ".xml")
    return is_network or _has(name, "variables")


def _has(path: PathLike, key: str) -> bool:
    is_document = Path(path).suffix.lower() in _MODEL_SUFFIXES
    return is_document and read_model(path).split(key)[0] is not None


def _export_causal(model: Any, path: PathLike, changes: Mapping[str, Any] | None) -> None:
    from refutable.files.causal.reading import locate_model, read_causal_model
    from refutable.files.causal.writing import write_causal_model

    if isinstance(model, str | os.PathLike):
        if _has(locate_model(model), "problem") and Path(path).suffix.lower() in _MODEL_SUFFIXES:
            from refutable.files.decision_problem import read_problem, write_problem

            write_problem(path, read_problem(model, parameters=changes))
            return
        model = read_causal_model(model, parameters=changes)
    elif changes:
        raise InputError("parameters are changed as a file is read; pass the file")
    write_causal_model(path, model)
