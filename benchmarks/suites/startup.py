"""What it costs to start: the least CPU time of several runs of a whole process.

The plugin's cost is that of importing it and adding its options, once pytest is loaded. It is
smaller than the difference between two runs of pytest, which are shown too.
"""

import sys
from collections.abc import Iterator

from harness.comparison import Comparison, Run, at_most, faster, fastest, within
from harness.process import process, sides
from harness.setting import Setting
from harness.side import Passes


def measure(setting: Setting) -> Iterator[Comparison]:
    def least(*words: str) -> Run:
        command, passes = [sys.executable, *words], 3 if setting.quick else 5
        return fastest(process(command, cwd=setting.folder).timing() for _ in range(passes))

    networkx = least("-c", "import networkx")
    for words, target in (
        ("--help", faster(1)),
        ("solve door --baseline initial-inaction --beta 1/4", at_most(2)),
        ("solve door --baseline initial-inaction", at_most(2)),
    ):
        own = least("-m", "refutable", *words.split())
        yield Comparison("command", words, own, "import networkx", networkx, target)
    (setting.folder / "test_other.py").write_text("def test_other():\n    assert 1 + 1 == 2\n")
    without = least("-m", "pytest", "-p", "no:refutable")
    yield Comparison("pytest", "an unrelated test", least("-m", "pytest"), "no plugin", without)
    alone = fastest(sides(plugin, [None])[0] for _ in range(3))
    yield Comparison("pytest", "the plugin alone", alone, target=within(0.02))


def plugin(_: None) -> Passes:
    import pytest

    def load() -> None:
        from refutable.pytest_plugin import pytest_addoption

        pytest_addoption(parser)

    parser = pytest.Parser(_ispytest=True)
    assert "refutable" not in sys.modules
    yield load
