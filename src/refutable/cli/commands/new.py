"""``refutable new``."""

import click

from refutable.cli.output import json_option, say, say_json


@click.command()
@click.argument("kind", type=click.Choice(["baseline"], case_sensitive=False))
@click.argument("name")
@json_option
def command(kind: str, name: str, as_json: bool) -> None:
    """Write a working baseline and its test.

    They go in this folder, as NAME.py and test_NAME.py. Neither may exist yet.
    """
    from refutable.jobs.scaffold import new_baseline

    source, test = new_baseline(name)
    if as_json:
        say_json({"files": [source, test]})
    else:
        say(f"Wrote {source} and {test}. Next:")
        say(f"  refutable check {source}:{source.stem}\n  pytest {test}")
