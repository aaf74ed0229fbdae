"""What the XML of an .xlsx sheet says and the library that reads its values does not."""

import html
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from advisor.tables.extent import column_number

PERCENT_FORMATS = {"9", "10"}  # the built-in 0% and 0.00% (ECMA-376, part 1, 18.8.30)
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
PARTS = ("xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels")
ADDRESS = r'[^>]*\br="([A-Z]+)([0-9]+)"'
# With t="str", an empty value is a result: the empty text.
UNSAVED = re.compile(
    rf'<c (?![^>]*t="str"){ADDRESS}[^>]*><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v ?/>|<v></v>)?</c>'.encode()
)


@dataclass(frozen=True)
class Markup:
    """Cells by row and column number, from 1."""

    percentages: list[tuple[int, int]] = field(default_factory=list)  # typed and shown as 85%, stored as 0.85
    formulas: dict[tuple[int, int], str] = field(default_factory=dict)  # that a program saved without their values


def read_markup(path: Path, sheet: str) -> Markup:
    with zipfile.ZipFile(path) as archive:
        if not set(PARTS) <= set(archive.namelist()):
            return Markup()
        styles, book, relations = (fromstring(archive.read(part)) for part in PARTS)
        links = [entry.get(RELATION) for entry in book.iterfind("{*}sheets/*") if entry.get("name") == sheet]
        targets = tuple(link.get("Target", "").lstrip("/") for link in relations if link.get("Id") in links)
        text = b"".join(archive.read(member) for member in archive.namelist() if member.endswith(targets))
    wanted = "|".join(_percent_styles(styles))
    styled = re.findall(rf'<(?:\w+:)?c (?=[^>]*\bs="(?:{wanted})"){ADDRESS}'.encode(), text) if wanted else []
    unsaved = UNSAVED.findall(text) if b"<f" in text else []
    return Markup(
        [(int(row), column_number(letters)) for letters, row in styled],
        {
            (int(row), column_number(letters)): "=" + html.unescape(formula.decode())
            for letters, row, formula in unsaved
        },
    )


def _percent_styles(styles: Element) -> list[str]:
    formats = PERCENT_FORMATS | {
        own.get("numFmtId")
        for own in styles.iterfind("{*}numFmts/*")
        if "%" in re.sub(r'"[^"]*"|\\.', "", own.get("formatCode", ""))  # a quoted % is only a label
    }
    return [str(at) for at, style in enumerate(styles.iterfind("{*}cellXfs/*")) if style.get("numFmtId") in formats]
