"""Every command and API call, for each kind of feature and outcome, at the usual size and at ten times it.

    python benchmarks/commands.py [--only numbers] [--csv FILE]

Usual: 10,000 candidates (2,000 molecules or formulas), 100 results, 20 steps. Prints seconds and peak memory.
"""

import argparse
import itertools
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from process import advisor

from advisor import Campaign
from advisor.report import write_report

RNG = np.random.default_rng(0)
GROUPS = ["C", "CC", "O", "N", "C(=O)", "C(C)", "c1ccc(cc1)", "C(F)", "S", "C(O)", "C1CC(C1)", "C(Cl)"]
METALS = np.array(["Al", "Co", "Cr", "Cu", "Fe", "Mn", "Mo", "Nb", "Ni", "Ti", "V", "Zr"])


def numbers(count: int) -> pd.DataFrame:
    return pd.DataFrame(RNG.random((count, 10)).round(6)).add_prefix("x")


def categories(count: int) -> pd.DataFrame:
    return pd.DataFrame(RNG.integers(12, size=(count, 6))).add_prefix("reagent").map("R{}".format)


def molecules(count: int) -> pd.DataFrame:
    return pd.DataFrame({"smiles": ["C" + "".join(RNG.choice(GROUPS, 7)) for _ in range(count)]})


def formulas(count: int) -> pd.DataFrame:
    alloys = ([f"{metal}{RNG.integers(1, 20) / 10}" for metal in RNG.permutation(METALS)[:5]] for _ in range(count))
    return pd.DataFrame({"formula": ["".join(parts) for parts in alloys]})


def hidden_value(frame: pd.DataFrame) -> pd.Series:
    """Something to learn, from 0 to 1, whatever the kind of pool."""
    first = frame.drop(columns=["candidate", "batch"], errors="ignore").iloc[:, 0]
    if "x1" in frame:
        return (np.sin(5 * first) * frame["x1"] + frame["x2"] + 1) / 3
    return first.map(lambda text: (len(text) % 12 + text.count("1") + text.count("O")) / 16 % 1)


def yes_or_no(value: pd.Series) -> dict[str, object]:
    return {"y": np.where(value > 0.2 if value.mean() < 0.3 else value > 0.5, "yes", "no")}


# A pool, its usual size, the options of `init`, and the lab.
SCENARIOS: dict[str, tuple[Callable, int, dict[str, object], Callable]] = {
    "numbers": (numbers, 10_000, {}, yes_or_no),
    "categories": (categories, 10_000, {}, yes_or_no),
    "molecules": (molecules, 2_000, {"smiles": "smiles"}, yes_or_no),
    "formulas": (formulas, 2_000, {"formula": "formula"}, yes_or_no),
    "five classes": (numbers, 10_000, {"classes": "0,1,2,3,4"}, lambda value: {"y": (value * 5).astype(int)}),
    "a limit": (numbers, 10_000, {"below": 0.4}, lambda value: {"y": value}),
    "a quantile": (numbers, 10_000, {"quantile": (0.7, 1)}, lambda value: {"y": value}),
    "two outcomes": (
        numbers,
        10_000,
        {"outcome": ["y", "z"], "below": {"z": 0.5}},
        lambda value: yes_or_no(value) | {"z": value**2},
    ),
}


def as_words(options: dict[str, object]) -> Iterator[str]:
    for name, given in options.items():
        values = [f"{key}={value}" for key, value in given.items()] if isinstance(given, dict) else given
        for value in values if isinstance(values, list) else [values]:
            yield from (f"--{name}", ":".join(map(str, value)) if isinstance(value, tuple) else str(value))


def time_scenario(name: str, scale: int, folder: Path) -> Iterator[dict[str, object]]:
    make, size, options, lab = SCENARIOS[name]
    options, pool, cli, api = {"outcome": "y"} | options, make(size * scale), folder / "cli", folder / "api"
    pool_file, more, sheet, out = (folder / f"{stem}.csv" for stem in ("pool", "more", "sheet", "map"))
    pool.to_csv(pool_file, index=False)
    make(100 * scale).to_csv(more, index=False)

    def timed(command: str, words: list[object], call: Callable[[], object]) -> dict[str, object]:
        cost, start = advisor(*([] if command == "init" else ["-C", cli]), *words), time.perf_counter()
        call()
        timings = {"cli": cost.seconds, "api": time.perf_counter() - start, "MB": cost.megabytes}
        return {"scenario": name, "scale": scale, "command": command, **timings}

    words = ["init", cli, "--pool", pool_file, *as_words(options)]
    yield timed("init", words, lambda: Campaign.create(api, pool_file, **options))
    campaign, known = Campaign.open(api), pool.head(100 * scale)
    known = known.assign(**lab(hidden_value(known)), candidate=[f"C{row + 1:05d}" for row in known.index])
    for start in range(0, len(known), 5):
        campaign.ingest(known[start : start + 5])
    shutil.rmtree(cli)
    shutil.copytree(api, cli)

    yield timed("first next", ["next", "--dry-run"], lambda: campaign.next(dry_run=True))
    campaign = Campaign.open(api)
    yield timed("next", ["next"], campaign.next)
    yield timed("status", ["status"], campaign.status)
    yield timed("sheet", ["sheet"], campaign.sheet)
    batch = campaign.pending()
    batch.assign(**lab(hidden_value(batch))).to_csv(sheet, index=False)
    yield timed("ingest", ["ingest", sheet], lambda: campaign.ingest(sheet))
    yield timed("status, refit", ["status"], campaign.status)
    yield timed("predict", ["predict", "--out", out], campaign.predict)
    yield timed("report", ["report"], lambda: write_report(campaign))
    yield timed("results", ["results"], campaign.results)
    yield timed("add", ["add", more], lambda: campaign.add(more))
    yield timed("exclude", ["exclude", "C00001"], lambda: campaign.exclude("C00001"))
    yield timed("undo", ["undo"], campaign.undo)
    yield timed("log", ["log"], campaign.log)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=list(SCENARIOS), default=list(SCENARIOS))
    parser.add_argument("--csv", help="also write every timing here")
    args = parser.parse_args()
    rows = []
    for name, scale in itertools.product(args.only, (1, 10)):
        with TemporaryDirectory() as scratch:
            rows += time_scenario(name, scale, Path(scratch))
    timings = pd.DataFrame(rows)
    if args.csv:
        timings.to_csv(args.csv, index=False)
    for measure, digits in (("cli", 2), ("api", 3), ("MB", 0)):
        table = timings.pivot_table(measure, "command", ["scenario", "scale"], sort=False)
        print(f"\n{measure}\n{table.round(digits).to_string()}")
