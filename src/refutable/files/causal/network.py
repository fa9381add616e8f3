"""What BIF and BIFXML have in common: named states, and tables of rounded decimals."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal

from attrs import define, field

from refutable.spec.causal.building import Draft, causal_model, decision, utility
from refutable.spec.causal.graph import Kind
from refutable.spec.causal.model import CausalModel, all_rows
from refutable.spec.causal.variable import Row, Table, Variable, check_states, row_name
from refutable.spec.errors import InputError, resolve
from refutable.spec.exact import Rational, exact

TOLERANCE = exact("0.011")
"""How far from 1 a row may sum and still count as rounded, as 0.33, 0.33, 0.33 does."""


@define
class Node:
    """A variable as a network file gives it. Each ``line`` is where something was said.

    ``numbers`` is a whole table. In ``by_state`` order the variable's own state changes slowest,
    and otherwise fastest. ``rows`` are labelled with the parents' states.
    """

    name: str
    line: int
    kind: Kind = "chance"
    states: list[str] = field(factory=list)
    parents: list[str] = field(factory=list)
    table_line: int | None = None
    numbers: list[str] | None = None
    by_state: bool = False
    rows: list[tuple[int, list[str], list[str]]] = field(factory=list)
    default: list[str] | None = None


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Put a line's number before any input error raised inside that has none."""
    try:
        yield
    except InputError as error:
        if not str(error).startswith("line "):
            error.args = (f"line {line}: {error}",)
        raise


def declare(nodes: dict[str, Node], node: Node) -> None:
    """Add a variable, which must be new."""
    if nodes.setdefault(node.name, node) is not node:
        raise InputError(f"line {node.line}: variable {node.name!r} is defined twice")


def defined(nodes: Mapping[str, Node], name: str, parents: Sequence[str], line: int) -> Node:
    """The variable whose table starts on this line, with its parents filled in."""
    with at_line(line):
        node = nodes[resolve(name, nodes, "variable")]
        if node.table_line is not None:
            raise InputError(f"variable {name!r} already has a table, on line {node.table_line}")
        node.parents = [resolve(parent, nodes, "variable") for parent in parents]
    node.table_line = line
    return node


def network(nodes: Collection[Node], name: str) -> CausalModel:
    """The model of a file's variables."""
    if not nodes:
        raise InputError("there are no variables")
    known: dict[str, Rational] = {}

    def draft(node: Node) -> Draft:
        return Draft(node.name, tuple(node.parents), lambda inputs: _variable(node, inputs, known))

    return causal_model(*map(draft, nodes), name=name)


def normalised(weights: Sequence[Rational]) -> tuple[Rational, ...]:
    """A row of rounded probabilities, scaled to sum to exactly 1."""
    if (total := sum(weights)) == 1:
        return tuple(weights)
    if abs(total - 1) > TOLERANCE:
        raise InputError(
            f"the probabilities sum to {decimal(total)}, too far from 1 to be rounding"
        )
    return tuple(weight / total for weight in weights)


def decimal(value: Rational | int) -> str:
    """A number as a decimal: exactly if it ends, and else to 17 digits."""
    from decimal import Context

    top, bottom = Decimal(int(value.numerator)), Decimal(int(value.denominator))
    ends = pow(10, int(value.denominator).bit_length(), int(value.denominator)) == 0
    digits = int(value.numerator).bit_length() + int(value.denominator).bit_length()
    return f"{Context(prec=digits if ends else 17).divide(top, bottom):f}"


def _variable(node: Node, inputs: Sequence[Variable], known: dict[str, Rational]) -> Variable:
    def numbers(texts: list[str]) -> list[Rational]:
        return [known[t] if t in known else known.setdefault(t, exact(t)) for t in texts]

    if node.kind != "utility":
        with at_line(node.line), _about(node):
            check_states(tuple(node.states))
    if node.kind == "decision":  # a table that a tool left here is no part of the problem
        return decision(node.name, node.states, parents=node.parents)
    with at_line(node.table_line or node.line):
        wanted = list(all_rows(node.name, inputs))
        with _about(node):
            cells = _cells(node, inputs, wanted)
        rows = {}
        for row in wanted:
            line, texts = cells[row]
            try:
                found = numbers(texts)
                rows[row] = tuple(found) if node.kind == "utility" else normalised(found)
            except InputError as error:
                place = row_name(tuple(node.parents), row)
                raise InputError(f"line {line}: variable {node.name!r}: {place}: {error}") from None
        if node.kind == "utility":
            return utility(node.name, lambda *row: rows[row][0], parents=node.parents).finish(
                inputs
            )
        return Variable(node.name, node.states, node.parents, Table(rows))


def _cells(
    node: Node, inputs: Sequence[Variable], wanted: list[Row]
) -> dict[Row, tuple[int, list[str]]]:
    """The numbers of every row, as written, with their line."""
    width = 1 if node.kind == "utility" else len(node.states)
    if node.table_line is None or not (node.numbers or node.rows or node.default):
        raise InputError("it has no table; is the file cut short?")
    cells: dict[Row, tuple[int, list[str]]] = {}
    if (flat := node.numbers) is not None:
        if len(flat) != width * len(wanted):
            raise InputError(f"its table has {len(flat)} numbers, not {width * len(wanted)}")
        for i, row in enumerate(wanted):
            texts = flat[i :: len(wanted)] if node.by_state else flat[i * width : (i + 1) * width]
            cells[row] = node.table_line, texts
    parents, rows = tuple(node.parents), set(wanted)
    for line, labels, texts in node.rows:
        row = tuple(labels)
        if row not in rows:
            with at_line(line):
                if len(labels) != len(inputs):
                    raise InputError(f"a row names {len(labels)} states, for {len(inputs)} parents")
                row = tuple(map(Variable.state, inputs, labels))
        if row in cells:
            raise InputError(f"line {line}: {row_name(parents, row)} is given twice")
        cells[row] = line, texts
    for row in wanted:
        if row not in cells and node.default is None:
            raise InputError(f"{row_name(parents, row)} is missing")
        line, texts = cells.setdefault(row, (node.table_line, node.default or []))
        if len(texts) != width:
            place = row_name(parents, row)
            raise InputError(f"line {line}: {place} has {len(texts)} numbers, not {width}")
    return cells


@contextmanager
def _about(node: Node) -> Iterator[None]:
    """Name the variable in any input error raised inside, after its line if it has one."""
    try:
        yield
    except InputError as error:
        line, _, cause = str(error).partition(": ")
        about = f"variable {node.name!r}"
        has_line = line.startswith("line ")
        raise InputError(f"{line}: {about}: {cause}" if has_line else f"{about}: {error}") from None
