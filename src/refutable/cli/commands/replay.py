"""``refutable replay``."""

from typing import Any

import click

from refutable.cli import options
from refutable.cli.output import json_option
from refutable.cli.pages import html_option
from refutable.cli.penalty_options import penalty_options


@click.command()
@click.argument("file")
@click.option(
    "--baseline",
    "definitions",
    multiple=True,
    metavar="B",
    help="The definition to try: your own, or another than the file names. Twice for a comparison.",
)
@click.option("--property", metavar="P", help="Likewise the property.")
@click.option("--claims", metavar="CLAIMS.py", help="Your ledger, if it states the claim.")
@penalty_options
@options.test_option
@html_option
@json_option
def command(file: str, definitions: tuple[str, ...], **given: Any) -> None:
    """Judge a saved counterexample again.

    A file never loads code, so name your own with the options. Exits with 1 if it still fails.
    """
    from refutable.cli.running import run
    from refutable.jobs.replaying import replay

    run(lambda _, chosen: replay(file, *definitions, **chosen), given)
