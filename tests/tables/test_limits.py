import gzip
import zipfile

import pandas as pd
import pytest

from advisor.errors import AdvisorError
from advisor.tables import limits
from advisor.tables.reader import read_table


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: "a\n" + "1\n" * (limits.MAX_ROWS + 1), "2,000,001 rows"),
        (lambda: ",".join(f"c{at}" for at in range(limits.MAX_COLUMNS + 1)), "5,001 columns"),
        (lambda: "a,b\n1," + "x" * (limits.MAX_CELL_LENGTH + 1), "row 2, column 'b'"),
        (lambda: "a,b\n1,2\n1," + "x" * 5_000_000, "longer than the limit"),
        (lambda: "a,b\n1,2\n1," + "x" * 200_000, "row 3"),
        (lambda: "x" * 200_000, "longer than the limit"),
        (lambda: "\n" * 300 + "a,b\n1,2\n", "no header in its first 200 rows"),
        (lambda: "x" * 5_000_000, "longer than the limit"),
    ],
)
def test_text_past_a_limit_is_refused(tmp_path, content, cause):
    (tmp_path / "big.csv").write_text(content())
    with pytest.raises(AdvisorError, match=cause):
        read_table(tmp_path / "big.csv")


@pytest.mark.parametrize("name", ["big.csv.gz", "big.xlsx", "big.parquet"])
def test_a_small_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    path, text = tmp_path / name, "x" * 1_000
    if name.endswith(".gz"):
        path.write_bytes(gzip.compress(f"{text}\n".encode() * 2_000))
    elif name.endswith(".xlsx"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/worksheets/sheet1.xml", text * 2_000)
    else:
        pd.DataFrame({"a": [text] * 2_000}).to_parquet(path)
    assert path.stat().st_size < 20_000
    with pytest.raises(AdvisorError, match="once unpacked"):
        read_table(path)
