"""Which cells of an .xlsx sheet are shown as percentages. Typed as 85%, one is stored as 0.85."""

import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import fromstring

from advisor.tables.extent import column_number

BUILT_IN = {"9", "10"}  # the number formats 0% and 0.00% (ECMA-376, part 1, 18.8.30)
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
PARTS = ("xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels")


def percent_cells(path: Path, sheet: str) -> list[tuple[int, int]]:
    """Row and column numbers, from 1. The library that reads the values does not tell formats."""
    with zipfile.ZipFile(path) as archive:
        if not set(PARTS) <= set(archive.namelist()):
            return []
        styles, book, relations = (fromstring(archive.read(part)) for part in PARTS)
        formats = BUILT_IN | {
            own.get("numFmtId")
            for own in styles.iterfind("{*}numFmts/*")
            if "%" in re.sub(r'"[^"]*"|\\.', "", own.get("formatCode", ""))  # a quoted % is only a label
        }
        wanted = [
            str(at) for at, style in enumerate(styles.iterfind("{*}cellXfs/*")) if style.get("numFmtId") in formats
        ]
        links = [entry.get(RELATION) for entry in book.iterfind("{*}sheets/*") if entry.get("name") == sheet]
        targets = tuple(link.get("Target", "").lstrip("/") for link in relations if link.get("Id") in links)
        text = b"".join(archive.read(member) for member in archive.namelist() if wanted and member.endswith(targets))
    styled = rf'<(?:\w+:)?c (?=[^>]*\bs="(?:{"|".join(wanted)})")[^>]*\br="([A-Z]+)([0-9]+)"'
    return [(int(row), column_number(letters)) for letters, row in re.findall(styled.encode(), text)]
