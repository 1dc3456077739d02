import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.utils.estimator_checks import parametrize_with_checks

from selflabel import AutoClassifier
from selflabel.learners import blending, representation
from selflabel.learners.candidates import Task
from selflabel.learners.kernels import Graph, Predictor, nearest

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
    rates = np.where(np.arange(1600) // 100 == truth[:, None], 0.3, 0.005)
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


def test_the_unit_of_a_view_does_not_count():
    X, y, _ = blobs()
    expected = probabilities(X, y, views=[[0], [1, 2]])
    assert np.allclose(probabilities(X * [1e6, 1, 1, 1], y, views=[[0], [1, 2]]), expected)


def test_constant_columns_and_columns_in_no_view_change_nothing():
    X, y, _ = blobs()
    assert np.allclose(probabilities(X, y, views=[[0, 1]]), probabilities(X[:, :2], y))
    padded = np.column_stack([X, np.full(len(X), 0.1)])
    assert np.allclose(probabilities(padded, y), probabilities(X, y), atol=1e-5)


def test_repeated_rows_get_one_answer():
    X, y, truth = blobs()
    model = AutoClassifier().fit(np.tile(X[:40], (15, 1)), [*y[:40], *[-1] * 560])
    assert np.array_equal(model.transduction_, np.tile(truth[:40], 15))


@pytest.mark.parametrize("X", [np.ones((6, 3)), np.zeros((2, 1)), np.eye(2), np.eye(6)])
def test_data_without_structure_gives_probabilities(X):
    assert np.allclose(probabilities(X, [0, 1, -1, -1, -1, -1][: len(X)]).sum(axis=1), 1)


def test_past_the_caps_every_row_is_labelled_and_a_rare_class_is_kept(monkeypatch):
    monkeypatch.setattr(blending, "MAX_HELD_OUT", 20)
    monkeypatch.setattr(representation, "MAX_SAMPLE", 50)
    X, _, truth = blobs()
    y = np.where(truth == 2, keep(truth, 1), keep(truth, 45))
    model = AutoClassifier().fit(X, y)
    assert (model.transduction_ == truth).mean() > 0.95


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
    held_out, priors = np.array([right, -right]), np.array([0.1, 0.9])
    weights, _ = blending.fit_blend(held_out, np.zeros((2, 2)), codes, priors)
    assert weights[0] > 2 * weights[1]


def task_of(X, truth, labels):
    sample = representation.Sample(X, [np.arange(X.shape[1])], np.random.default_rng(0))
    task = Task(sample, sample.including(X, np.arange(labels))[1], truth[:labels])
    return task, sample.space(np.ones(X.shape[1]))


def test_closed_form_leave_one_out_equals_refitting():
    X, _, truth = blobs()
    task, space = task_of(X, truth, 24)
    held_out = task.ridge(0.1, task.gaussian(space, None, 1)).held_out
    for row, place in enumerate(task.places):
        rest = replace(task, places=np.delete(task.places, row), codes=np.delete(task.codes, row))
        refitted = rest.ridge(0.1, rest.gaussian(space, None, 1))
        assert np.allclose(held_out[row], refitted.scores[place], atol=1e-4)


def test_spreading_over_the_graph_is_close_to_the_exact_solution():
    Z = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)
    graph, sources = Graph(Z, np.arange(200)), np.eye(200, 4)
    links = graph.links.toarray()
    exact = np.linalg.solve(np.diag(links.sum(axis=1) + 0.02) - links, sources - 1 / 200)
    assert np.linalg.norm(graph.spreader(0.02)(sources) - exact) < 0.1 * np.linalg.norm(exact)


@pytest.mark.parametrize("rows", [1, 5, 13, 50, 701])
def test_the_nearest_rows_are_those_of_a_full_sort(rows):
    A, B = np.split(np.random.default_rng(rows).normal(size=(150 + rows, 4)), [150])
    distances = ((A[:, None] - B) ** 2).sum(axis=2)
    found = nearest(A, B, 12)
    assert np.allclose(found[0], np.sort(distances)[:, :12])
    assert np.array_equal(found[1], distances.argsort()[:, :12])


def two_views(rows=400):
    """A noisy view with the classes in it, and a wider one that is only noise."""
    rng, truth = np.random.default_rng(0), np.arange(rows) % 4
    signal = 5 * np.eye(4, 20)[truth] + rng.normal(size=(rows, 20))
    X = np.hstack([normalize(signal), normalize(rng.normal(size=(rows, 60)))]).astype(np.float32)
    return X, truth, [range(20), range(20, 80)]


def test_the_labels_decide_which_view_counts():
    X, truth, views = two_views()
    model = AutoClassifier(views).fit(X, keep(truth, 5))
    assert model.view_weights_[0] > 0.7 and model.view_weights_.sum() == pytest.approx(1)
    assert model.score(X, truth) > 0.97


