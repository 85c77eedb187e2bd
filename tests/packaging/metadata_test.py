"""The wheel and the plain Python package ask for the same things."""

import sys
from pathlib import Path

if sys.version_info < (3, 11):
    sys.exit(77)
import tomllib

checkout = Path(__file__).parents[2]
wheel, plain = (
    tomllib.loads((checkout / folder / "pyproject.toml").read_text())["project"]
    for folder in (".", "bindings/python")
)
for key in ("description", "requires-python", "dependencies", "entry-points"):
    assert wheel[key] == plain[key], key
for extra, needs in plain["optional-dependencies"].items():
    assert extra == "test" or wheel["optional-dependencies"].get(extra) == needs, extra
assert plain.get("scripts", {}).items() <= wheel.get("scripts", {}).items()
