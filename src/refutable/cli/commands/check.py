"""``refutable check``."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from refutable.cli import options
from refutable.cli.pages import table_option
from refutable.cli.penalty_options import penalty_options


@click.command()
@click.argument("definitions", nargs=-1, metavar="[BASELINE]...")
@options.property_option
@options.env_option
@options.search_options
@penalty_options
@click.option("--expect", metavar="FILE", help="Compare with the verdicts recorded in this file.")
@click.option("--update", is_flag=True, help="Record the verdicts in the --expect file.")
@options.test_option
@table_option
@options.result_options
def command(
    definitions: tuple[str, ...],
    properties: tuple[str, ...],
    env: str | None,
    expect: str | None,
    update: bool,
    **given: Any,
) -> None:
    """Check the properties of baselines.

    BASELINE is a built-in's name, file.py:name or module:name. It may also be a decision theory,
    a learning rule or a part of PreDCA. With several, or none, the result is a matrix.
    """
    from attrs import evolve

    from refutable.checkers.search import Search
    from refutable.cli.running import run
    from refutable.jobs.checking import checked
    from refutable.jobs.expectations import Expectations
    from refutable.jobs.results import Result
    from refutable.jobs.targets import target
    from refutable.spec.impact.baselines import BASELINES

    if update and expect is None:
        raise click.UsageError("--update needs --expect FILE")
    recorded = None if expect is None else Expectations.read(expect, may_be_new=update)

    def job(search: Search, chosen: dict[str, Any]) -> Iterator[Result]:
        targets = [target(name, chosen) for name in dict.fromkeys(definitions or BASELINES)]
        return checked(targets, properties, search, env, recorded)

    def finish(results: Sequence[Result]) -> Sequence[Result]:
        if recorded is None or not update:
            return results
        recorded.update(results)
        return [evolve(result, recorded=result.verdict) for result in results]

    run(job, given, finish=finish)
