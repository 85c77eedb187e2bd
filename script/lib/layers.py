"""Checks includes against the table of layers in docs/internals/architecture.md: layers.py FILE...

Run it from the repository's root. A file belongs to the layer whose folder is the longest start of its path.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MANUAL = Path("docs/internals/architecture.md")
INCLUDE_FOLDERS = ("lib", ".", "include")
INCLUDE = re.compile(r'\s*#\s*include\s*["<](.+?)[">]')
FOLDER = re.compile(r"`([\w/]+/)`")

# For each layer's folder, the layers that its files may include, itself among them.
Layers = dict[str, set[str]]


def read_layers() -> Layers:
    section = MANUAL.read_text().partition("\n## Layers\n")[2].partition("\n## ")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("| `")]
    layers: Layers = {}
    for row in reversed(rows):
        uses = FOLDER.findall(row[-2])
        if not set(uses) <= layers.keys():
            sys.exit(f"{MANUAL}:{row[1]}may use only layers that are further down the table")
        for folder in FOLDER.findall(row[1]):
            layers[folder] = {folder}.union(*(layers[used] for used in uses))
    return layers


def layer_of(path: str, layers: Layers) -> str | None:
    return max((folder for folder in layers if path.startswith(folder)), key=len, default=None)


def included_files(path: str) -> Iterator[tuple[int, str]]:
    """Those of this repository, each with the number of its line."""
    for number, line in enumerate(Path(path).read_text().splitlines(), 1):
        if match := INCLUDE.match(line):
            places = (Path(folder, match[1]) for folder in (Path(path).parent, *INCLUDE_FOLDERS))
            if found := next((place for place in places if place.is_file()), None):
                yield number, os.path.relpath(found)


def faults_of(path: str, layers: Layers) -> Iterator[str]:
    layer = layer_of(path, layers)
    if layer is None:
        yield f"{path}: is in no layer; add its folder to the table in {MANUAL}"
        return
    for number, included in included_files(path):
        if layer_of(included, layers) not in layers[layer]:
            yield f"{path}:{number}: {layer} may not include {included}; see the table in {MANUAL}"


def main() -> None:
    layers = read_layers()
    if faults := [fault for path in sys.argv[1:] for fault in faults_of(path, layers)]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
