"""A results folder summed up: its CSV files, and the same tables in words for the terminal and the report."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from advisor.benchmark.folder import Folder, Runs
from advisor.benchmark.leaderboard import by_task, leaderboard, scored_rounds

HEADINGS = {
    "macro_f1": "macro F1",
    "model_macro_f1": "model's F1",
    "relative_f1": "relative F1",
    "xi": "ξ",
    "relative_xi": "ξ/ξmax",
    "mae_target": "error in target",
    "mae": "error overall",
    "published_best_f1": "best published",
}
FORMATS = {"xi": ",.0f", "relative_xi": ".2f", "mae_target": ".4g", "mae": ".4g"}
MOST_TASK_ROWS = 64


class TextTable(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Summary:
    runs: Runs
    scored: pd.DataFrame  # every round, with xi and relative scores
    leaderboard: pd.DataFrame
    by_task: pd.DataFrame

    @classmethod
    def of(cls, runs: Runs) -> "Summary":
        scored = scored_rounds(runs)
        return cls(runs, scored, leaderboard(runs, scored), by_task(runs, scored))

    def write(self, folder: Folder) -> None:
        folder.write_table("results.csv", self.runs.rounds)
        folder.write_table("leaderboard.csv", self.leaderboard)
        folder.write_table("by_task.csv", self.by_task)
        if len(self.runs.failures):
            folder.write_table("failures.csv", self.runs.failures)
        else:
            (folder.path / "failures.csv").unlink(missing_ok=True)

    def ranking(self) -> TextTable:
        """Empty for errors of numbers, which have units and so are shown task by task."""
        ranked = self.leaderboard[self.leaderboard.macro_f1.notna() | (self.leaderboard.failed > 0)]
        return _text("Leaderboard", ranked, ["strategy", "tasks"], ["macro_f1", "relative_f1", "xi", "relative_xi"])

    def tasks(self, most_rows: int = MOST_TASK_ROWS) -> list[TextTable]:
        board, title = self.by_task, "Each task"
        if len(board) > most_rows:
            board, title = board.groupby("task").head(1), "Each task's best strategy (by_task.csv has them all)"
        classes = ["macro_f1", "model_macro_f1", "published_best_f1"]
        return [
            _text(title, board[board.macro_f1.notna() | (board.failed > 0)], ["task", "strategy", "runs"], classes),
            _text(
                "Mean absolute error on the test split",
                board[board.mae.notna()].sort_values(["task", "mae_target"]),
                ["task", "strategy", "runs"],
                ["mae_target", "mae"],
            ),
        ]

    def key(self) -> str:
        return "± is the standard error over seeds." + (
            " Macro F1 scores the map as advisor predict gives it, with measured candidates as measured; the model's "
            "F1 scores the model's own output on them too, as the published figures do."
            if self.scored.macro_f1.notna().any()
            else ""
        )

    def warnings(self) -> list[str]:
        notes = []
        if self.scored.groupby("strategy").task.agg(frozenset).nunique() > 1:
            notes.append("The strategies were not all run on the same tasks, so compare them task by task.")
        for (task, strategy, error), seeds in self.runs.failures.groupby(["task", "strategy", "error"]).seed:
            notes.append(f"{strategy} failed on {task}, seed {', '.join(map(str, seeds))}: {error}")
        return notes


def _text(title: str, board: pd.DataFrame, names: list[str], figures: list[str]) -> TextTable:
    shown = [figure for figure in figures if board[figure].notna().any()] or figures[:1]
    rows = [
        [str(row[name]) for name in names] + [_cell(row, figure) for figure in shown]
        for row in board.to_dict("records")
    ]
    return TextTable(title, names + [HEADINGS[figure] for figure in shown], rows)


def _cell(row: dict[Any, Any], figure: str) -> str:
    value, error, form = row[figure], row.get(f"{figure}_se"), FORMATS.get(figure, ".3f")
    if pd.isna(value):
        return f"{row['failed']} failed" if row["failed"] and not figure.startswith("published") else ""
    return f"{value:{form}}" + ("" if pd.isna(error) else f"±{error:{form.replace('4g', '2g')}}")
