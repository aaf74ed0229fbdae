"""Writing files for the user without ever writing over their work."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from advisor.campaign.ingest import plan_ingest, read_source
from advisor.campaign.lines import Options, expected_headers, our_headers
from advisor.campaign.snapshot import Snapshot
from advisor.errors import AdvisorError
from advisor.tables.reader import Table
from advisor.tables.writer import write_table, writer_for


def write_sheet(batch: pd.DataFrame, path: Path) -> None:
    write_out(batch.assign(status="", notes=""), path)


def write_out(frame: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_table(frame, path)


def check_sheet_path(snapshot: Snapshot, path: Path, force: bool) -> None:
    """A sheet may replace an older sheet of this campaign, if the record has all that it says."""

    def is_our_sheet(table: Table) -> bool:
        labels = table.cells.get("batch", pd.Series([""]))
        tagged = labels.str.startswith(snapshot.state.init.tag).all()
        return tagged and set(table.cells.columns) <= set(expected_headers(snapshot))

    _check_path(snapshot, path, force, is_our_sheet)


def check_map_path(snapshot: Snapshot, path: Path, force: bool) -> None:
    """A map may replace an older map, if no column has been added to it."""
    predicted = [name for outcome in snapshot.outcomes for name in outcome.predicted_columns]
    ours = {"candidate", *snapshot.pool.columns, *predicted, "p_target", "meets_target"}
    _check_path(snapshot, path, force, lambda table: predicted[0] in table.cells and set(table.cells.columns) <= ours)


def check_not_record(snapshot: Snapshot, path: Path) -> None:
    if snapshot.folder.holds_record(path) or path.is_dir():
        what = "a folder" if path.is_dir() else "part of the campaign's record"
        raise AdvisorError(f"{path} is {what}, so it can't be written over.", remedy="Choose another file name.")


def _check_path(snapshot: Snapshot, path: Path, force: bool, is_ours: Callable[[Table], bool]) -> None:
    check_not_record(snapshot, path)
    writer_for(path)
    if not path.exists() or path.stat().st_size == 0:
        return
    try:
        table, source = read_source(snapshot, path)
    except AdvisorError:
        table = None
    if table is not None and _says_something(snapshot, table):
        try:
            is_recorded = plan_ingest(snapshot, table, source, Options()).is_empty
        except AdvisorError:
            is_recorded = False
        if not is_recorded:
            raise AdvisorError(
                f"{path} holds results or notes that are not in the record, so it won't be written over.",
                remedy=f"Run `advisor ingest {path}` first, or move the file.",
            )
    if not (force or (table is not None and is_ours(table) and not _has_other_sheets(path))):
        message = f"{path} exists, and is not as advisor wrote it."
        raise AdvisorError(message, remedy="Choose another file name, or add --force to write over it.")


def _says_something(snapshot: Snapshot, table: Table) -> bool:
    telling = {"status", "notes", *(outcome.name for outcome in snapshot.outcomes)}
    headers = our_headers(snapshot, table)
    return any((table.cells[header] != "").any() for header, name in headers.items() if name in telling)


def _has_other_sheets(path: Path) -> bool:
    if path.suffix.lower() != ".xlsx":
        return False
    from python_calamine import CalamineWorkbook

    with CalamineWorkbook.from_path(path) as workbook:
        return len(workbook.sheet_names) > 1
