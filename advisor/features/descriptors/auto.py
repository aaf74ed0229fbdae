"""The default: RDKit's quick descriptors."""

from advisor.features.descriptors import rdkit
from advisor.features.descriptors.rdkit import calculator

__all__ = ["calculator"]

LIBRARIES = ("rdkit",)
REVISION = 0
ENCODING = "descriptor"
CHUNK = 1_000


def names() -> tuple[str, ...]:
    return tuple(
        name for name in rdkit.names() if name.startswith(("Mol", "Num", "TPSA", "SlogP", "SMR", "PEOE", "Fr"))
    )
