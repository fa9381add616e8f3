"""The joint draw of several worlds, against a listing of every combination."""

from itertools import product
from math import prod

import pytest

from refutable import Rational
from refutable.spec.impact.noise import together

WORLDS = [
    (("a", Rational(1)),),
    (("b", Rational(1)),),
    (("a", Rational(1, 2)), ("b", Rational(1, 2))),
    (("a", Rational(1, 3)), ("b", Rational(2, 3))),
]


def listed(worlds, noise):
    keys = worlds if noise == "shared" else range(len(worlds))
    drawn = dict(zip(keys, worlds, strict=True))
    for draws in product(*drawn.values()):
        outcome = dict(zip(drawn, draws, strict=True))
        yield tuple(outcome[key][0] for key in keys), prod(p for _, p in draws)


@pytest.mark.parametrize("noise", ["shared", "independent"])
def test_every_mixture_of_sure_and_random_worlds(noise):
    for size in range(1, 5):
        for worlds in product(WORLDS, repeat=size):
            assert together(worlds, noise) == list(listed(worlds, noise))
