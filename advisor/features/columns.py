"""Which columns of a pool are features, of what kind, and whether their cells can be read."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from advisor.arrays import Bools, Floats, Ints
from advisor.errors import AdvisorError, unknown
from advisor.features.kinds import KINDS
from advisor.features.kinds.number import NOT_KNOWN, WITH_UNIT
from advisor.tables.cells import NUMBER_CHARACTERS, fold, holds_only, numbers
from advisor.tables.reader import UNNAMED, Table
from advisor.tables.spelling import ANY_STYLE, LIMIT

Kind = Literal["number", "category", "smiles", "formula"]

BLANK_RULE = (
    "A blank number (or NA) counts as its column's median, and the model is told that it was blank; "
    "a blank name, SMILES or formula is a level of its own."
)
ID_WORD = "id|cid|index|idx|no|nr|#|code|serial|entry|row|run|sample|candidate|compound|exp|experiment|reaction|well"
NOTE_HEADERS = {"note", "notes", "comment", "comments", "remark", "remarks"}
FEW_ROWS = 20  # in fewer, nearly any column may happen to look like an id


@dataclass(frozen=True)
class Columns:
    kinds: dict[str, Kind]
    left_out: dict[str, str]  # column -> reason
    blanks: dict[str, int]  # for the features that have any
    id: str | None


def choose_columns(
    table: Table,
    *,
    outcomes: Iterable[str],
    features: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    id: str | None = None,
    smiles: Sequence[str] = (),
    formula: Sequence[str] = (),
) -> Columns:
    """Use the columns named, or else every column that could tell something about an outcome before it is measured."""
    cells = table.cells
    if not len(cells):
        raise AdvisorError(f"{table.name} has a header but no candidates.", remedy="Add a row for each candidate.")
    measured = [column for name in outcomes if (column := table.find(name))]
    id = _checked_id(table, id) if id else None
    declared: dict[str, Kind] = dict.fromkeys(_headers(table, smiles), "smiles")
    declared |= dict.fromkeys(_headers(table, formula), "formula")
    named = {*declared, *_headers(table, features or ())}
    barred = dict.fromkeys(_headers(table, ignore), "ignored") | dict.fromkeys(measured, "an outcome")
    if clashes := [f"'{column}' is {barred[column]}" for column in barred if column in named]:
        raise AdvisorError("A column can't be both used as a feature and left out.", clashes, "Name it only once.")
    has_result = (cells[measured] != "").any(axis=1).to_numpy(dtype=bool)
    kinds: dict[str, Kind] = {}
    left_out: dict[str, str] = {}
    blanks: dict[str, int] = {}
    for column, text in cells.items():
        if column in barred or (column not in named and (features or column == id)):
            left_out[column] = barred.get(column) or ("the id" if column == id else "not among the features named")
            continue
        values = numbers(text)
        kind = declared.get(column) or _kind(text, values)
        blank = is_blank(text, kind)
        if column not in named and (reason := _reason_to_leave_out(text, values, kind, blank, has_result)):
            left_out[column] = reason
        else:
            kinds[column], blanks[column] = kind, int(blank.sum())
    if not kinds:
        raise AdvisorError(
            f"{table.name} has no column to use as a feature.",
            [f"'{column}': {reason}" for column, reason in left_out.items()],
            "Name the features with --features, --smiles or --formula.",
        )
    blanks = {column: count for column, count in blanks.items() if count}
    return Columns(kinds, left_out, blanks, id or _detect_id(cells, left_out))


def _headers(table: Table, names: Iterable[str]) -> list[str]:
    found = {name: table.find(name) for name in ([names] if isinstance(names, str) else names)}
    for name, header in found.items():
        if header is None:
            raise unknown(f"column in {table.name} named", name, table.cells.columns)
    return [header for header in found.values() if header]


def _checked_id(table: Table, name: str) -> str:
    (column,) = _headers(table, [name])
    ids = table.cells[column]
    if len(repeated := ids[ids.duplicated(keep=False) & (ids != "")]):
        raise AdvisorError(
            f"The id column '{column}' of {table.name} gives one id to several rows.",
            [f"row {row}: '{text}'" for row, text in repeated.items()],
            "Make the ids different, or leave out --id.",
        )
    return column


def _header_words(column: object) -> list[str]:
    return re.findall(r"[a-z]+|#", re.sub(r"(?<=[a-z])(?=ID|Id)", " ", str(column)).lower())


def _named_like_id(column: object) -> bool:
    """`Sample ID` and `run number` are, `sample mass` and the gas `NO` are not."""
    name = " ".join(_header_words(column))
    found = re.fullmatch(rf"(.* )?({ID_WORD})( num| number)?|number", name)
    return bool(found) and column != "NO" and not re.search(r"[0-9(\[]", str(column))


def _kind(text: pd.Series, values: Floats) -> Kind:
    """Numbers, if half of the cells are: a stray word, or a unit, must not turn amounts into categories."""
    unread = text[np.isnan(values)]
    words, amounts = unread[~is_blank(unread, "number")], len(text) - len(unread)
    total = amounts + len(words)
    if len(words):
        with_unit = words[words.str.fullmatch(WITH_UNIT)]
        one_unit = with_unit.str.replace(f"^{ANY_STYLE} ?", "", regex=True).nunique() == 1 < with_unit.nunique()
        amounts += words.str.fullmatch(LIMIT + ANY_STYLE).sum() + one_unit * len(with_unit)
    numbered_names = _header_words(text.name)[-1:] == ["id"]
    return "number" if 0 < total <= 2 * amounts and not numbered_names else "category"


def _reason_to_leave_out(text: pd.Series, values: Floats, kind: Kind, blank: Bools, has_result: Bools) -> str | None:
    column, filled = str(text.name), text[~blank] if blank.any() else text
    if not len(filled):
        return "empty"
    if column.startswith(UNNAMED):
        return "has no header"
    if not has_result.all() and has_result[~blank].all():
        return "filled only where an outcome is, so another measurement"
    if fold(column) in NOTE_HEADERS and kind == "category":
        return "notes"
    if kind == "number":
        if not blank.any() and values.min() == values.max():
            return "constant"
        return "id-like" if _numbers_rows(values, text) else None
    names = filled.unique()
    if len(names) < FEW_ROWS and not blank.any() and identity(pd.Series(names), kind).nunique() == 1:
        return "constant"
    if len(names) == len(text) or (len(filled) >= FEW_ROWS and len(names) > 0.9 * len(filled)):
        hints = [f"; name it with --{word} to use it" for word in ("smiles", "formula") if word in fold(column)]
        return "id-like" + "".join(hints)
    return None


def _numbers_rows(values: Floats, text: pd.Series) -> bool:
    """Different whole numbers under an id's name. The values alone can't tell a row counter from a sweep."""
    return _named_like_id(text.name) and not (values % 1 > 0).any() and text[text != ""].is_unique


def _detect_id(cells: pd.DataFrame, left_out: Mapping[str, str]) -> str | None:
    """A column that the user would know each candidate by."""
    unused = [column for column, reason in left_out.items() if reason.startswith("id-like")]
    unused += [
        column for column, reason in left_out.items() if reason.startswith("not among") and _named_like_id(column)
    ]
    for column in sorted(unused, key=lambda column: not _named_like_id(column)):
        if cells[column].is_unique and (cells[column] != "").all():
            return column
    return None


def is_blank(cells: pd.Series, kind: Kind) -> Bools:
    """Among numbers, NA is a blank too. Anywhere else it is a name."""
    blank = (cells == "").to_numpy(dtype=bool)
    if kind == "number" and not holds_only(cells, NUMBER_CHARACTERS):
        return blank | cells.str.lower().isin(NOT_KNOWN).to_numpy()
    return blank


def distinct(cells: pd.Series, kind: Kind) -> tuple[pd.Series, Ints]:
    """The cells that need reading, and each cell's place among them, or -1 for a blank."""
    if kind == "number":  # reading them all is quicker than finding the repeats
        return cells, np.arange(len(cells))
    codes, texts = pd.factorize(cells.mask(cells == ""))
    return pd.Series(texts, name=cells.name, dtype="str"), codes


