"""Random sequences of commands, against a model of the rules that fits on a page."""

import copy
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from advisor import AdvisorError, Campaign

CANDIDATES = [f"C{number:05d}" for number in range(1, 9)]


@dataclass
class Rules:
    results: dict = field(default_factory=dict)  # (candidate, batch) -> values
    marks: dict = field(default_factory=dict)  # (candidate, batch) -> pending, failed or skip
    excluded: set = field(default_factory=set)
    skipped: set = field(default_factory=set)
    replicated: set = field(default_factory=set)  # the same table of replicates counts once

    def marked(self, mark):
        return {key for key, given in self.marks.items() if given == mark and key not in self.results}


class Commands(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.campaign = Campaign.create(self.folder / "c", grid="x=0:7:8", outcome="y")
        self.now, self.earlier, self.proposed = Rules(), [], []

    def teardown(self):
        shutil.rmtree(self.folder)

    def step(self):
        self.earlier.append(copy.deepcopy(self.now))

    def row(self, key, **cells):
        return pd.DataFrame([{"candidate": key[0], "batch": key[1], **cells}])

    @rule(size=st.integers(1, 3), repeat=st.none() | st.sampled_from(CANDIDATES))
    def next(self, size, repeat):
        now = self.now
        pending = {candidate for candidate, _ in now.marked("pending")}
        if repeat in now.excluded | pending:
            with pytest.raises(AdvisorError):
                self.campaign.next(size, repeat=repeat)
            return
        free = set(CANDIDATES) - now.excluded - pending - {key[0] for key in [*now.results, *now.marked("failed")]}
        free = (free - now.skipped or free) - {repeat}
        batch = self.campaign.next(size, repeat=repeat or ())
        picks = list(zip(batch["candidate"], batch["batch"], strict=True))
        assert set(batch["candidate"]) - {repeat} <= free
        assert len(set(picks)) == min(size, len(free) + bool(repeat))
        if picks:
            self.step()
            now.marks |= dict.fromkeys(picks, "pending")
            now.skipped.clear()
            self.proposed += picks

    @precondition(lambda self: self.proposed)
    @rule(data=st.data(), value=st.sampled_from(["yes", "no"]), flag=st.sampled_from(["", "correct", "replicate"]))
    def ingest(self, data, value, flag):
        key = data.draw(st.sampled_from(self.proposed))
        held, options = self.now.results.get(key, []), {flag: True} if flag else {}
        if held and value not in held and flag != "replicate" and (not flag or len(held) > 1):
            with pytest.raises(AdvisorError):
                self.campaign.ingest(self.row(key, y=value), **options)
            return
        receipt = self.campaign.ingest(self.row(key, y=value), **options)
        assert (receipt.step is None) == (
            value in held and (flag != "replicate" or (key, value) in self.now.replicated)
        )
        if receipt.step:
            self.step()
            self.now.results[key] = [*held, value] if flag == "replicate" else [value]
            self.now.replicated |= {(key, value)} if flag == "replicate" else set()

    @precondition(lambda self: self.now.marked("pending"))
    @rule(data=st.data(), status=st.sampled_from(["failed", "skip", ""]))
    def mark(self, data, status):
        key = data.draw(st.sampled_from(sorted(self.now.marked("pending"))))
        self.campaign.ingest(self.row(key, y="", status=status))
        if status:
            self.step()
            self.now.marks[key] = status
            self.now.skipped |= {key[0]} if status == "skip" else set()

    @rule(candidate=st.sampled_from(CANDIDATES))
    def exclude(self, candidate):
        assert self.campaign.exclude(candidate) == sorted({candidate} - self.now.excluded)
        if candidate not in self.now.excluded:
            self.step()
            self.now.excluded.add(candidate)
            self.now.marks = {k: m for k, m in self.now.marks.items() if (k[0], m) != (candidate, "pending")}

    @precondition(lambda self: self.earlier)
    @rule(take_back=st.booleans())
    def undo(self, take_back):
        self.campaign.undo()
        if take_back:
            self.campaign.undo(len(self.campaign.log()) - 1)
        else:
            self.now = self.earlier.pop()

    @invariant()
    def the_record_is_as_the_rules_say(self):
        state = Campaign.open(self.campaign.path).snapshot().state
        results = [(result.candidate, state.label(result.batch), result.value) for result in state.results()]
        assert sorted(results) == sorted((*key, value) for key, held in self.now.results.items() for value in held)
        for stage in ("pending", "failed"):
            assert {(each.candidate, state.label(each.batch)) for each in state.at_stage(stage)} == self.now.marked(
                stage
            )
        assert state.excluded == self.now.excluded


TestCommands = Commands.TestCase
TestCommands.settings = settings(max_examples=20, stateful_step_count=25)
