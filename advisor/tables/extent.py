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
    """Rows and cells come in order, each with a count of repeats."""
    rows = columns = 0
    for _, element in iterparse(file):
        if element.tag == TABLE + "table":
            rows = columns = 0
        elif element.tag == TABLE + "table-row":
            rows += int(element.get(TABLE + "number-rows-repeated", 1))
            place = 0
            for cell in element:
                place += int(cell.get(TABLE + "number-columns-repeated", 1))
                if VALUE_TYPE in cell.attrib:
                    yield rows, (columns := max(columns, place))
            element.clear()