def test_teaching_leaves_a_small_class_small():
    X, truth, views = two_views(800)
    rows = np.flatnonzero((truth < 2) | (np.arange(800) < 60))
    found = AutoClassifier(views).fit(X[rows], keep(truth[rows], 5)).transduction_
    assert np.bincount(found)[2:].max() < 1.5 * 15


def test_useless_columns_cost_little():
    X, truth = load_iris(return_X_y=True)
    rng, y = np.random.default_rng(0), keep(truth, 6)
    useless = np.column_stack([rng.random((150, 4)), np.eye(10)[rng.integers(10, size=150)]])
    with_them = AutoClassifier().fit(np.hstack([X, useless]), y).transduction_ == truth
    assert with_them.mean() > AutoClassifier().fit(X, y).score(X, truth) - 0.03


def test_a_column_unrelated_to_the_others_counts_if_the_labels_need_it():
    rng, truth = np.random.default_rng(0), np.arange(300) % 2
    related = rng.normal(size=(300, 1)) + 0.3 * rng.normal(size=(300, 6))
    X = np.column_stack([related, truth + 0.1 * rng.normal(size=300)])
    assert AutoClassifier().fit(X, keep(truth, 10)).score(X, truth) > 0.97


@pytest.mark.parametrize(("per_class", "expected"), [(3, False), (40, True)])
def test_it_is_near_chance_on_noise_once_there_are_labels_enough_to_tell(per_class, expected):
    X, truth = np.random.default_rng(0).normal(size=(300, 5)), np.arange(300) % 3
    assert AutoClassifier().fit(X, keep(truth, per_class)).near_chance_ is expected


def test_held_out_answers_exist_only_for_labels_that_can_be_tested():
    X, y, truth = blobs(12)
    y[y == 2] = -1
    y[np.flatnonzero(truth == 2)[0]] = 2
    model = AutoClassifier().fit(X, y)
    assert np.array_equal(~np.isnan(model.held_out_probabilities_[:, 0]), np.isin(y, [0, 1]))
    assert (model.held_out_accuracy_, model.chance_, model.near_chance_) == (1, 0.5, False)


def test_no_hidden_label_is_seen():
    X, truth, views = two_views()
    hidden = keep(truth, 5) < 0
    wrong = np.where(hidden, (truth + 1) % 4, truth)
    one, other = (
        probabilities(X, np.ma.array(y, mask=hidden), views=views) for y in (truth, wrong)
    )
    assert np.array_equal(one, other)
    # Nor does the order of the rows give the classes away: on noise, sorted rows stay at chance.
    in_order = np.sort(truth)
    assert AutoClassifier().fit(X[:, 20:], keep(in_order, 5)).score(X[:, 20:], in_order) < 0.37


def with_ties():
    rng, truth = np.random.default_rng(0), np.arange(400) % 2
    return rng.integers(3, size=(400, 6)) + truth[:, None], truth, None


@pytest.mark.parametrize("make", [two_views, with_ties])
def test_the_state_is_plain_and_gives_each_row_its_answer_whatever_its_block(make):
    X, truth, views = make()
    y = keep(truth, 5)
    model = AutoClassifier(views).fit(X, y)
    state = AutoClassifier(views).fit(X, y, label_rows=False).state()
    json.dumps(state, default=lambda array: np.ndarray.astype(array, float).shape)
    restored = AutoClassifier.from_state(state)
    assert np.array_equal(restored.predict_proba(X), model.predict_proba(X))
    in_blocks = np.vstack([restored.predict_proba(block) for block in np.array_split(X, 57)])
    assert np.allclose(in_blocks[y < 0], model.label_distributions_[y < 0], rtol=0, atol=1e-7)


@pytest.mark.parametrize(
    ("kind", "likeness"),
    [
        ("linear", [0, 3]),
        ("gaussian", np.exp([-2, -8])),
        ("laplace", np.exp(-np.sqrt([2, 8]))),
        ("mixture", np.exp([-2, -7]) / np.exp([-2, -7]).sum()),
        ("neighbours", [1 - 1e-4 / (np.exp(-0.5) - np.exp(-2) + 1e-4), 0]),
    ],
)
def test_a_stored_model_means_what_it_always_did(kind, likeness):
    one = np.ones(1)
    scaling = {
        "columns": np.array([1]),
        "low": -one,
        "high": 5 * one,
        "mean": one,
        "scale": one / 8,
    }
    term = {"kind": kind, "rows": np.array([[0.0], [3.0]]), "sharpness": 2.0}
    term |= {"weights": np.eye(2), "bias": np.array([0, 1])}
    spaces = [{"axes": np.array([[2.0, 7.0]]), "terms": [term]}]
    predictor = Predictor.from_state({"scaling": scaling, "spaces": spaces, "offsets": [0.5, 0]})
    odds = np.exp(np.add(likeness, [0.5, 0]))  # 99 is clipped to 5, and projected to 1
    assert np.allclose(predictor(np.array([[0, 99]])), odds / odds.sum())
