import pandas as pd
import pytest

from advisor import Campaign

ALANINES = ["C[C@H](N)C(=O)O", "C[C@@H](N)C(=O)O"]
CHAINS = [f"{'C' * length}{end}" for length in range(1, 7) for end in ("O", "Cl", "C(=O)[O-].[Na+]")]


@pytest.mark.parametrize("descriptors", ["auto", "auto:3", "morgan"])
def test_molecules_that_share_their_descriptors_keep_their_own_results(tmp_path, descriptors):
    pool = pd.DataFrame({"smiles": ALANINES + CHAINS})
    campaign = Campaign.create(tmp_path / "c", pool=pool, outcome="active", smiles="smiles", descriptors=descriptors)
    answers = ["yes", "no"] * 6
    campaign.ingest(pool[:12].assign(active=answers))
    assert campaign.predict().active_predicted[:12].tolist() == answers
    assert set(campaign.next(3).smiles) <= set(CHAINS[10:])
