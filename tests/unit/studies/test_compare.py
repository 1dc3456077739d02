from dataclasses import replace

import numpy as np
import pytest

from selflabel.errors import InputError
from selflabel.planning.studies import StudyPlan
from selflabel.settings import Settings
from selflabel.studies import compare, selftraining
from selflabel.studies.compare import METHODS, compare_methods

SETTINGS = StudyPlan(Settings()).compare_settings() | {"splits": 1, "most_rows": 120}


@pytest.fixture
def draws(dataset, monkeypatch):
    """Collects the data set's row numbers in each draw, and fits only a k-NN."""
    found, row_of = [], {value: row for row, value in enumerate(dataset.X[:, 0])}

    def recording(method, X, truth, draw, views, settings):
        found.append([[row_of[value] for value in X[part, 0]] for part in draw])
        return selftraining.fit_on_draw("knn", X, truth, draw, views, {"seed": 0, "k": 3})

    monkeypatch.setattr(compare, "scale_for", lambda method, X, views: (0, 1))
    monkeypatch.setattr(compare, "fit_on_draw", recording)
    return found


def test_a_group_stays_on_one_side_and_all_methods_meet_the_same_draws(dataset, draws):
    compare_methods(dataset, 10, SETTINGS | {"splits": 4})
    splits = draws[:: len(METHODS)]
    assert draws == [draw for draw in splits for _ in METHODS]
    assert len({tuple(test) for _, _, test in splits}) == 4
    for first, unlabelled, test in splits:
        assert (len(first), len(unlabelled), len(test)) == (10, 80, 30)
        assert set(dataset.codes[first]) == {0, 1, 2}
        assert not set(dataset.groups[first + unlabelled]) & set(dataset.groups[test])


def test_more_labels_add_to_the_fewer_and_keep_the_test_rows(dataset, draws):
    for count in (10, 30):
        compare_methods(dataset, count, SETTINGS)
    (few, _, test), (many, _, same_test) = draws[0], draws[-1]
    assert set(few) < set(many)
    assert test == same_test


def test_rows_without_a_label_are_neither_tested_nor_given_as_labels(dataset, draws):
    dataset.labels[::2] = ""
    compare_methods(dataset, 10, SETTINGS)
    first, _, test = draws[0]
    assert all(dataset.labels[first + test] != "")


def test_scrambling_the_hidden_labels_and_other_test_rows_changes_no_prediction(
    dataset, monkeypatch
):
    # The split is stratified by the labels, so it is held fixed here.
    order = np.r_[0, 100, 300, np.random.default_rng(0).permutation(np.arange(1, 360, 2))]
    first, test = order[:12], order[-30:]
    monkeypatch.setattr(compare, "split_groups", lambda *_: (order[:-30], test))
    predictions, score = [], compare.over_all_classes

    def recording(predicted, truth):
        predictions.append(predicted[:-1].tolist())
        return score(predicted, truth)

    monkeypatch.setattr(compare, "over_all_classes", recording)
    labels, X = np.random.default_rng(1).permutation(dataset.labels), dataset.X.copy()
    labels[first], X[test[-1], 0] = dataset.labels[first], 1e6
    honest, blind = (
        np.mean([row["accuracy"] for row in compare_methods(each, 12, SETTINGS)])
        for each in (dataset, replace(dataset, labels=labels, X=X))
    )
    assert predictions[: len(METHODS)] == predictions[len(METHODS) :]
    assert honest > blind + 0.2


def test_copies_of_a_row_stay_on_one_side_and_take_their_groups_with_them(dataset, monkeypatch):
    X = dataset.X.astype(np.float32)
    X[1::2] = X[::2]
    X[20], groups = X[0], np.where(np.arange(360) < 40, dataset.groups, dataset.ids)
    sides, split_groups = [], compare.split_groups
    monkeypatch.setattr(compare, "METHODS", ["knn"])
    monkeypatch.setattr(
        compare, "split_groups", lambda *given: sides.append(split_groups(*given)) or sides[-1]
    )
    compare_methods(replace(dataset, X=X, groups=groups), 10, SETTINGS | {"splits": 8})
    assert len(sides) == 8
    for training, test in sides:
        assert not set(X[training, 0]) & set(X[test, 0])
        assert (test < 40).sum() in (0, 40)


def test_a_class_of_nothing_but_copies_is_refused_with_that_reason(dataset):
    dataset.X[dataset.labels == "bark"] = 1
    with pytest.raises(InputError, match='"bark" comes from a single .* equal features'):
        compare_methods(dataset, 10, SETTINGS)


def test_the_runs_say_how_many_rows_a_split_drew_and_from_how_many_groups(dataset, draws):
    dataset.labels[:20] = ""
    run = compare_methods(dataset, 10, SETTINGS)[0]
    assert (run["drawn_rows"], run["total_groups"]) == (120, 17)
