"""The other tools, each in a Python environment of its own."""

import subprocess
import venv
from pathlib import Path

RECIPES = {
    "storm": ["stormpy==2.0.0"],
    "networks": ["pgmpy==1.1.2 pyagrum==3.3.1"],
    # PyCID pins a pygambit that no longer builds, so its dependencies are named here.
    "pycid": [
        "--no-deps pycid==0.8.2 pgmpy==0.1.17",
        "--only-binary=pygambit pygambit networkx<3.2 numpy<2 pandas<2.2 setuptools<80 scipy "
        "scikit-learn statsmodels matplotlib tqdm joblib pyparsing opt_einsum",
    ],
}
"""For each environment, the arguments of each ``pip install``."""

HOMES = {"Storm": "storm", "pgmpy": "networks", "pyAgrum": "networks", "PyCID": "pycid"}


def install(folder: Path) -> None:
    """Make every environment under this folder."""
    for name, steps in RECIPES.items():
        print(f"installing {folder / name}", flush=True)
        venv.create(folder / name, with_pip=True, symlinks=True)
        pip = [_python(folder / name), "-m", "pip", "--disable-pip-version-check", "install", "-q"]
        for step in steps:
            subprocess.run([*pip, "--no-warn-conflicts", *step.split()], check=True)


def interpreter(folder: Path | None, peer: str) -> str | None:
    """The Python that has a peer, if it is installed under this folder."""
    python = folder and _python(folder / HOMES[peer])
    return str(python) if python and python.exists() else None


def _python(environment: Path) -> Path:
    return environment.absolute() / "bin" / "python"
