"""The goal `best`, as a user meets it."""

import numpy as np
import pandas as pd
import pytest

from advisor import AdvisorError, Campaign

GRID = ["x=0:1:21", "y=0:1:21"]


def hill(frame):
    return (100 - 150 * ((frame.x - 0.7) ** 2 + (frame.y - 0.3) ** 2)).round(3)


def run(campaign, rounds, **outcomes):
    for _ in range(rounds):
        campaign.ingest(campaign.next().assign(**outcomes))
    return campaign


def with_results(tmp_path, results, **options):
    """A campaign on a line of 41 candidates, whose results are given as rows."""
    campaign = Campaign.create(tmp_path / "line", grid="x=0:40:41", **options)
    campaign.ingest(pd.DataFrame(results), replicate=True)
    return campaign


@pytest.mark.parametrize(("option", "sign"), [("maximize", 1), ("minimize", -1)])
def test_the_top_of_a_hill_is_found_and_the_advice_turns_to_stop(tmp_path, option, sign):
    campaign = Campaign.create(tmp_path / "c", grid=GRID, **{option: "height"})
    early = run(campaign, 1, height=lambda frame: sign * hill(frame)).status()
    late = run(campaign, 4, height=lambda frame: sign * hill(frame)).status()
    assert (early.goal, early.stop) == ("best", False)
    assert early.chance_to_improve > 0.4 > late.chance_to_improve
    assert (late.best["x"], late.best["y"], late.best["height"], late.stop) == (0.7, 0.3, sign * 100, True)
    best = campaign.best(top=5)
    assert list(best)[:4] == ["candidate", "x", "y", "height"]
    assert (sign * best.height).is_monotonic_decreasing
    assert ((best.height_low <= best.height_estimate) & (best.height_estimate <= best.height_high)).all()
    assert campaign.status(at=2).best == early.best


def test_an_objective_may_be_blank_where_a_constraint_fails(tmp_path):
    campaign = Campaign.create(tmp_path / "c", grid=GRID, maximize="height", outcome="stable")
    run(
        campaign,
        5,
        stable=lambda frame: np.where(frame.x < 0.52, "yes", "no"),
        height=lambda frame: hill(frame).where(frame.x < 0.52),
    )
    status = campaign.status()
    assert status.incomplete == 0
    assert (status.best["x"], status.best["y"]) == (0.5, 0.3)
    assert set(campaign.best(top=None).stable) == {"yes"}


def test_only_what_is_known_to_meet_the_constraints_is_listed(tmp_path):
    results = {"x": [1, 2, 3, 4, 5], "gain": [9, 8, 7, 6, None], "size": ["3", None, "<5", "<1", "1"]}
    campaign = with_results(tmp_path, results, maximize="gain", outcome="size", below=2)
    assert campaign.best()[["x", "size"]].to_numpy().tolist() == [[4, "<1"]]
    assert campaign.status().incomplete == 2


def test_with_nothing_feasible_the_batch_looks_for_something(tmp_path):
    results = {"x": [0, 5, 10, 15, 20], "gain": [9, 8, 7, 6, 5], "size": [40, 35, 30, 25, 20]}
    campaign = with_results(tmp_path, results, maximize="gain", outcome="size", below=10)
    assert campaign.best().empty
    assert campaign.status().best is None
    assert "no candidate has yet met" in campaign.status().advice
    assert campaign.next(3).x.min() > 25


@pytest.mark.parametrize("objectives", [["gain"], ["gain", "purity"]])
def test_the_search_for_something_feasible_leans_to_where_the_objectives_are_good(tmp_path, objectives):
    campaign = Campaign.create(tmp_path / "c", grid=GRID, maximize=objectives, outcome="size", below=10)
    results = pd.MultiIndex.from_product([[0, 0.2, 0.4, 0.6], [0, 0.5, 1]], names=["x", "y"]).to_frame(index=False)
    campaign.ingest(results.assign(size=40 - 40 * results.x, **dict.fromkeys(objectives, results.y)))
    batch = campaign.next(6)
    assert batch.x.min() > 0.75
    assert batch.y.min() > 0.6


def test_the_front_comes_first_and_is_marked(tmp_path):
    results = {"x": [0, 10, 20, 30, 40], "gain": [1, 5, 4, 9, 2], "cost": [1, 3, 4, 8, 9]}
    campaign = with_results(tmp_path, results, maximize="gain", minimize="cost")
    best = campaign.best()
    assert best.pareto.tolist() == [True, True, True, False, False]
    assert (set(best.x[:3]), best.x[3:].tolist()) == ({0, 10, 30}, [20, 40])
    assert campaign.status().front == best.candidate[:3].tolist()


