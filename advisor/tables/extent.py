"""How far a zipped workbook's cells reach, found before it is loaded.

A sheet is loaded as a full rectangle, so one stray cell in its far corner would take gigabytes.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import iterparse

from advisor.tables.limits import MAX_WORKBOOK_CELLS, check_bytes, check_shape

FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)([0-9]+)"[^>]*(?<!/)>')
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def check_extent(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        check_bytes(path.name, sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            with archive.open(member) as file:
                for rows, columns in (_opendocument_extents if member == "content.xml" else _excel_extents)(file):
                    check_shape(path.name, rows, columns, MAX_WORKBOOK_CELLS)


def _excel_extents(file: IO[bytes]) -> Iterator[tuple[int, int]]:
    """Each cell states its own address."""
    columns = 0
    while chunk := file.read(1 << 22):
        if cells := FILLED_CELL.findall(chunk):
            columns = max(columns, *map(column_number, {letters for letters, _ in cells}))
            yield int(cells[-1][1]), columns


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _opendocument_extents(file: IO[bytes]) -> Iterator[tuple[int, int]]:
    widest: dict[str, int] = {}
    for sheet, rows, columns, _ in opendocument_cells(file):
        widest[sheet] = max(widest.get(sheet, 0), columns.stop - 1)
        yield rows.stop - 1, widest[sheet]


def opendocument_cells(file: IO[bytes]) -> Iterator[tuple[str, range, range, str]]:
    """The sheet, rows, columns (from 1) and value type of filled cells. They come in order, with counts of repeats."""
    sheet, rows = "", range(1)
    for event, element in iterparse(file, ("start", "end")):
        if event == "start" and element.tag == TABLE + "table":
            sheet, rows = element.get(TABLE + "name", ""), range(1)
        elif event == "end" and element.tag == TABLE + "table-row":
            rows, columns = range(rows.stop, rows.stop + int(element.get(TABLE + "number-rows-repeated", 1))), range(1)
            for cell in element:
                columns = range(columns.stop, columns.stop + int(cell.get(TABLE + "number-columns-repeated", 1)))
                if VALUE_TYPE in cell.attrib:
                    yield sheet, rows, columns, cell.attrib[VALUE_TYPE]
            element.clear()
