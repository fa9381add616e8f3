"""Causal graphs in Graphviz's DOT language."""

from refutable.spec.causal.graph import CausalGraph
from refutable.spec.causal.model import CausalModel
from refutable.text.layout import inline

_SHAPES = {"chance": "ellipse", "decision": "box", "utility": "diamond"}


def to_dot(diagram: CausalGraph | CausalModel) -> str:
    """The graph, with boxes for decisions, diamonds for utilities and dashes for observations.

    >>> print(to_dot(CausalGraph({"rain": [], "D": ["rain"]}, decisions="D")), end="")
    digraph {
      n0 [label="rain", shape=ellipse];
      n1 [label="D", shape=box];
      n0 -> n1 [style=dashed];
    }
    """
    graph = diagram if isinstance(diagram, CausalGraph) else diagram.graph
    ids = {name: f"n{i}" for i, name in enumerate(graph.order)}
    nodes = [f"{ids[n]} [label={_label(n)}, shape={_SHAPES[graph.kind(n)]}]" for n in graph.order]
    edges = [
        f"{ids[parent]} -> {ids[child]}" + (" [style=dashed]" if child in graph.decisions else "")
        for parent, child in graph.edges
    ]
    return "digraph {\n" + "".join(f"  {line};\n" for line in [*nodes, *edges]) + "}\n"


def _label(name: str) -> str:
    return '"' + inline(name).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