def test_a_lucky_reading_does_not_lead(tmp_path):
    x = np.r_[np.arange(41), [30] * 4]
    values = 50 - (x - 30) ** 2 / 30 + np.random.default_rng(0).normal(0, 2, len(x))
    values[15] = values.max() + 0.5
    campaign = with_results(tmp_path, {"x": x, "gain": values}, maximize="gain")
    best = campaign.best(top=None).set_index("x")
    assert abs(best.index[0] - 30) <= 4
    assert best.gain_estimate[15] < best.gain[15] - 2
    assert (best.readings[30], best.gain[30]) == (5, pytest.approx(values[x == 30].mean()))
    width = best.gain_high - best.gain_low
    assert width[30] < width[15]
    assert campaign.status().repeat[0] == best.candidate.iloc[0]


def test_a_reading_beyond_the_scale_leads_and_stays_as_written(tmp_path):
    results = {"x": [0, 10, 20, 25, 30], "gain": ["<5", "100", "200", "300", ">300"]}
    best = with_results(tmp_path, results, maximize="gain").best()
    assert best.gain.tolist() == [">300", 300, 200, 100, "<5"]
    assert best.gain_low.iloc[0] >= 300
    assert 0 <= best.gain_low.iloc[-1] <= best.gain_high.iloc[-1] <= 5


@pytest.mark.parametrize("values", [[], [3], [3, 3]])
def test_too_few_results_for_a_model_claim_no_chance(tmp_path, values):
    campaign = Campaign.create(tmp_path / "c", grid="x=0:40:41", maximize="gain")
    if values:
        campaign.ingest(pd.DataFrame({"x": range(len(values)), "gain": values}))
    assert campaign.best().gain.tolist() == values
    assert campaign.status().chance_to_improve is None
    assert len(campaign.next(4)) == 4


@pytest.mark.parametrize("model", ["qrt", "rt", "random"])
def test_published_models_of_numbers_can_look_for_the_best(tmp_path, model):
    campaign = run(Campaign.create(tmp_path / "c", grid=GRID, maximize="height", model=model), 3, height=hill)
    assert campaign.status().best["height"] > 95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"maximize": "a", "minimize": "a"}, "both maximized and minimized"),
        ({"maximize": "a", "classes": ["low", "high"]}, "can't have classes"),
        ({"outcome": "a", "goal": "best"}, "needs an objective"),
        ({"outcome": "a", "classes": ["L", "H"], "goal": "find"}, "needs a wanted class"),
        ({"maximize": "a", "goal": "bets"}, "goal"),
        ({"maximize": "a", "model": "lp"}, "a number to maximize or minimize"),
        ({"maximize": "a", "above": 3, "model": "lp"}, "a number to maximize or minimize"),
        ({}, "at least one outcome"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(tmp_path, options, message):
    with pytest.raises(AdvisorError, match=message):
        Campaign.create(tmp_path / "c", grid=GRID, **options)
    assert not (tmp_path / "c").exists()


def test_without_an_objective_there_is_no_best(gel):
    assert (gel.status().best, gel.status().chance_to_improve) == (None, None)
    for ask in (gel.best, lambda: gel.next(goal="best")):
        with pytest.raises(AdvisorError, match="no outcome is an objective"):
            ask()


def test_the_stored_goal_sets_the_advice_and_one_batch_may_differ(tmp_path, run_gel):
    campaign = Campaign.create(tmp_path / "c", grid=["T=250:350:41"], outcome="gels", goal="find")
    campaign.ingest(run_gel(campaign.next()))
    status = campaign.status()
    assert f"{status.hits} hits so far" in status.advice
    assert status.expected_hits > 5
    assert status.estimated_f1 is None
    assert "hit" in campaign.propose(2, dry_run=True).picks[0].reason
    assert "hit" not in campaign.propose(2, goal="map", dry_run=True).picks[0].reason


def test_the_commands_name_the_best(advisor, tmp_path):
    advisor("init", "c", "--grid", "x=0:40:41", "--maximize", "gain", "--outcome", "size", "--below", 2)
    assert "No measured candidate" in advisor("best", "-C", "c").out
    (tmp_path / "r.csv").write_text("x,gain,size\n1,5,1\n9,7,1\n9,8,1\n20,9,3\n")
    advisor("ingest", "r.csv", "--replicate", "-C", "c")
    assert "measured as 7.5" in advisor("status", "-C", "c").out
    assert advisor("status", "-C", "c", "--json").json["best"]["x"] == 9
    assert [row["x"] for row in advisor("best", "-C", "c", "--json").json] == [9, 1]
    for _ in range(2):
        assert "gain estimate" in advisor("best", "-C", "c", "--top", 1, "--out", "best.csv").out
    assert pd.read_csv(tmp_path / "best.csv").gain.tolist() == [7.5]
    assert advisor("next", "-C", "c", "--batch", 1, "--dry-run").out.count("target") == 1
    assert "--force" in advisor("best", "-C", "c", "--out", "r.csv", code=2).err
    assert "1 or more" in advisor("best", "-C", "c", "--top", 0, code=2).err
