"""`advisor benchmark` and `advisor difficulty`."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from advisor.cli.output import JsonFlag, console, emit_json, literal, say, show_table
from advisor.errors import AdvisorError

if TYPE_CHECKING:
    from advisor.benchmark.folder import Folder
    from advisor.benchmark.summary import Summary
    from advisor.benchmark.task import Task


def _own(text: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel="Your own table", show_default=False)


def _budget(text: str, least: int) -> Any:
    return Option(help=text, min=least, metavar="N", rich_help_panel="Budget, if not the task's own")


Tasks = Annotated[list[str] | None, Option(metavar="NAME", help="A task, a pattern such as 'qm9_*', or all. Repeats.")]
Data = Annotated[Path | None, Option(metavar="DIR", help="The task files. Else ADVISOR_DATA, else a download.")]
Jobs = Annotated[int | None, Option(min=1, metavar="N", help="Cores to use.", show_default="all")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")]
Figures = Annotated[Path | None, Option(metavar="DIR", help="Also save the report's figures as PNG and SVG.")]
PoolFile = Annotated[Path | None, _own("A table whose results are all known.", metavar="FILE")]
Outcome = Annotated[str | None, _own("Its column of results.", metavar="COLUMN")]
Name = Annotated[str | None, _own("What to call the task, if not by its file's name.")]
Sheet = Annotated[str | None, _own("The workbook's sheet.")]
Classes = Annotated[str | None, _own("The classes, with commas, if not those found.")]
Below = Annotated[float | None, _own("Learn where the number is under this limit.", metavar="X")]
Above = Annotated[float | None, _own("Learn where the number is over this limit.", metavar="X")]
Features = Annotated[list[str] | None, _own("Use only these columns. Repeats, or takes commas.", metavar="COLUMN")]
Ignore = Annotated[list[str] | None, _own("Leave these columns out. Repeats, or takes commas.", metavar="COLUMN")]
Id = Annotated[str | None, _own("The column that names each row.", metavar="COLUMN")]
Smiles = Annotated[list[str] | None, _own("A column of molecules. Repeats.", metavar="COLUMN")]
Formula = Annotated[list[str] | None, _own("A column of chemical formulas. Repeats.", metavar="COLUMN")]
Descriptors = Annotated[str | None, _own("auto, rdkit, mordred, mordred:10, morgan, or names.", metavar="SET")]
FromAllLabels = Annotated[
    bool,
    _own(
        "Choose the N of mordred:N once, using every label, as the paper did and no real campaign can.",
        "--descriptors-from-all-labels",
    ),
]
SkipInvalid = Annotated[bool, _own("Leave out rows whose features can't be read.", "--skip-invalid")]


def benchmark(
    task: Tasks = None,
    strategy: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A strategy, a pattern such as 'al-*-rf', or all. Repeats.", show_default="blend"),
    ] = None,
    seeds: Annotated[int, Option(min=1, max=10_000, metavar="N", help="Runs of each strategy on each task.")] = 10,
    first_seed: Annotated[int, Option(min=0, max=10**9, metavar="N", help="Where the seeds start.")] = 0,
    out: Annotated[Path, Option(metavar="DIR", help="Where runs are kept, and resumed.")] = Path("benchmark-results"),
    show_list: Annotated[bool, Option("--list", help="Show the tasks and strategies.")] = False,
    data: Data = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    report: Annotated[bool, Option(help="Write report.html.")] = True,
    figures: Figures = None,
    initial: Annotated[int | None, _budget("Labels to start from.", 1)] = None,
    batch: Annotated[int | None, _budget("Labels a round.", 1)] = None,
    rounds: Annotated[int | None, _budget("Rounds after the start.", 0)] = None,
    pool: PoolFile = None,
    outcome: Outcome = None,
    name: Name = None,
    sheet: Sheet = None,
    classes: Classes = None,
    below: Below = None,
    above: Above = None,
    quantile: Annotated[str | None, _own("Predict the number between two quantiles.", metavar="0.7:1")] = None,
    pass_fail: Annotated[bool, _own("Tell the strategy only whether the limit was met.", "--pass-fail")] = False,
    features: Features = None,
    ignore: Ignore = None,
    id: Id = None,
    smiles: Smiles = None,
    formula: Formula = None,
    descriptors: Descriptors = None,
    descriptors_from_all_labels: FromAllLabels = False,
    skip_invalid: SkipInvalid = False,
    json: JsonFlag = False,
) -> None:
    """Replay strategies on known labels: by default, blend on the 31 published tasks."""
    options = dict(locals())
    if show_list:
        return _list(json)
    from advisor.benchmark.folder import Folder
    from advisor.benchmark.runner import run_benchmark
    from advisor.benchmark.strategies import choose_strategies, matching_strategies
    from advisor.benchmark.summary import Summary

    wanted = {pattern: matching_strategies(pattern) for pattern in strategy or ["blend"]}
    folder, plan = Folder(out), {}
    for loaded in _tasks(options, ["all"], folder):
        plan[loaded.with_budget(initial, batch, rounds)] = choose_strategies(wanted, loaded.target)
    for ready in plan:
        folder.register(ready, _arguments(options, ready))
    tally = run_benchmark(folder, plan, range(first_seed, first_seed + seeds), workers=jobs, scheduler=scheduler)
    summary = Summary.of(folder.load())
    summary.write(folder)
    if json:
        failures = summary.runs.failures.drop(columns="traceback")
        emit_json(vars(tally) | {"leaderboard": summary.leaderboard, "by_task": summary.by_task, "failures": failures})
    else:
        _show(summary)
        say(f"Runs: {tally.runs:,}, of which {tally.reused:,} were done before. Results: {out / 'results.csv'}")
    if report or figures:
        _report(folder, summary, figures, json)
    if tally.failed:
        say(
            f"Failed runs: {tally.failed:,}. See {out / 'failures.csv'}; the same command tries them again.",
            stderr=True,
        )
        raise Exit(1)


def difficulty(
    task: Tasks = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A benchmark's folder: explain its scores, and update its report.")
    ] = None,
    data: Data = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    figures: Figures = None,
    pool: PoolFile = None,
    outcome: Outcome = None,
    name: Name = None,
    sheet: Sheet = None,
    classes: Classes = None,
    below: Below = None,
    above: Above = None,
    features: Features = None,
    ignore: Ignore = None,
    id: Id = None,
    smiles: Smiles = None,
    formula: Formula = None,
    descriptors: Descriptors = None,
    descriptors_from_all_labels: FromAllLabels = False,
    skip_invalid: SkipInvalid = False,
    json: JsonFlag = False,
) -> None:
    """Say how hard a task or a labelled table is to learn, by its metafeatures."""
    options = dict(locals())
    from advisor.benchmark.analysis import class_runs, predicted_difficulty
    from advisor.benchmark.folder import Folder
    from advisor.benchmark.metafeatures import PLAIN_NAMES, describe_tasks
    from advisor.benchmark.sources import task_names
    from advisor.benchmark.summary import Summary

    folder = Folder(out) if out else None
    if (folder and not folder.tasks()) or (figures and not folder):
        raise AdvisorError("--out must name a folder of benchmark results.", remedy="Run `advisor benchmark` first.")
    usual = [known for known in folder.tasks() if known in task_names()] if folder else ["all"]
    found = describe_tasks(_tasks(options, usual, folder), folder, workers=jobs, scheduler=scheduler)
    summary = Summary.of(folder.load()) if folder else None
    fits = predicted_difficulty(class_runs(summary.scored), folder.metafeatures()) if folder and summary else {}
    added = [
        {"strategies": step.observed.shape[1], "metafeature": step.metafeature, "mae": step.mae, "r2": step.r2}
        for steps in fits.values()
        for step in steps
    ]
    if json:
        emit_json({"metafeatures": found.to_dict("index"), "feature_addition": added})
    else:
        shown = found.reindex(columns=list(PLAIN_NAMES)).round(3).round({"ns_ratio": 1})
        show_table(
            ["task", *PLAIN_NAMES.values()], shown.map("{:.3f}".format).assign(ns_ratio=shown.ns_ratio).itertuples()
        )
        say(
            "The higher its noise-to-signal ratio, the more labels a task tends to need. --json gives all the rest."
        )
        if added:
            rows = [
                (step["strategies"], step["metafeature"], f"{step['mae']:.3f}", f"{step['r2']:.2f}") for step in added
            ]
            show_table(
                ["strategies", "added", "mean error", "R²"], rows, "\nPredicting each task's scores from the others"
            )
    if folder and summary:
        _report(folder, summary, figures, json)


def _tasks(options: dict[str, Any], usual: list[str], folder: "Folder | None") -> list["Task"]:
    """Those that the options name, or else the `usual` ones."""
    from advisor.benchmark.pool import POOL_OPTIONS, PoolOptions, pool_task
    from advisor.benchmark.sources import load_task

    names = _names(options, usual)
    given, own = _given(options, POOL_OPTIONS), []
    if {"pool", "outcome"} <= given.keys():
        task, notes = pool_task(PoolOptions(**given), folder and folder.path / ".cache", options["scheduler"])
        if task.name in names:
            raise AdvisorError(f"Two tasks are called '{task.name}'.", remedy="Give your table another --name.")
        say("\n".join(notes), stderr=options["json"])
        own.append(task)
    elif given:
        raise AdvisorError(
            f"{_flag(next(iter(given)))} is for your own table.", remedy="Give both --pool and --outcome."
        )
    return [load_task(name, options["data"]) for name in names] + own


def _names(options: dict[str, Any], usual: list[str]) -> list[str]:
    from advisor.benchmark.sources import choose_tasks

    return choose_tasks(options["task"] or ([] if options["pool"] else usual))


def _given(options: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: value for key in keys if (value := options.get(key)) is not None and value is not False}


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _arguments(options: dict[str, Any], task: "Task") -> list[str]:
    """What the report must add to a command, besides a named task's name, to mean this task again."""
    from advisor.benchmark.pool import POOL_OPTIONS

    words, is_own = [], options["pool"] and task.name not in _names(options, [])
    for key, given in _given(options, [*(POOL_OPTIONS if is_own else ["data"]), *task.budget._fields]).items():
        for value in given if isinstance(given, list) else [given]:
            words += [_flag(key)] if value is True else [_flag(key), str(value)]
    return words


