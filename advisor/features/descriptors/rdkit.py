"""RDKit's whole list of 2D descriptors."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

LIBRARIES = ("rdkit",)
REVISION = 1
ENCODING = "descriptor"
CHUNK = 250


@cache
def _functions() -> dict[str, Callable[[Any], float]]:
    from rdkit.Chem import Descriptors

    return dict(Descriptors.descList)


def names() -> tuple[str, ...]:
    return tuple(_functions())


def calculator(names: Sequence[str]) -> Callable[[Any], list[float]]:
    functions = [_functions()[name] for name in names]
    return lambda molecule: [_value(function, molecule) for function in functions]


def _value(function: Callable[[Any], float], molecule: Any) -> float:
    try:
        return function(molecule)
    except (ArithmeticError, LookupError, RuntimeError, ValueError):  # an element that it has no parameters for
        return math.nan
