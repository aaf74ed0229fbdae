"""Where the table lies among titles, notes and empty rows."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from advisor.tables.cells import fold
from advisor.tables.spelling import is_number

HEAD_ROWS = 200  # the header is looked for among these
CHUNK_CELLS = 500_000
Row = Sequence[str]


@dataclass(frozen=True)
class Block:
    """A table as it was found: untrimmed text in numbered columns, indexed by the row numbers that the user sees."""

    header: Row
    body: pd.DataFrame
    separator: str = ","
    numbers: pd.DataFrame | None = None  # the cells that were stored as numbers, which are blank in `body`


def matching(row: Row, expect: Collection[str]) -> int:
    """How many of the expected headers the row holds."""
    return len({fold(cell) for cell in row} & {fold(name) for name in expect})


def find_header(rows: Sequence[Row], expect: Collection[str]) -> int | None:
    """The position of the header among the first rows of a file, or None if they are all empty."""
    filled = {
        at: places for at, row in enumerate(rows) if (places := {i for i, cell in enumerate(row) if cell.strip()})
    }
    if not filled:
        return None
    lower = list(filled.values())[len(filled) // 2 :]
    used = {place for place, count in Counter(i for places in lower for i in places).items() if 2 * count > len(lower)}
    wide = [at for at in filled if 2 * len(filled[at] & used) > len(used)] or list(filled)
    best = max(wide, key=lambda at: matching(rows[at], expect))
    if matching(rows[best], expect):
        return best
    for at in wide:
        if any(is_number(cell) for cell in rows[at]):  # data already, so the header is the fullest row so far
            above = [before for before in filled if before < at]
            return max(above, key=lambda before: len(filled[before]), default=at)
        unnamed = used - filled[at]
        if (not unnamed or unnamed == {min(used)}) and not rows[at][min(filled[at])].rstrip().endswith(":"):
            return at
    return wide[0]


def stack(rows: Iterable[Row], width: int, first_row: int) -> pd.DataFrame:
    """Rows of equal length as columns of text, a chunk at a time, since Python's strings take far more room."""
    rows, chunks = iter(rows), []
    while chunk := list(islice(rows, CHUNK_CELLS // width)):
        chunks.append(pd.DataFrame(chunk, dtype="str"))
    body = pd.concat(chunks) if chunks else pd.DataFrame(columns=range(width), dtype="str")
    return body.set_axis(pd.RangeIndex(first_row, first_row + len(body)))
