"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from advisor.errors import AdvisorError, unknown
from advisor.tables.cells import fold, spell
from advisor.tables.extent import check_extent
from advisor.tables.layout import HEAD_ROWS, Block, Row, find_header, matching, stack
from advisor.tables.markup import Markup, read_markup

NUMERIC = "\x00"  # leads a cell that was stored as a number, on its way through `stack`; XML can't hold it


@dataclass(frozen=True)
class Found:
    """The table on one sheet."""

    sheet: CalamineSheet
    header: Row
    header_at: int

    @property
    def size(self) -> int:
        return (self.sheet.total_height - self.header_at) * self.sheet.width


def read_workbook(path: Path, sheet: str | None, expect: Collection[str]) -> Block | None:
    try:
        if zipfile.is_zipfile(path):
            check_extent(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            tables = [table for name in _sheet_names(book, sheet) if (table := _find_table(book, name, expect))]
            if not tables:
                return None
            table = _choose(tables, expect, path.name)
            return _block(table, read_markup(path, table.sheet.name))
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError) as error:
        raise AdvisorError(
            f"{path.name} can't be read as a workbook: {error}.",
            remedy="Open it in a spreadsheet and save it again as .xlsx or CSV, with no password.",
        ) from None


def _sheet_names(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets]
    if named := [name for name in names if name == wanted] or [name for name in names if fold(name) == fold(wanted)]:
        return named
    raise unknown("sheet", wanted, names)


def _find_table(book: CalamineWorkbook, name: str, expect: Collection[str]) -> Found | None:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    head = [[cell.lstrip(NUMERIC) for cell in row] for row in islice(_rows(sheet), HEAD_ROWS)]
    at = find_header(head, expect)
    return None if at is None else Found(sheet, head[at], at)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """From the sheet's first row, and its first column in use."""
    if sheet.start is not None:
        yield from ([_spell(value) for value in row] for row in sheet.iter_rows(preserve_errors=True))


def _spell(value: object) -> str:
    if type(value) in (int, float):
        return NUMERIC + spell(value)
    return value.value if isinstance(value, CellError) else spell(value)


def _choose(tables: list[Found], expect: Collection[str], name: str) -> Found:
    """The sheet with the expected headers. With none to go by, the one that dwarfs the rest or the only real table."""
    most = max(matching(table.header, expect) for table in tables)
    rivals = [table for table in tables if not most or 2 * matching(table.header, expect) > most]
    rivals = [table for table in rivals if table.size] or rivals
    if not most:
        largest = max(rivals, key=lambda table: table.size)
        rivals = [
            table
            for table in rivals
            if table is largest
            or table.header == largest.header
            or (table.sheet.width > 1 and 5 * table.size > largest.size)
        ]
    if len(rivals) > 1:
        raise AdvisorError(
            f"{name} has several sheets that could be the table.",
            [f"'{table.sheet.name}', with columns {', '.join(filter(None, table.header[:6]))}" for table in rivals],
            "Name one with --sheet.",
        )
    return rivals[0]


def _block(table: Found, markup: Markup) -> Block:
    sheet, first_row = table.sheet, table.header_at + 2
    body = stack(islice(_rows(sheet), table.header_at + 1, None), len(table.header), first_row)
    _show_percentages(body, markup.percentages, sheet)
    _show_formulas(body, markup.formulas, sheet)
    _fill_merged(body, first_row, sheet)
    numeric = body.apply(lambda cells: cells.str.startswith(NUMERIC)).astype(bool)
    numbers = body.where(numeric, "").apply(lambda cells: cells.str.lstrip(NUMERIC))
    return Block(table.header, body.mask(numeric, ""), separator="", numbers=numbers)


def _show_percentages(body: pd.DataFrame, percentages: list[tuple[int, int]], sheet: CalamineSheet) -> None:
    """As the user sees them, and as a CSV file would have them: 85%, not 0.85."""
    places = pd.DataFrame(percentages, columns=["row", "column"])
    for column, rows in places.groupby("column").row:
        if (place := column - 1 - _first_column(sheet)) in body:
            cells = body[place]
            stored = cells[cells.index.isin(rows) & cells.str.startswith(NUMERIC)]
            body.loc[stored.index, place] = [f"{100 * float(text.lstrip(NUMERIC)):.15g}%" for text in stored]


def _show_formulas(body: pd.DataFrame, formulas: dict[tuple[int, int], str], sheet: CalamineSheet) -> None:
    """A formula with no saved value would pass for a blank."""
    places = pd.Series(formulas, dtype="str")
    for column, texts in places.groupby(level=1) if formulas else ():
        if (place := column - 1 - _first_column(sheet)) in body:
            body[place] = texts.droplevel(1).reindex(body.index).fillna(body[place])


def _first_column(sheet: CalamineSheet) -> int:
    return sheet.start[1] if sheet.start else 0


def _fill_merged(body: pd.DataFrame, first_row: int, sheet: CalamineSheet) -> None:
    """A cell merged down over several rows holds for each of them."""
    sources: dict[int, np.ndarray] = {}
    for (top, left), (bottom, _) in _merged_ranges(sheet):
        place, start = left - _first_column(sheet), top + 1 - first_row
        if bottom > top and 0 <= start < len(body) and place in body:
            if place not in sources:
                sources[place] = np.arange(len(body))
            sources[place][start : start + bottom - top + 1] = start
    for place, source in sources.items():
        body[place] = body[place].array.take(source)


def _merged_ranges(sheet: CalamineSheet) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        return []
