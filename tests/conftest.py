import json
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from advisor import Campaign
from advisor.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def advisor(tmp_path, monkeypatch, capsys):
    """Run the command in this process, from an empty folder, and check its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        monkeypatch.setattr(sys, "argv", ["advisor", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        result = Run(ended.value.code or 0, *capsys.readouterr())
        assert code in (result.code, None), result.out + result.err
        return result

    return run


@pytest.fixture
def gel(tmp_path):
    """A new campaign of 33 candidates: 11 temperatures by 3 solvents."""
    return Campaign.create(tmp_path / "gel", grid=["T=250:350:11", "solvent=water,ethanol,None"], outcome="gels")


@pytest.fixture
def run_gel():
    """The lab: fills in a batch of the `gel` campaign."""
    return lambda batch: batch.assign(gels=["yes" if kelvin > 295 else "no" for kelvin in batch["T"]])


@pytest.fixture
def files_of():
    """What a folder holds, but for what may be deleted at any time."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".cache" not in path.parts and path.name != ".lock"
    }
