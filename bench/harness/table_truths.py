"""Public truth for tables: ICDAR 2013's XML, the HTML of PubTabNet, and the boxes of PubTables-1M."""

import html
import itertools
import json
import re
from collections import defaultdict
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


def pubtables_table(path: Path) -> list[Cell]:
    """From NAME.xml, with the texts of NAME_words.json."""
    boxes: dict[str, list[list[float]]] = defaultdict(list)
    for thing in ElementTree.parse(path).iter("object"):
        boxes[thing.findtext("name", "")].append(
            [float(side.text or 0) for side in thing.iterfind("bndbox/*")]
        )
    rows = sorted((top, bottom) for _, top, _, bottom in boxes["table row"])
    columns = sorted((left, right) for left, _, right, _ in boxes["table column"])

    def within(bands: list[tuple[float, float]], first: float, last: float) -> list[int]:
        return [i for i, band in enumerate(bands) if first <= sum(band) / 2 <= last]

    spans = {(row, column): (1, 1) for row in range(len(rows)) for column in range(len(columns))}
    for left, top, right, bottom in boxes["table spanning cell"] + boxes["table projected row header"]:
        down, across = within(rows, top, bottom), within(columns, left, right)
        for place in itertools.product(down, across):
            spans.pop(place, None)
        spans[down[0], across[0]] = len(down), len(across)
    words = json.loads(path.with_name(f"{path.stem}_words.json").read_text("utf-8"))
    middles = [(sum(word["bbox"][::2]) / 2, sum(word["bbox"][1::2]) / 2, word["text"]) for word in words]
    cells = []
    for (row, column), (height, width) in sorted(spans.items()):
        top, bottom = rows[row][0], rows[row + height - 1][1]
        left, right = columns[column][0], columns[column + width - 1][1]
        text = " ".join(word for x, y, word in middles if left <= x < right and top <= y < bottom)
        cells.append(Cell(row, column, height, width, text))
    return cells
