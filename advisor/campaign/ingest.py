"""From a table of results to the step that records them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from advisor.campaign.lines import Line, Problems, expected_headers, our_headers, read_lines
from advisor.campaign.matching import Cells, Matcher, Unmatched
from advisor.campaign.outcome import MAX_CLASSES, Outcome, class_key
from advisor.campaign.pool import added_id, file_digest
from advisor.campaign.reconcile import Reconciler, withdrawals
from advisor.campaign.snapshot import Snapshot
from advisor.campaign.steps import Entry, Ingest, Source
from advisor.errors import AdvisorError
from advisor.features.columns import invalid_cells
from advisor.tables.reader import Table, read_table

TableSource: TypeAlias = str | Path | pd.DataFrame
Key = tuple[str, int]  # an experiment: its candidate and batch


@dataclass(frozen=True)
class Options:
    correct: bool = False
    replicate: bool = False
    as_run: bool = False
    new_classes: Sequence[str] = ()


@dataclass(frozen=True)
class Plan:
    """A step that has been checked but not yet written."""

    action: Ingest
    unchanged: int  # rows that the record already has
    blank: int  # rows that say nothing yet
    ignored_columns: list[str]
    skipped: Sequence[str] = ()  # rows left out as invalid

    @property
    def is_empty(self) -> bool:
        return not (self.action.entries or self.action.added or self.action.new_classes)


def read_source(snapshot: Snapshot, source: TableSource, sheet: str | None = None) -> tuple[Table, Source]:
    table = read_table(source, sheet=sheet, expect=expected_headers(snapshot))
    return table, describe_source(source, table)


def describe_source(source: TableSource, table: Table) -> Source:
    if isinstance(source, pd.DataFrame):
        hashes = pd.util.hash_pandas_object(table.cells, index=False).to_numpy()
        return Source(name="", sha256=hashlib.sha256(hashes.tobytes()).hexdigest())
    return Source(name=Path(source).name, sha256=file_digest(Path(source).expanduser()))


def plan_ingest(snapshot: Snapshot, table: Table, source: Source, options: Options) -> Plan:
    if options.correct and options.replicate:
        raise AdvisorError("--correct replaces results and --replicate adds to them.", remedy="Use one at a time.")
    headers = our_headers(snapshot, table)
    cells = table.cells[list(headers)].rename(columns=headers)
    names = [outcome.name for outcome in snapshot.outcomes]
    if not any(name in cells for name in names) and not ("status" in cells and (cells["status"] != "").any()):
        message = f"{table.name} has no column for {' or '.join(map(repr, names))}."
        raise AdvisorError(message, remedy=f"Its columns are: {', '.join(table.cells.columns[:40])}.")

    problems = Problems()
    outcomes = with_new_classes(snapshot.outcomes, options.new_classes, cells)
    lines = read_lines(snapshot.state, outcomes, cells, problems)
    placer = Placer(snapshot, options, problems)
    experiments = placer.place_all(lines)
    reconciler = Reconciler(outcomes, source, problems, options.correct, options.replicate)
    entries = reconcile(snapshot, reconciler, experiments)
    if options.replicate and not any(entry.readings for entry in entries):  # then the rows are meant as repeats
        reconciler = replace(reconciler, resumed=False)
        entries = reconcile(snapshot, reconciler, experiments)
    entries += placer.release_originals(experiments)
    problems.raise_if_any(table)

    action = Ingest(
        kind="ingest",
        source=source,
        replicate=options.replicate,
        new_classes=undeclared_classes(snapshot, outcomes, entries),
        added=placer.added,
        entries=tuple(entries),
        rows=tuple(table.cells.loc[[line.number for line in lines]].to_dict("records")),
    )
    ignored = [header for header in table.cells.columns if header not in headers]
    return Plan(action, len(lines) - len(reconciler.changed), len(cells) - len(lines), ignored)


def reconcile(snapshot: Snapshot, reconciler: Reconciler, experiments: dict[Key, list[Line]]) -> list[Entry]:
    entries = (reconciler.entry(snapshot.state.experiment(*key), lines) for key, lines in experiments.items())
    return [entry for entry in entries if entry]


def with_new_classes(outcomes: Sequence[Outcome], names: Sequence[str], cells: pd.DataFrame) -> list[Outcome]:
    """Give each new class to the outcomes whose columns hold it, or to the only outcome that has classes."""
    extended = list(outcomes)
    classed = [position for position, outcome in enumerate(outcomes) if outcome.classes]
    for name in map(str.strip, names):
        takers = [p for p in classed if class_key(name) in map(class_key, set(cells.get(outcomes[p].name, ())))]
        if not name or not (takers or len(classed) == 1):
            raise AdvisorError(f"--new-class '{name}' is not in the column of any outcome that has classes.")
        for position in takers or classed:
            extended[position] = extended[position].with_classes([name])
            if len(extended[position].classes) > MAX_CLASSES:
                raise AdvisorError(f"An outcome can have at most {MAX_CLASSES} classes.")
    return extended


def undeclared_classes(
    snapshot: Snapshot, outcomes: Sequence[Outcome], entries: Sequence[Entry]
) -> dict[str, tuple[str, ...]]:
    """The classes beyond campaign.toml's that a step brings in or uses, so that it stands if another is undone."""
    used = {(reading.outcome, reading.value) for entry in entries for reading in entry.readings}
    extra = {
        now.name: tuple(
            name for name in now.names if name not in before.names or (now.name, name) in used if name not in set_.names
        )
        for set_, before, now in zip(snapshot.settings.outcomes, snapshot.outcomes, outcomes, strict=True)
    }
    return {outcome: names for outcome, names in extra.items() if names}


