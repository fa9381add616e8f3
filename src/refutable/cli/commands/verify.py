"""``refutable verify``."""

from typing import Any

import click

from refutable.cli.options import result_options, search_options


@click.command()
@click.argument("which", nargs=-1, metavar="[ID_PREFIX | CLAIMS.py]...")
@search_options
@result_options
def command(which: tuple[str, ...], **given: Any) -> None:
    """Check the claims of the posts, or your own.

    Give the start of an id, such as baselines, loe or predca, or a Python file of claims.
    Exits with 0 if every verdict is the expected one.
    """
    from refutable.cli.running import run
    from refutable.jobs.verifying import select, verified

    run(lambda search, _: verified(select(which), search), given, key="claims")
