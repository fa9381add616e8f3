"""``refutable decide``."""

import click

from refutable.cli.commands.query import pairs, set_option
from refutable.cli.output import json_option, say, say_json

symbolic_option = click.option(
    "--symbolic", is_flag=True, help="Treat the parameters as symbols, but for those in --set."
)
choice_option = click.option(
    "--choice", default="", metavar="VARIABLE", help="The subject of choice, if not the file's."
)
given_option = click.option(
    "--given", multiple=True, metavar="A=a", help="Only where the agent sees this. Repeatable."
)


@click.command()
@click.argument("file")
@choice_option
@given_option
@set_option
@symbolic_option
@json_option
def command(
    file: str,
    choice: str,
    given: tuple[str, ...],
    changes: tuple[str, ...],
    symbolic: bool,
    as_json: bool,
) -> None:
    """What CDT and EDT choose, and which policies are ratifiable or optimal.

    FILE is TOML, JSON or BIFXML, or the name of a shipped example such as newcomb, mind-reader,
    smoking-lesion or death-in-damascus.
    """
    from attrs import evolve

    from refutable.files.decision_problem import read_problem
    from refutable.files.document import Entry
    from refutable.spec.decision.comparison import decide
    from refutable.text.decision import comparison_document, describe_comparison

    parameters = pairs("--set", changes)
    problem = read_problem(file, parameters=parameters, symbolic=symbolic, choice=choice)
    with Entry(None, file).blamed():
        seen = {**problem.seen, **pairs("--given", given, problem.observes)}
        found = decide(evolve(problem, seen=seen))
    if as_json:
        say_json(comparison_document(found))
    else:
        say(describe_comparison(found))