def invalid_cells(table: Table, kinds: Mapping[str, Kind], cache: Path | None = None) -> dict[int, str]:
    """Row number -> what is wrong, for each row with a cell that is not of its column's kind, or with no features."""
    found: dict[int, list[str]] = {}
    all_blank = np.ones(len(table.cells), dtype=bool)
    for column, kind in kinds.items():
        cells = table.cells[column]
        all_blank &= (cells == "").to_numpy()
        if problems := KINDS.load(kind).problems(distinct(cells, kind)[0], cache):
            for row, text in cells[cells.isin(list(problems))].items():
                shown = text if len(text) <= 80 else text[:77] + "..."
                found.setdefault(row, []).append(f"column '{column}': '{shown}' {problems[text]}")
    found |= {row: ["every feature is blank"] for row in table.cells.index[all_blank].tolist()}
    return {row: "; ".join(found[row]) for row in sorted(found)}


def identity(cells: pd.Series, kind: Kind, cache: Path | None = None) -> pd.Series:
    """A key for each cell, the same for every spelling of one level, molecule or composition; "" for a blank.

    A cell's key doesn't depend on the other cells, so keys from a sheet can be compared with keys from the pool.
    """
    texts, codes = distinct(cells, kind)
    keys = pd.array([*KINDS.load(kind).identify(texts, cache), ""], dtype="str")
    return pd.Series(keys.take(codes), index=cells.index, name=cells.name)
