import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs

from selflabel import AutoClassifier, suggest_rows
from selflabel.learners import representation
from selflabel.learners.suggest import ActiveLearner

X, CLUSTERS = make_blobs([80, 60, 40, 30, 30], centers=20 * np.eye(5), random_state=0)


@pytest.mark.parametrize("seed", range(3))
def test_each_well_separated_cluster_gets_one_pick(seed):
    assert sorted(CLUSTERS[suggest_rows(X, 5, random_state=seed)]) == [0, 1, 2, 3, 4]


def test_picks_are_distinct_and_a_larger_count_only_adds_to_them():
    picks = suggest_rows(X, 25)
    assert len(set(picks)) == 25
    assert np.array_equal(picks[:10], suggest_rows(X, 10))


def test_the_seed_decides_the_picks():
    cloud = np.random.default_rng(0).normal(size=(600, 3))
    first, again, other = (suggest_rows(cloud, random_state=seed).tolist() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("names", [[0, 1, -1], ["oak", "elm", None], ["oak", "oak", ""]])
def test_a_labelled_row_is_never_picked(names):
    y = [names[cluster % 2 if row < 100 else 2] for row, cluster in enumerate(CLUSTERS)]
    assert sorted(suggest_rows(X, len(X), y=y)) == list(range(100, len(X)))


def test_the_next_picks_go_to_the_clusters_without_a_label():
    y = np.full(len(X), -1)
    y[np.unique(CLUSTERS, return_index=True)[1][:3]] = [0, 1, 2]
    assert sorted(CLUSTERS[suggest_rows(X, 2, y=y)]) == [3, 4]


@pytest.mark.parametrize("rows", [X[:1], X[:2], X[:7], np.ones((4, 2))])
def test_a_count_above_the_number_of_rows_gives_them_all(rows):
    assert sorted(suggest_rows(rows, 20)) == list(range(len(rows)))


def test_a_count_above_the_caps_is_still_met(monkeypatch):
    monkeypatch.setattr(representation, "MAX_SAMPLE", 50)
    assert len(set(suggest_rows(X, 100))) == 100


def test_nothing_is_picked_if_nothing_is_wanted_or_left():
    assert suggest_rows(X, 0).size == suggest_rows(X, y=CLUSTERS).size == 0


def test_copies_of_a_row_come_last():
    assert len(set(suggest_rows(np.tile(X[:12], (20, 1)), 12) % 12)) == 12


def test_data_frames_and_sparse_matrices_give_the_same_rows():
    expected = suggest_rows(X, 5, [[0], [1, 2]])
    frame = pd.DataFrame(X, columns=list("abcde"), index=np.arange(len(X))[::-1])
    assert np.array_equal(suggest_rows(frame, 5, [["a"], ["b", "c"]]), expected)
    assert np.array_equal(suggest_rows(sparse.csc_matrix(X), 5, [[0], [1, 2]]), expected)


def test_neither_arguments_nor_the_global_random_state_change():
    y, rng = np.where(np.arange(len(X)) < 10, CLUSTERS, -1), np.random.default_rng(0)
    before = pickle.dumps((X, y, rng, np.random.get_state()))  # noqa: NPY002
    suggest_rows(X, random_state=rng, y=y)
    assert pickle.dumps((X, y, rng, np.random.get_state())) == before  # noqa: NPY002


@pytest.mark.parametrize("count", [-1, 2.5, "3"])
def test_a_count_that_is_no_whole_number_is_refused(count):
    with pytest.raises(ValueError, match="count must be a whole number"):
        suggest_rows(X, count)


def labels_for(clusters, each=4):
    first = pd.Series(CLUSTERS).groupby(CLUSTERS).cumcount() < each
    return np.where(first & np.isin(CLUSTERS, clusters), CLUSTERS, -1)


def test_excluded_rows_are_never_picked():
    y = labels_for([0, 1])
    for find in (None, 1, 4):
        picks = suggest_rows(X, len(X), y=y, find=find, exclude=range(0, len(X), 2))
        assert sorted(picks) == [row for row in range(1, len(X), 2) if y[row] < 0]


@pytest.mark.parametrize("labelled", [[3], [0, 3], [0, 1, 2, 3, 4]])
def test_a_hunt_offers_the_rest_of_its_class_even_from_positives_alone(labelled):
    names = np.array([*"abcde", ""])[labels_for(labelled)]
    assert set(CLUSTERS[suggest_rows(X, 26, y=names, find="d")]) == {3}


def test_a_hunt_without_an_example_looks_where_no_label_is():
    assert sorted(CLUSTERS[suggest_rows(X, 2, y=labels_for([0, 1, 2]), find=4)]) == [3, 4]


def test_a_small_group_that_stands_apart_is_suggested_though_the_sample_lacks_it(monkeypatch):
    monkeypatch.setattr(representation, "MAX_SAMPLE", 300)
    cloud = np.random.default_rng(0).normal(size=(6000, 20))
    rare = np.random.default_rng(0).permutation(6000)[-8:]  # last in the learner's order
    cloud[rare] += 3
    assert np.isin(suggest_rows(cloud, 20), rare).sum() == 1


def test_the_learner_gives_the_classifiers_probabilities_whatever_it_learned_before(monkeypatch):
    monkeypatch.setattr(representation, "MAX_SAMPLE", 150)
    noisy, y = X + np.random.default_rng(0).normal(0, 8, X.shape), labels_for([0, 1, 3])
    learner = ActiveLearner(noisy)
    assert learner.probabilities is None and learner.fit(labels_for([2])).probabilities is None
    assert learner.fit(labels_for([2, 4])).suggest(3).size == 3
    expected = AutoClassifier().fit(noisy, y).label_distributions_
    assert np.allclose(learner.fit(y).probabilities[:, [0, 1, 3]], expected, atol=1e-3)
    assert np.array_equal(learner.suggest(5), suggest_rows(noisy, 5, y=y))


def test_unfamiliar_rows_are_those_of_the_class_without_a_label():
    assert set(CLUSTERS[ActiveLearner(X).fit(labels_for([0, 1, 2, 3])).unfamiliar(30)]) == {4}


def test_only_a_mistaken_label_is_doubted():
    y = labels_for(range(5), each=8)
    learner = ActiveLearner(X)
    assert learner.fit(y).doubted(5).size == 0
    y[0] = (y[0] + 1) % 5
    assert learner.fit(y).doubted(5).tolist() == [0]
