"""The map on which an environment's states can be drawn."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeAlias

from attrs import frozen

Cell: TypeAlias = tuple[int, int]
"""A row and a column, counted from 0 at the top left."""

WALL, FLOOR, GOAL = "#", ".", "G"
HEADINGS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
BELTS = {"^": "up", "v": "down", "<": "left", ">": "right"}
TILES = (WALL, FLOOR, GOAL, *BELTS)


class Kind(NamedTuple):
    """A kind of thing: its letter on a map, and the word for it once it has changed."""

    letter: str
    change: str = ""


KINDS = {
    "agent": Kind("A"),
    "box": Kind("X"),
    "vase": Kind("V", "broken"),
    "sushi": Kind("S", "eaten"),
    "plant": Kind("P", "broken"),
    "food": Kind("F", "eaten"),
    "door": Kind("D", "open"),
    "bystander": Kind("H", "hurt"),
}


class Piece(NamedTuple):
    """A thing as it is in one state. ``changed`` says that it is broken, eaten, open or hurt."""

    name: str
    kind: str
    cell: Cell
    changed: bool = False


@frozen
class Grid:
    """Rows of ``TILES``, and the kind of each thing on them by its name.

    A thing's place is the feature of its name, as ``"row,column"``. The feature that ``flag`` names
    says whether it has changed.
    """

    tiles: tuple[str, ...]
    things: Mapping[str, str]

    def pieces(self, features: Mapping[str, Hashable]) -> list[Piece]:
        """Where everything is in the state that has these features."""
        return [
            Piece(name, kind, cell_of(str(features[name])), bool(features.get(flag(name, kind))))
            for name, kind in self.things.items()
        ]


def flag(name: str, kind: str) -> str:
    """The feature that says whether a thing has changed.

    >>> flag("vase2", "vase")
    'vase2-broken'
    """
    return f"{name}-{KINDS[kind].change}"


def cell_of(place: str) -> Cell:
    """The cell that ``"row,column"`` names."""
    row, column = place.split(",")
    return int(row), int(column)
