"""Names from a list, such as solvents: one column a level, or the user's own descriptors of the levels."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from advisor.arrays import Floats
from advisor.errors import AdvisorError
from advisor.features.kinds import Options
from advisor.features.matrix import Feature
from advisor.tables.cells import CODE, NUMBER, fold, numbers

MAX_LEVELS = 5_000

# In capitals each of these elements reads as two others: Co is not CO. (No is left out, being far more often a word.)
TWO_FACED = re.compile(r"(?:[A-Z][a-z]?|[0-9.()])*?(?:Bi|Co|Cs|Cu|Hf|Ho|In|Nb|Ni|Os|Pb|Po|Sb|Sc|Si|Sn|Yb)(?![a-z])")
AROMATIC_RING = re.compile(r"[cnos]([0-9])[^ ]*[cnos][^ ]*\1")  # as SMILES, c1ccccc1 is not C1CCCCC1


def level_key(text: str) -> str:
    """Case and spacing don't matter, but where the case is chemistry. A number is its value: 1.0 is 1."""
    packed = "".join(text.split())
    if re.fullmatch(NUMBER, number := packed.replace(",", ".")) and not (re.fullmatch(CODE, number) and number[16:]):
        return repr(float(number) + 0.0)
    if TWO_FACED.match(packed) and not re.search("[a-z]{2}", packed):
        return packed
    if AROMATIC_RING.search(packed) and re.fullmatch(r"(?:Cl|Br|[BCNOPSFIHcnosp]|[^A-Za-z])+", packed):
        return packed
    return fold(text).upper()


def problems(cells: pd.Series, cache: Path | None) -> dict[str, str]:
    errors = cells[cells.str.fullmatch(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)")]
    return dict.fromkeys(errors, "is a spreadsheet's error")


def identify(cells: pd.Series, cache: Path | None) -> list[str]:
    return [level_key(text) for text in cells.tolist()]


def encode(cells: pd.Series, options: Options) -> tuple[Floats, list[Feature]]:
    column = str(cells.name)
    if column in options.levels:
        return described(cells, options.levels[column])
    keys, first, codes = np.unique(identify(cells, None), return_index=True, return_inverse=True)
    if len(keys) > MAX_LEVELS:
        raise AdvisorError(
            f"Column '{column}' has {len(keys):,} different names, and the limit for a category is {MAX_LEVELS:,}.",
            remedy="Leave it out with --ignore, or name it with --smiles or --formula if that is what it holds.",
        )
    features = [Feature(f"{column} = {level}", column, "level") for level in cells.iloc[first]]
    return np.eye(len(keys))[codes], features


def described(cells: pd.Series, levels: pd.DataFrame) -> tuple[Floats, list[Feature]]:
    """Each cell's row in a table of descriptors whose first column is the level."""
    column, names = str(cells.name), levels.columns[1:]
    rows = pd.Index(identify(levels.iloc[:, 0], None)).get_indexer(identify(cells, None))
    if (rows < 0).any():
        raise AdvisorError(
            f"The table of descriptors for '{column}' lacks some of its levels.",
            [f"'{level}'" for level in cells[rows < 0]],
            "Add a row for each to that table.",
        )
    values = np.column_stack([numbers(levels[name]) for name in names])
    return values[rows], [Feature(f"{column}: {name}", column) for name in names]