class Placer:
    """Finds each line's experiment, making a candidate for what was run otherwise than planned."""

    def __init__(self, snapshot: Snapshot, options: Options, problems: Problems) -> None:
        self.state, self.pool, self.kinds = snapshot.state, snapshot.pool, snapshot.settings.features
        self.options, self.problems, self.matcher = options, problems, Matcher(snapshot)
        self.added: dict[str, dict[str, str]] = {}
        self._replaced: list[tuple[Line, Key, str]] = []

    def place_all(self, lines: Sequence[Line]) -> dict[Key, list[Line]]:
        experiments: dict[Key, list[Line]] = {}
        for line in lines:
            try:
                experiments.setdefault(self._place(line), []).append(line)
            except Unmatched as reason:
                self.problems.add(line.number, str(reason))
        return experiments

    def release_originals(self, experiments: dict[Key, list[Line]]) -> list[Entry]:
        """Free each candidate in whose place another was run."""
        entries = []
        for line, key, stand_in in self._replaced:
            original = self.state.experiment(*key)
            moves_result = original.stage == "measured" and key not in experiments and not self.options.replicate
            if moves_result and not self.options.correct:
                problem = f"{original.candidate} has a result on record as planned"
                self.problems.add(line.number, f"{problem}: add --correct to move it, or --replicate to keep both")
            readings = tuple(withdrawals(original)) if moves_result else ()
            entries.append(Entry(candidate=key[0], batch=key[1], readings=readings, run_as=stand_in))
        return entries

    def _place(self, line: Line) -> Key:
        row = self.matcher.by_id(line.cells)
        if row is None:
            return self._key(self._unnamed(line), line)
        planned = self._key(self.pool.ids([row])[0], line)
        differing = self.matcher.differences(line.cells, row) if line.values or line.mark == "failed" else []
        if not differing:
            return planned
        pooled = self.pool.cells.iloc[row].drop("candidate").to_dict()
        as_run = pooled | {name: line.cells[name] for name in differing}
        experiment = self.state.experiment(*planned)
        tried = [experiment] if line.batch else self.state.experiments.get(planned[0], {}).values()
        for stand_in, batch in ((name, earlier.batch) for earlier in tried for name in earlier.run_as):
            if (known := self.pool.row(stand_in)) is not None and not self.matcher.differences(line.cells, known):
                return stand_in, batch
        if not self.options.as_run:
            found = ", ".join(f"'{name}' is {line.cells[name]}, not {pooled[name] or 'blank'}" for name in differing)
            raise Unmatched(f"it differs from {planned[0]} ({found}): if that is what was run, use --as-run")
        twins = self.matcher.by_features(as_run)
        stand_in = self.pool.ids(twins)[0] if len(twins) else self._add(as_run | self._blank_id())
        self._replaced.append((line, planned, stand_in))
        return stand_in, planned[1]

    def _unnamed(self, line: Line) -> str:
        own_id = line.cells.get(self.matcher.id or "")
        rows = () if own_id else self.matcher.by_features(line.cells)
        if len(rows):
            row = self.matcher.only(rows, lambda name: line.batch in self.state.experiments.get(name, {}))
            return self.pool.ids([row])[0]
        if not self.options.as_run:
            what = f"the id '{own_id}'" if own_id else "these feature values"
            raise Unmatched(f"no candidate has {what}: mend the row, or record it as a new one with --as-run")
        if missing := [name for name in self.kinds if name not in line.cells]:
            raise Unmatched(f"a new candidate needs the columns {', '.join(missing)}")
        return self._add({name: line.cells.get(name, "") for name in self.pool.columns})

    def _key(self, candidate: str, line: Line) -> Key:
        return candidate, line.batch or self.state.latest_batch(candidate)

    def _blank_id(self) -> dict[str, str]:
        """The user's id names the original, so a candidate run in its place has none."""
        return {self.matcher.id: ""} if self.matcher.id and self.matcher.id not in self.kinds else {}

    def _add(self, cells: Cells) -> str:
        for candidate, other in self.added.items():
            if all(cells[name] == other[name] for name in self.kinds):
                return candidate
        for problem in invalid_cells(Table("", pd.DataFrame([cells], dtype="str")), self.kinds).values():
            raise Unmatched(problem)
        candidate = added_id(len(self.pool) + len(self.added) + 1, cells)
        self.added[candidate] = dict(cells)
        return candidate
