"""A user's text, made to fit a figure or a table. Nothing in it is ever read as markup."""

import re
import textwrap

UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")  # an SVG that holds one does not open


def wrapped(text: str, width: int, most_lines: int = 3) -> str:
    lines = textwrap.wrap(UNPRINTABLE.sub("\ufffd", text), width)
    return "\n".join(lines[:most_lines]) + "…" * (len(lines) > most_lines)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listed(names: list[str], most: int = 6) -> str:
    """A, B and C; or the first few, and how many more."""
    shown = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def number(value: float) -> str:
    """Three significant digits, with no exponent for the sizes that people write out."""
    return f"{float(f'{value:.3g}'):g}"


def percent(share: float) -> str:
    """Rounding never turns few into none, or nearly all into all."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
