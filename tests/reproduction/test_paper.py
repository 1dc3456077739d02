"""The self-training study's five sets, on the first 8 of the 50 splits in docs/results.md."""

import pandas as pd
import pytest

from checkouts import ROOT, checkout, run

pytestmark = pytest.mark.xdist_group("paper")

SETS = ["g241c", "g241d", "Digit1", "USPS", "COIL2"]
# Of the 8 × 400 test rows. Release 0.1.0 got these many right.
RIGHT = {
    "knn": [2081, 2235, 3115, 3049, 3011],
    "self_training": [2028, 1993, 3117, 3082, 3075],
    "self_training_svm": [2206, 2266, 3125, 3086, 3072],
    "svm": [2699, 2782, 3122, 3063, 3092],
}


@pytest.fixture(scope="module")
def accuracy(tmp_path_factory):
    folder = checkout(tmp_path_factory.mktemp("paper"))
    run(folder, "results/selftraining/runs.csv", "--config", "splits=8")
    runs = pd.read_csv(folder / "results/selftraining/runs.csv")
    return runs.pivot_table("accuracy", "dataset", "method").loc[SETS]


@pytest.fixture(scope="module")
def minus_published(accuracy):
    paper = pd.read_csv(ROOT / "resources/paper_table2.csv", index_col="dataset")
    return accuracy[paper.columns] - paper.loc[SETS]


@pytest.mark.parametrize("method", RIGHT)
def test_the_numbers_are_those_of_the_first_release(accuracy, method):
    # Another processor's rounding may turn a near tie.
    assert (3200 * accuracy[method]).tolist() == pytest.approx(RIGHT[method], abs=3)


@pytest.mark.parametrize(("method", "tolerance"), [("knn", 0.012), ("self_training_svm", 0.015)])
def test_the_papers_column_comes_back_on_all_five_sets(minus_published, method, tolerance):
    assert (minus_published[method].abs() <= tolerance).all()


def test_plain_self_training_comes_back_on_two_sets_and_misses_as_the_manual_says(minus_published):
    gaps = minus_published["self_training"]
    assert gaps[["Digit1", "COIL2"]].abs().max() <= 0.015
    assert gaps[["g241c", "g241d"]].max() < -0.015
    assert gaps["USPS"] > 0.01


def test_the_svm_helps_self_training_as_the_paper_concludes(accuracy):
    errors = 1 - accuracy.mean()
    assert errors["self_training_svm"] < min(errors["self_training"], errors["knn"]) - 0.01


def test_a_supervised_svm_beats_self_training_on_the_two_gaussian_sets(accuracy):
    lead = accuracy["svm"] - accuracy["self_training_svm"]
    assert lead[["g241c", "g241d"]].min() > 0.1


def test_auto_has_less_than_half_the_error_of_the_papers_method(accuracy):
    errors = 1 - accuracy.mean()
    assert errors["auto"] < errors["self_training_svm"] / 2
    assert (accuracy["auto"] > accuracy["svm"] - 0.01).all()
