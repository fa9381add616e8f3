"""Search every built-in baseline past the default size, and record how far each cell reached.

    python benchmarks/deep.py [--max-states 5] [BASELINE ...]

It updates deep-search.json, which the findings page reads. Ctrl-C loses nothing: it resumes.
"""

import argparse
import json
import tempfile
from pathlib import Path

import refutable
from refutable.files.document import write_document

RECORD = Path(__file__).with_name("deep-search.json")


def record(name: str, document: dict) -> None:
    """Keep the results of ``check --json`` for one baseline."""
    results = json.loads(RECORD.read_text())["results"] if RECORD.exists() else {}
    results[name] = {
        result["property"]: {
            "verdict": result["verdict"],
            **{key: result["evidence"].get(key) for key in ("bound", "cases", "met")},
        }
        for result in document["results"]
    }
    write_document(RECORD, {"results": dict(sorted(results.items()))})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baselines", nargs="*", default=list(refutable.BASELINES))
    parser.add_argument("--max-states", type=int, default=5)
    given = parser.parse_args()
    for name in given.baselines:
        checkpoint = Path(tempfile.gettempdir(), f"refutable-{name}-{given.max_states}.json")
        found = refutable.check(
            name, max_states=given.max_states, examples=0, checkpoint=checkpoint
        )
        print(found, flush=True)
        record(name, found.to_json())
        checkpoint.unlink(missing_ok=True)
