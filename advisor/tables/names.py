"""When two spellings are the same name."""

import re

from advisor.tables.cells import CODE, NUMBER, fold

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
