"""What a sheet's rows add to an experiment that may already have results."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from advisor.campaign.lines import Line, Mark, Problems
from advisor.campaign.outcome import Outcome
from advisor.campaign.state import Claims, Experiment
from advisor.campaign.steps import Entry, Ingest, Reading, Source


@dataclass
class Reconciler:
    outcomes: Sequence[Outcome]
    source: Source
    problems: Problems
    correct: bool = False
    replicate: bool = False
    resumed: bool = True  # with `replicate`: rows already recorded from a file of this name are not new
    changed: set[int] = field(default_factory=set)  # the rows that brought something new

    def entry(self, experiment: Experiment, lines: list[Line]) -> Entry | None:
        """What is new in the lines that are about this experiment, if anything."""
        readings = []
        for outcome in self.outcomes:
            if given := [line for line in lines if outcome.name in line.values]:
                read = self._replicates if self.replicate else self._readings
                readings += read(experiment, outcome, given)
        status = self._mark(experiment, lines)
        if status and experiment.stage == "measured":
            readings = withdrawals(experiment)
        noted = {line.note: line for line in lines if line.note and line.note not in experiment.notes}
        self.changed.update(line.number for line in noted.values())
        if not (readings or status or noted):
            return None
        return Entry(
            candidate=experiment.candidate,
            batch=experiment.batch,
            readings=tuple(readings),
            status=status,
            notes=tuple(noted),
        )

    def _readings(self, experiment: Experiment, outcome: Outcome, lines: list[Line]) -> list[Reading]:
        """One experiment has one value: the same again is nothing, and another needs `correct`."""
        held = experiment.readings.get(outcome.name, {})
        values = [line.values[outcome.name] for line in lines]
        if len(held) <= 1:
            if not all(outcome.same(value, values[0]) for value in values):
                listed = ", ".join(f"'{value}' in row {line.number}" for value, line in zip(values, lines, strict=True))
                problem = f"{experiment.candidate} has different results ({listed}): if both are real, use --replicate"
                self.problems.add(lines[0].number, problem)
                return []
            lines = lines[:1]
        if not held:
            return [self._reading(outcome, lines[0], "")]

        settled = {key: claims for key, claims in held.items() if len(claims) == 1}
        new, accounted = _unaccounted(outcome, lines, settled)
        one_for_one = len(lines) == len(held)
        if not one_for_one:
            new = [line for line in new if _unaccounted(outcome, [line], settled)[0]]
        if self.correct and one_for_one:
            stale = [key for key in held if key not in accounted]
            return [self._reading(outcome, line, key, held[key]) for line, key in zip(new, stale, strict=True)]
        recorded = " and ".join(f"'{value}'" for value in experiment.values(outcome.name))
        remedy = "--correct replaces it" if one_for_one else f"--correct needs all {len(held)} replicates listed"
        for line in new:
            problem = f"'{outcome.name}' is '{line.values[outcome.name]}', but {experiment.candidate} has {recorded}"
            self.problems.add(line.number, f"{problem} on record: {remedy}, and --replicate keeps both")
        return []

    def _replicates(self, experiment: Experiment, outcome: Outcome, lines: list[Line]) -> list[Reading]:
        held = experiment.readings.get(outcome.name, {})
        new, _ = _unaccounted(outcome, lines, {key: claims for key, claims in held.items() if self._from_here(claims)})
        keys = [f"{self.source.sha256[:8]}-{line.number}" for line in new]
        if keys and not held:
            keys[0] = ""
        return [self._reading(outcome, line, key) for line, key in zip(new, keys, strict=True) if key not in held]

    def _from_here(self, claims: Claims) -> bool:
        actions = [step.action for step in claims.values() if isinstance(step.action, Ingest)]
        return any(
            (action.replicate and action.source.sha256 == self.source.sha256)
            or (self.resumed and self.source.name != "" and action.source.name == self.source.name)
            for action in actions
        )

    def _reading(self, outcome: Outcome, line: Line, replicate: str, replaces: Claims | None = None) -> Reading:
        self.changed.add(line.number)
        value = line.values[outcome.name]
        return Reading(outcome=outcome.name, value=value, replicate=replicate, replaces=tuple(replaces or ()))

    def _mark(self, experiment: Experiment, lines: list[Line]) -> Mark | None:
        """`failed` or `skip`, if that is news. A result on another row, such as a second try, outranks either."""
        marked = sorted((line for line in lines if line.mark), key=lambda line: str(line.mark))
        if not marked or any(line.values for line in lines) or experiment.stage == marked[0].mark:
            return None
        line = marked[0]
        if experiment.stage == "measured" and not self.correct:
            if not self.replicate and experiment.mark != line.mark:
                problem = f"'status' says `{line.mark}`, but {experiment.candidate} has a result on record"
                self.problems.add(line.number, f"{problem}: --correct takes the result away")
            return None
        self.changed.add(line.number)
        return line.mark


def withdrawals(experiment: Experiment) -> list[Reading]:
    """Readings that take away all of an experiment's results."""
    return [
        Reading(outcome=outcome, value="", replicate=key, replaces=tuple(claims))
        for outcome, replicates in experiment.readings.items()
        for key, claims in replicates.items()
    ]


def _unaccounted(outcome: Outcome, lines: list[Line], held: dict[str, Claims]) -> tuple[list[Line], set[str]]:
    """Pair lines with the readings that they repeat. Gives the lines left over, and the readings paired."""
    left, paired = [], set[str]()
    for line in lines:
        for key, claims in held.items():
            if key not in paired and any(outcome.same(line.values[outcome.name], value) for value in claims):
                paired.add(key)
                break
        else:
            left.append(line)
    return left, paired
