import pytest
import yaml

from checkouts import ROOT, make_table
from selflabel.planning.plan import Plan

PRETRAINED = yaml.safe_load((ROOT / "config/pretrained_sweep.yaml").read_text())


def waiting_for_the_model(studies):
    return [key for key in studies.variant_by_key if studies.tile_shards(key)]


def test_only_the_sweep_that_one_opts_into_waits_for_a_pretrained_model():
    assert waiting_for_the_model(Plan({}).studies) == []
    plan = Plan(PRETRAINED)
    _, *others = plan.studies.describe_sweep(plan.source, "pretrained_view")["variants"].values()
    assert waiting_for_the_model(plan.studies) == others
    assert len(others) == 3


def test_the_pretrained_view_is_refused_without_a_model():
    with pytest.raises(SystemExit, match="sweeps.pretrained_view: .* needs a picture_model"):
        Plan(PRETRAINED | {"picture_model": "none"})


def test_views_of_tiles_are_skipped_for_a_table(tmp_path):
    make_table().to_csv(tmp_path / "rows.csv", index=False)
    plan = Plan(PRETRAINED | {"data": str(tmp_path / "rows.csv")})
    skipped = plan.studies.describe_sweep(plan.source, "pretrained_view")["skipped"]
    assert list(skipped.values()) == ["A table has no tiles."] * 3
