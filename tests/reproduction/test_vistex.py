"""The thesis's design, on the 128 × 128 edition of its 61 pictures."""

import pandas as pd
import pytest

from checkouts import checkout, run

pytestmark = pytest.mark.xdist_group("vistex")


@pytest.fixture(scope="module")
def results(real_data, tmp_path_factory):
    folder = checkout(tmp_path_factory.mktemp("vistex"))
    data = f"data={real_data / 'vistex-128'}"
    run(folder, "cotraining", "--config", data, "tile=16", "shard_by=bag")
    return folder / "results/vistex-128"


@pytest.fixture(scope="module")
def runs(results):
    return pd.read_csv(results / "cotraining/runs.csv")


def test_the_classes_have_the_thesiss_numbers_of_tiles(results):
    sizes = pd.read_csv(results / "features.csv")["label"].value_counts().to_dict()
    assert sizes == {"Bark": 832, "Fabric": 1280, "Leaves": 1088, "Terrain": 704}


def test_there_are_1280_runs_with_4_or_16_bark_tiles_among_the_first_labels(runs):
    assert len(runs.query("round == 0 and learner == 'joint'")) == 1280
    bark = runs.query("positive == 'Bark'").groupby("distribution")["first_positives"]
    assert bark.agg(set).to_dict() == {"matching": {4}, "nonmatching": {16}}


def test_the_training_set_grows_from_20_to_at_most_40(runs):
    sizes = runs.groupby("round")["labelled"].agg(["min", "max"])
    assert (sizes.loc[0, "min"], sizes.loc[0, "max"], sizes.loc[5, "max"]) == (20, 20, 40)


def test_the_report_judges_the_thesis_claim_by_claim(results):
    page = (results / "cotraining/report.html").read_text()
    assert "claim by claim" in page
    assert "better in 10 of 32 comparisons" in page  # the thesis's own count
