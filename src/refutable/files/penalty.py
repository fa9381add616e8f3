"""A penalty, from a baseline and the options that a command line or a saved file gives."""

from collections.abc import Mapping
from typing import Any, cast, get_args

from refutable.spec.errors import resolve
from refutable.spec.impact.baseline import Baseline
from refutable.spec.impact.deviation import FEATURES
from refutable.spec.impact.noise import Noise
from refutable.spec.impact.penalty import Penalty


def penalty_of(baseline: Baseline, options: Mapping[str, Any]) -> Penalty:
    """The penalty that the options describe."""
    given = {resolve(key, ("deviation", "noise"), "option"): v for key, v in options.items()}
    resolve(given.get("deviation", FEATURES.name), [FEATURES.name], "deviation")
    noise = resolve(given.get("noise", "shared"), get_args(Noise), "noise")
    return Penalty(baseline, FEATURES, cast(Noise, noise))
