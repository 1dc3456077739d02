import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from selflabel.learners import methods
from selflabel.learners.base import stratified_folds
from selflabel.learners.distances import lookup
from selflabel.learners.methods import fit_method, fold_errors, tuned_svm
from selflabel.planning.studies import StudyPlan
from selflabel.settings import Settings


def test_a_curved_border_is_learned_on_unlike_scales():
    X, y = make_circles(300, noise=0.05, factor=0.5, random_state=0)
    X *= [1, 1e5]
    assert tuned_svm(X[:60], y[:60]).score(X[60:], y[60:]) > 0.95


def test_columns_keep_their_units_where_standardising_would_blow_up_noise():
    y = np.arange(200) % 2
    X = np.random.default_rng(0).normal(scale=0.1, size=(200, 300))
    X[:, 0] += 5 * y
    assert tuned_svm(X[:20], y[:20]).score(X[20:], y[20:]) == 1


@pytest.mark.parametrize("gamma", [2, 50])  # with 50, no weight reaches the larger penalties
@pytest.mark.parametrize("classes", [2, 3])
def test_the_errors_are_those_of_scikit_learns_cross_validation(gamma, classes):
    X, y = make_circles(60, noise=0.2, factor=0.5, random_state=0)
    y[X[:, 0] > 0.5] = classes - 1
    kernel, unbound = lookup(rbf_kernel(X, gamma=gamma)), {}
    for C in (1, 10, 100):
        predicted = cross_val_predict(
            SVC(C=C, gamma=gamma), X, y, cv=PredefinedSplit(stratified_folds(y))
        )
        assert sum(fold_errors(kernel, y, C, unbound)) == (predicted != y).sum()


@pytest.mark.parametrize("seed", range(2))
def test_the_search_ends_with_the_first_of_the_best_trials(monkeypatch, seed):
    trials = []

    def recording(kernel, y, C, unbound):
        trials.append((sum(fold_errors(kernel, y, C, {})), C, kernel(np.r_[:40], np.r_[:40])))
        return fold_errors(kernel, y, C, unbound)

    monkeypatch.setattr(methods, "fold_errors", recording)
    X, y = make_circles(40, noise=0.3, factor=0.5, random_state=seed)
    scaler, svm = tuned_svm(X * [1, 3], y)
    _, C, kernel = min(trials, key=lambda trial: trial[0])
    scaled = scaler.transform(X * [1, 3])
    assert (len(trials), svm.C) == (18, C)
    assert svm.kernel(scaled, scaled).sum() == pytest.approx(kernel.sum())


def test_cotraining_follows_its_own_section_of_the_settings(blobs):
    X, _, y = blobs(apart=6)
    own = {"rounds": 2, "picks": 3, "buffer_size": 50, "svm_c": 0.5, "k": 5}
    settings = StudyPlan(Settings(cotraining=own)).method_settings("cotraining")
    model = fit_method("cotraining", X.astype(np.float32), y, None, settings)
    svm, knn = model.estimators_
    assert (model.buffer_size, svm.C, knn.n_neighbors) == (50, 0.5, 5)
    assert np.bincount(model.labeled_iter_ + 1)[2:].tolist() == [12, 12]


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 2], [0, 0, 1], [0, 0, 1, 1, 2]])
def test_one_or_two_labels_a_class_are_enough(y):
    X = np.array(y)[:, None] + np.arange(len(y))[:, None] / 100
    assert tuned_svm(X, np.array(y)).predict(X).tolist() == y


def test_equal_rows_are_no_error():
    assert tuned_svm(np.ones((6, 2)), np.arange(6) % 2).predict([[1, 1]])[0] in (0, 1)


def test_the_same_seed_gives_the_same_model():
    X, y = make_circles(40, noise=0.3, random_state=0)
    assert np.array_equal(*(tuned_svm(X, y, 3).decision_function(X) for _ in range(2)))