def _list(json: bool) -> None:
    from advisor.benchmark.catalogue import CITATION
    from advisor.benchmark.sources import listing
    from advisor.benchmark.strategies import strategy_names

    tasks, strategies = listing(), strategy_names()
    if json:
        return emit_json({"tasks": tasks, "strategies": strategies})
    show_table(
        ["task", "rows", "labels", "best F1", "about"],
        [
            (t["name"], f"{t['rows']:,}", t["labels"], f"{t['best_f1']:.3f}" if t["best_f1"] else "", t["about"])
            for t in tasks
        ],
    )
    say(f"The best F1 is that published by {CITATION}.\n")
    say("Strategies", "bold")
    for _, family in groupby(strategies, lambda name: name.rpartition("-")[0]):
        console().print(literal("  ".join(family)))
    say("\nal is active learning and sf is space filling; then come the sampler and the model.")


def _show(summary: "Summary") -> None:
    for title, headers, rows in [*summary.tasks(), summary.ranking()]:
        if rows:
            show_table(headers, rows, title)
            say()
    say(summary.key())
    for warning in summary.warnings():
        say(warning, "yellow")


def _report(folder: "Folder", summary: "Summary", figures: Path | None, json: bool) -> None:
    from advisor.report.benchmark.report import write_report

    say(f"Report: {write_report(folder, summary, figures)}", stderr=json)
