import pytest

from selflabel.errors import InputError
from selflabel.studies.conditions import (
    EVERY_CONDITION,
    bag_needs,
    conditions_of,
    pairs_for,
    positives_in_first_labels,
    shard_names,
)

VIEWS, CLASSES = ["correlogram", "histogram"], ["../up", "a.b", "every", "{x}"]


@pytest.mark.parametrize(
    ("prior", "matching", "nonmatching"),
    [(832 / 3904, 4, 16), (1280 / 3904, 7, 13), (0.5, 10, 10), (0.001, 1, 19), (0.999, 19, 1)],
)
def test_positives_follow_the_prior_or_its_opposite_and_leave_no_class_out(
    prior, matching, nonmatching
):
    assert positives_in_first_labels(prior, 20, "matching") == matching
    assert positives_in_first_labels(prior, 20, "nonmatching") == nonmatching


def test_the_svm_or_the_learner_on_the_correlogram_picks_first():
    assert pairs_for(VIEWS) == {
        "svm": [("svm", "correlogram"), ("svm", "histogram")],
        "knn": [("knn", "correlogram"), ("knn", "histogram")],
        "correlogram": [("svm", "correlogram"), ("knn", "correlogram")],
        "histogram": [("svm", "histogram"), ("knn", "histogram")],
    }


def test_a_single_view_has_no_pair_of_like_learners():
    assert list(pairs_for(["all"])) == ["all"]


def test_a_view_named_like_a_learner_does_not_replace_that_pair():
    assert list(pairs_for(["svm", "x"])) == ["svm", "knn", "view svm", "x"]


@pytest.mark.parametrize(
    ("by", "jobs"),
    [(["pair", "positive", "bag", "distribution"], 64), (["positive", "bag"], 8), ([], 1)],
)
def test_any_sharding_runs_each_of_the_64_conditions_once(by, jobs):
    shards = shard_names(VIEWS, CLASSES, by)
    found = [condition for shard in shards for condition in conditions_of(shard, VIEWS, CLASSES)]
    assert (len(shards), len(set(found))) == (jobs, 64)
    assert sorted(found) == sorted(conditions_of(EVERY_CONDITION, VIEWS, CLASSES))
    assert all(shard.replace(".", "").isalnum() for shard in shards)


def test_a_single_class_is_refused_by_name():
    with pytest.raises(InputError, match="found only bark"):
        bag_needs({"bark": 500}, 20)
