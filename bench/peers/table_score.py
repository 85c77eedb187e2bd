"""How well a table was read: by its cells, and by the similarity of its structure (TEDS-S)."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

_Item = TypeVar("_Item")
_Row = tuple[tuple[int, int], ...]  # the spans of its cells


class Cell(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int
    text: str


def tables_of(page: dict[str, Any]) -> list[list[Cell]]:
    """Of a page of `--format json`."""
    return [
        [Cell(c["row"], c["column"], c["row_span"], c["column_span"], c["text"]) for c in region["cells"]]
        for region in page["regions"]
        if region["role"] == "table"
    ]


def best_match(truth: list[Cell], found: list[list[Cell]]) -> list[Cell]:
    """The table that has the most of its words and the fewest others; no cells if there is none."""

    def words(table: list[Cell]) -> Counter[str]:
        return Counter(word for cell in table for word in cell.text.split())

    def likeness(table: list[Cell]) -> float:
        return (words(table) & words(truth)).total() / max((words(table) | words(truth)).total(), 1)

    return max((table for table in found if likeness(table) > 0.05), key=likeness, default=[])


def cells_right(truth: list[Cell], found: list[Cell]) -> int:
    """Those with their exact text, and in their row and column. One with text must have its spans too."""
    places = {cell[:2]: cell for cell in found}
    return sum(
        places.get(cell[:2]) == cell if cell.text else bool(found) and not places.get(cell[:2], cell).text
        for cell in truth
    )


def _distance(
    a: Sequence[_Item],
    b: Sequence[_Item],
    size: Callable[[_Item], int],
    change: Callable[[_Item, _Item], int],
) -> int:
    costs = [0, *itertools.accumulate(map(size, b))]
    for one in a:
        last, costs = costs, [costs[0] + size(one)]
        for i, other in enumerate(b):
            costs.append(min(last[i] + change(one, other), last[i + 1] + size(one), costs[i] + size(other)))
    return costs[-1]


@functools.cache
def _row_distance(a: _Row, b: _Row) -> int:
    return _distance(a, b, lambda _: 1, lambda one, other: int(one != other))


def _rows(table: list[Cell]) -> list[_Row]:
    count = max((cell.row + cell.rows for cell in table), default=0)
    return [tuple(cell[2:4] for cell in sorted(table) if cell.row == row) for row in range(count)]


def structure_similarity(truth: list[Cell], found: list[Cell]) -> float:
    """One less the edit distance of the two trees of rows and cells, over the larger tree's size.

    Rows are inserted and deleted with their cells. The general distance may also move cells between rows, so
    this score is never the higher one.
    """
    a, b = _rows(truth), _rows(found)
    distance = _distance(a, b, lambda row: 1 + len(row), _row_distance)
    return max(1 - distance / max(len(a) + len(truth), len(b) + len(found)), 0)
