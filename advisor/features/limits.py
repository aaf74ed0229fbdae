"""The largest feature matrix that is built."""

from advisor.errors import AdvisorError

MAX_VALUES = 200_000_000


def check_matrix(rows: int, columns: int) -> None:
    if rows * columns > MAX_VALUES:
        raise AdvisorError(
            f"{rows:,} candidates by {columns:,} features make more than the limit of {MAX_VALUES:,} numbers.",
            remedy="Use fewer candidates, fewer --descriptors, or --ignore a column that has many different names.",
        )
