"""Fixtures and Hypothesis settings for every test."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from refutable.cli.app import app

os.environ.setdefault("REFUTABLE_WORKERS", "1")  # the suite itself fills the cores
os.environ["COLUMNS"] = "120"  # tables wrap the same in every terminal

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data, beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the outside data is not in ../shared")
    return folder


@pytest.fixture
def cli():
    """Run the command line in this process. With ``--json`` the result has ``.json``."""

    def run(*args):
        result = CliRunner().invoke(app, [str(arg) for arg in args], catch_exceptions=False)
        if "--json" in args and result.stdout:
            result.json = json.loads(result.stdout)
        return result

    return run
