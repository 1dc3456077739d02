"""The thesis's design, on the 128 × 128 edition of its 61 pictures."""

import re

import pandas as pd
import pytest

from checkouts import checkout, run
from typesetting import needs_latex, typesetting_faults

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


def test_typical_and_matching_starts_win_and_never_lose(results):
    comparisons = pd.read_csv(results / "cotraining/tables/comparisons.csv")
    winners = comparisons["better"].value_counts().to_dict()
    assert winners == {"typical": 23, "matching": 12, "neither": 29}


def test_ten_conditions_end_below_chance_and_all_of_them_start_untypical(results):
    poor = pd.read_csv(results / "cotraining/tables/table6.csv")
    assert poor[["bag", "distribution"]].value_counts().to_dict() == {
        ("untypical", "nonmatching"): 8,
        ("untypical", "matching"): 2,
    }


@pytest.mark.parametrize(
    ("bag", "distribution", "before", "after"),
    [
        ("typical", "matching", 0.7813, 0.7505),
        ("typical", "nonmatching", 0.6830, 0.6821),
        ("untypical", "matching", 0.6673, 0.6053),
        ("untypical", "nonmatching", 0.4725, 0.4860),
    ],
)
def test_each_start_has_the_accuracy_of_the_first_release(runs, bag, distribution, before, after):
    own = runs.query("learner != 'joint' and bag == @bag and distribution == @distribution")
    means = own.groupby("round")["accuracy"].mean()
    assert (means[0], means[5]) == pytest.approx((before, after), abs=2e-4)


def test_the_ceilings_are_those_of_the_first_release(results):
    best = pd.read_csv(results / "cotraining/tables/table3.csv").groupby("learner")["best"].mean()
    assert best.to_dict() == pytest.approx({"svm": 0.8797, "knn": 0.8623}, abs=2e-4)


@needs_latex
def test_each_table_fits_one_float_but_the_list_of_all_comparisons(results, tmp_path):
    files = [file for file in results.glob("*/tables/*.tex") if file.stem != "comparisons"]
    assert typesetting_faults(files, tmp_path, in_floats=True) == []


def test_the_report_judges_the_thesis_by_this_runs_counts(results):
    page = (results / "cotraining/report.html").read_text()
    judged = re.findall(r'<td>([^<]*)</td><td><span class="verdict[^>]*>([^<]*)', page)
    assert judged[:2] == [
        ("better in 23 of 32 comparisons, worse in 0", "holds"),
        ("better in 12 of 32 comparisons, worse in 0", "holds"),
    ]
    assert [verdict for _, verdict in judged[2:]] == ["holds in part"] * 2 + ["does not hold"] * 8
    assert "did not beat its own round 0 overall: 63.1% against 65.1%" in page
