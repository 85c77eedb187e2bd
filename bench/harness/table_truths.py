"""Public truth for tables: ICDAR 2013's XML, and the HTML of PubTabNet."""

import html
import json
import re
from pathlib import Path
from xml.etree import ElementTree

from peers.table_score import Cell


def _completed(cells: list[Cell]) -> list[Cell]:
    """Without rows and columns in which no cell starts, and with a cell for each empty place."""
    rows, columns = sorted({cell.row for cell in cells}), sorted({cell.column for cell in cells})

    def count(starts: list[int], first: int, span: int) -> int:
        return sum(first <= start < first + span for start in starts)

    cells = [
        Cell(rows.index(r), columns.index(c), count(rows, r, height), count(columns, c, width), text)
        for r, c, height, width, text in cells
    ]
    covered = {(c.row + y, c.column + x) for c in cells for y in range(c.rows) for x in range(c.columns)}
    places = [(row, column) for row in range(len(rows)) for column in range(len(columns))]
    return sorted(cells + [Cell(*place, 1, 1, "") for place in places if place not in covered])


def icdar_tables(path: Path) -> list[tuple[int, list[Cell]]]:
    """From NAME-str.xml, each with its page, from 1."""
    tables = []
    for region in ElementTree.parse(path).iter("region"):
        cells = []
        for cell in region.iter("cell"):
            row, column = int(cell.attrib["start-row"]), int(cell.attrib["start-col"])
            rows, columns = (
                int(cell.get("end-row", row)) - row + 1,
                int(cell.get("end-col", column)) - column + 1,
            )
            cells.append(Cell(row, column, rows, columns, " ".join(cell.findtext("content", "").split())))
        tables.append((int(region.attrib["page"]), _completed(cells)))
    return tables


def _html_cells(table: str) -> list[Cell]:
    cells: list[Cell] = []
    covered: set[tuple[int, int]] = set()
    for row, content in enumerate(table.split("<tr>")[1:]):
        column = 0
        for attributes, text in re.findall(r"<td([^>]*)>(.*?)</td>", content, re.DOTALL):
            while (row, column) in covered:
                column += 1
            spans = dict(re.findall(r'(row|col)span="(\d+)"', attributes))
            rows, columns = int(spans.get("row", 1)), int(spans.get("col", 1))
            cells.append(Cell(row, column, rows, columns, html.unescape(re.sub(r"</?\w+>", "", text))))
            covered |= {(row + y, column + x) for y in range(rows) for x in range(columns)}
    return cells


def pubtabnet_tables(path: Path) -> dict[str, list[Cell]]:
    """By the image's name, from a file in the form of PubTabNet's sample_gt.json."""
    return {name: _html_cells(truth["html"]) for name, truth in json.loads(path.read_text("utf-8")).items()}
