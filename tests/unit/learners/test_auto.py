import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from selflabel import AutoClassifier
from selflabel.dataset import Dataset
from selflabel.labelling import predicting
from selflabel.learners import candidates
from selflabel.learners.blending import fit_blend
from selflabel.learners.kernels import GaussianKernel, GraphKernel, RidgeModel

EXPECTED_FAILURES = {"check_classifiers_classes": "It uses -1 as a class; here -1 is no label."}


def keep(truth, per_class):
    """`truth`, with -1 for all but the first rows of each class."""
    return np.where(pd.Series(truth).groupby(truth).cumcount() < per_class, truth, -1)


def blobs(per_class=3):
    X, truth = make_blobs(150, centers=10 * np.eye(3, 4), random_state=0)
    return X, keep(truth, per_class), truth


def probabilities(X, y, **parameters):
    return AutoClassifier(**parameters).fit(X, y).predict_proba(X)


@parametrize_with_checks(
    [AutoClassifier()], expected_failed_checks=lambda _: EXPECTED_FAILURES, xfail_strict=True
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_works_in_a_pipeline_cloned_and_pickled():
    X, y, truth = blobs()
    pipeline = make_pipeline(StandardScaler(), AutoClassifier()).fit(X, y)
    assert pipeline.score(X, truth) == 1
    for twin in (clone(pipeline).fit(X, y), pickle.loads(pickle.dumps(pipeline))):
        assert np.array_equal(twin.predict_proba(X), pipeline.predict_proba(X))


def test_a_data_frame_with_named_views_equals_an_array_with_numbered_ones():
    X, y, _ = blobs()
    named = probabilities(pd.DataFrame(X, columns=list("abcd")), y, views=[["a"], ["b", "c"]])
    assert np.allclose(named, probabilities(X, y, views=[[0], [1, 2]]))


def test_a_sparse_matrix_equals_the_dense_one():
    X, y, _ = blobs()
    assert np.allclose(probabilities(sparse.coo_matrix(X), y), probabilities(X, y))


def test_a_wide_sparse_matrix_is_learned():
    rng, truth = np.random.default_rng(0), np.arange(120) % 2
    rates = np.where(np.arange(1500) // 100 == truth[:, None], 0.3, 0.005)
    X = sparse.csr_array(rng.poisson(rates))
    assert AutoClassifier().fit(X, keep(truth, 3)).score(X, truth) == 1


@pytest.mark.parametrize("missing", [None, np.nan, -1, ""])
def test_string_labels_come_back(missing):
    X, y, truth = blobs()
    names = np.array(["oak", "elm", "0", missing], dtype=object)
    model = AutoClassifier().fit(X, names[y].tolist())
    assert model.transduction_.tolist() == model.predict(X).tolist() == names[truth].tolist()


def test_minus_and_plus_one_are_refused_with_the_reason():
    with pytest.raises(ValueError, match="-1 marks an unlabelled row"):
        AutoClassifier().fit(np.eye(4), [-1, 1, -1, 1])


@pytest.mark.parametrize("per_class", [1, 2])
def test_one_or_two_labels_a_class_are_enough_for_clusters(per_class):
    X, y, truth = blobs(per_class)
    assert np.array_equal(AutoClassifier().fit(X, y).transduction_, truth)


def test_unlabelled_rows_show_the_shape_of_the_classes():
    X, truth = make_moons(600, noise=0.05, random_state=0)
    y, (new, answers) = keep(truth, 2), make_moons(200, noise=0.05, random_state=1)
    assert AutoClassifier().fit(X, y).score(new, answers) > 0.97
    assert AutoClassifier().fit(X[y >= 0], y[y >= 0]).score(new, answers) < 0.9


def test_a_wrong_label_stays_as_given():
    X, y, truth = blobs(10)
    y[0] = (truth[0] + 1) % 3
    model = AutoClassifier().fit(X, y)
    assert np.array_equal(model.label_distributions_[y >= 0], np.eye(3)[y[y >= 0]])
    assert np.array_equal(model.transduction_, [y[0], *truth[1:]])
    assert np.array_equal(model.labeled_iter_, y < 0)


def test_a_column_of_huge_noise_does_not_drown_the_others():
    X, y, truth = blobs()
    X = X * [1e-6, 1, 1e-3, 1e9] + 1000
    assert AutoClassifier().fit(X, y).score(X, truth) == 1


def test_the_unit_and_the_width_of_a_view_do_not_count():
    X, y, _ = blobs()
    expected = probabilities(X, y, views=[[0], [1, 2]])
    assert np.allclose(probabilities(X * [1e6, 1, 1, 1], y, views=[[0], [1, 2]]), expected)
    widened = probabilities(X[:, [0, 0, 0, 1, 2]], y, views=[[0, 1, 2], [3, 4]])
    assert np.allclose(widened, expected, atol=0.05)


def test_constant_columns_and_columns_in_no_view_change_nothing():
    X, y, _ = blobs()
    assert np.allclose(probabilities(X, y, views=[[0, 1]]), probabilities(X[:, :2], y))
    padded = np.column_stack([X, np.full(len(X), 0.1)])
    assert np.allclose(probabilities(padded, y), probabilities(X, y))


def test_repeated_rows_get_one_answer():
    X, y, truth = blobs()
    model = AutoClassifier().fit(np.tile(X[:40], (15, 1)), [*y[:40], *[-1] * 560])
    assert np.array_equal(model.transduction_, np.tile(truth[:40], 15))


@pytest.mark.parametrize("X", [np.ones((6, 3)), np.zeros((2, 1)), np.eye(2), np.eye(6)])
def test_data_without_structure_gives_probabilities(X):
    assert np.allclose(probabilities(X, [0, 1, -1, -1, -1, -1][: len(X)]).sum(axis=1), 1)


def test_past_the_caps_every_row_is_labelled_and_a_rare_class_is_kept(monkeypatch):
    monkeypatch.setattr(candidates, "MAX_JUDGES", 20)
    monkeypatch.setattr(candidates, "MAX_SAMPLE", 50)
    X, _, truth = blobs()
    y = np.where(truth == 2, keep(truth, 1), keep(truth, 45))
    model = AutoClassifier().fit(X, y)
    assert (model.transduction_ == truth).mean() > 0.95


def test_past_its_cap_another_method_keeps_every_class_and_says_what_it_left(monkeypatch):
    monkeypatch.setattr(predicting, "MOST_LABELLED", 10)
    X, _, truth = blobs()
    y, ids = np.where(truth == 0, keep(truth, 1), keep(truth, 45)), list(map(str, range(len(X))))
    given = {item: str(code) for item, code in zip(ids, y, strict=True) if code >= 0}
    dataset = Dataset.unlabelled(ids, X[:, :3], {"all": list("abc")}, ids).with_labels(given, False)
    labels, explanation = predicting.label_all(dataset, "knn", {"seed": 0, "k": 1})
    assert labels["label"].astype(int).tolist() == truth.tolist()
    assert "10 of the labels" in explanation


@pytest.mark.parametrize("seed", [0, None, np.random.RandomState(0), np.random.default_rng(0)])
def test_fit_changes_neither_its_arguments_nor_the_global_random_state(seed):
    X, y, _ = blobs()
    views = [[0, 1], [2, 3]]
    before = pickle.dumps((X, y, views, seed, np.random.get_state()))  # noqa: NPY002
    probabilities(X, y, views=views, random_state=seed)
    assert pickle.dumps((X, y, views, seed, np.random.get_state())) == before  # noqa: NPY002


def test_it_names_its_heaviest_choice_and_why():
    X, truth = make_moons(300, noise=0.05, random_state=0)
    model = AutoClassifier().fit(X, keep(truth, 10))
    weights = [choice["weight"] for choice in model.choices_]
    assert weights == sorted(weights, reverse=True) and sum(weights) == pytest.approx(1)
    assert model.choices_[0]["score"] == 1
    assert "20 given labels" in model.explanation_
    assert '"neighbour graph", which assumes that' in model.explanation_


def test_it_says_when_it_leans_on_its_defaults():
    model = AutoClassifier().fit(*blobs(1)[:2])
    assert "default weights" in model.explanation_
    assert all(np.isnan(choice["score"]) for choice in model.choices_)


def test_the_blend_trusts_the_candidate_that_predicts_held_out_labels():
    codes = np.arange(40) % 2
    right = np.eye(2)[codes] - 0.5
    weights, _ = fit_blend(np.array([right, -right]), np.zeros((2, 2)), codes, np.array([0.1, 0.9]))
    assert weights[0] > 2 * weights[1]


class Without:
    """A kernel that has lost one labelled row."""

    def __init__(self, kernel, row):
        self.gram = np.delete(np.delete(kernel.gram, row, axis=0), row, axis=1)
        self._to_row = np.delete(kernel.gram[[row]], row, axis=1)

    def __call__(self, _):
        return self._to_row


def test_closed_form_leave_one_out_equals_refitting():
    Z, _, truth = blobs()
    targets = np.eye(3)[truth[:12]]
    kernels = GaussianKernel(Z, 12, None, 1), GraphKernel(Z, 12, 4)
    refitted = [
        RidgeModel(np.delete(targets, row, axis=0), 0.1, *(Without(k, row) for k in kernels))
        for row in range(12)
    ]
    scores = np.concatenate([model.scores(Z[[row]]) for row, model in enumerate(refitted)])
    assert np.allclose(RidgeModel(targets, 0.1, *kernels).held_out, scores, atol=1e-5)
