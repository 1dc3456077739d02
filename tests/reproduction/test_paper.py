"""The self-training study's five sets, on a few splits of a seed that the manual does not use."""

import pandas as pd
import pytest

from selflabel.io.book import FILE_NUMBERS, load_book_set
from selflabel.planning.plan import Plan
from selflabel.studies.selftraining import run_set

pytestmark = pytest.mark.xdist_group("paper")


@pytest.fixture(scope="module")
def accuracy():
    settings = Plan({"seed": 1}).split_settings()
    sets = (
        run_set(name, *load_book_set(name), range(4), settings)["runs"] for name in FILE_NUMBERS
    )
    runs = pd.concat(map(pd.DataFrame, sets))
    return runs.pivot_table("accuracy", "dataset", "method")


def test_a_supervised_svm_beats_self_training_on_the_two_gaussian_sets(accuracy):
    lead = accuracy["svm"] - accuracy["self_training_svm"]
    assert lead[["g241c", "g241d"]].min() > 0.1


def test_auto_has_less_than_half_the_error_of_the_papers_method(accuracy):
    errors = 1 - accuracy.mean()
    assert errors["auto"] < errors["self_training_svm"] / 2
    assert (accuracy["auto"] > accuracy["svm"] - 0.01).all()
