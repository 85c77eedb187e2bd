"""Checks that sources include the standard headers that they use: includes.py SOURCE...

The tests' build precompiles those headers, so it cannot tell; a release build then fails. A header counts if the
source or any of the project's headers that it includes names it.
"""

import functools
import re
import sys
from pathlib import Path

# What the common standard headers do not bring with them.
NAMES = {
    "bit": "bit_cast|popcount|countr_zero|countl_zero",
    "charconv": "to_chars|from_chars",
    "deque": "deque",
    "map": "map",
    "numbers": "numbers",
    "numeric": "accumulate|inner_product|iota|partial_sum|reduce",
    "set": "set",
    "span": "span",
    "utility": "as_const|exchange",
}
FOLDERS = [Path("lib"), Path(), Path("include")]


@functools.cache
def contents(path: Path) -> tuple[set[str], set[str], list[Path]]:
    """The standard headers that a file names, those that it needs, and the project's that it includes."""
    text = path.read_text("utf-8")
    needed = {header for header, names in NAMES.items() if re.search(rf"\bstd::({names})\b", text)}
    names = re.findall(r'^#include "(.+)"', text, re.MULTILINE)
    own = [folder / name for name in names for folder in (path.parent, *FOLDERS) if (folder / name).is_file()]
    return set(re.findall(r"^#include <(.+)>", text, re.MULTILINE)), needed, own


def missing_from(source: Path) -> set[str]:
    files = [source]
    for path in files:
        files += [header for header in dict.fromkeys(contents(path)[2]) if header not in files]
    return contents(source)[1].difference(*(contents(path)[0] for path in files))


def main() -> None:
    faults = [f"{name}: include <{one}>" for name in sys.argv[1:] for one in sorted(missing_from(Path(name)))]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
