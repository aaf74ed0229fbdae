"""The manual's commands and code run as written."""

import importlib
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from advisor import Campaign

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "campaigns/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_tutorials_commands_run(advisor, monkeypatch):
    shutil.copytree(ROOT / "campaigns", "campaigns")
    programs = {"advisor": advisor, "cd": monkeypatch.chdir, "cp": lambda _, *folders: shutil.copytree(*folders)}
    for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines():
        program, *words = shlex.split(line)
        programs[program](*words)
    assert Campaign.open("my-blend").status().measured == 30
    assert Path("my-blend/report.html").exists()


def test_the_api_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples.py").write_text("\n".join(blocks("docs/api.md", "python")), encoding="utf-8")
    assert runpy.run_path("examples.py")["campaign"].status().estimated_f1 > 0.9


def test_a_model_a_sampler_and_a_featuriser_each_take_one_file(tmp_path, monkeypatch):
    for code in blocks("docs/contributing.md", "python"):
        path = Path(code.split()[1])
        (tmp_path / path.parent).mkdir(parents=True)
        (tmp_path / path).write_text(code, encoding="utf-8")
        package = importlib.import_module(".".join(path.parent.parts))
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path / path.parent)])
    parts = {"model": "nearest", "sampler": "outskirts", "descriptors": "size"}
    campaign = Campaign.create(tmp_path / "c", ROOT / "campaigns/esters.csv", outcome="big", smiles="smiles", **parts)
    batch = campaign.next(10)
    campaign.ingest(batch.assign(big=batch["smiles"].str.len() > 14))
    assert campaign.propose(5).basis == "model"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["cloud-point", "salt-melt", "esters"])
def test_each_example_campaign_has_a_sheet_ready_to_ingest(tmp_path, name):
    campaign = Campaign.open(shutil.copytree(ROOT / "campaigns" / name, tmp_path / name))
    assert campaign.ingest(campaign.path / "batches/003.csv").results == 10
    assert campaign.status().measured == 30
