from math import dist, exp

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from selflabel import CoTrainingClassifier, knn_conf, svm_conf
from selflabel.learners.base import shuffled_rows
from selflabel.learners.cotraining_loop import Schedule, co_train, joint_scores
from selflabel.learners.knn import ThesisNeighbours
from selflabel.learners.picking import Labelled
from selflabel.learners.svm import GaussianSvm

VIEWS = [[0, 1, 2], [3, 4, 5]]
C, GAMMA = 10, 0.2
THESIS = Schedule(rounds=5, buffer_size=20, picks=np.array([1, 1]))
PAIRS = [
    [("svm", VIEWS[0]), ("svm", VIEWS[1])],
    [("knn", VIEWS[0]), ("knn", VIEWS[1])],
    [("svm", VIEWS[0]), ("knn", VIEWS[0])],
]


def scikit_learns(kind):
    return SVC(C=C, gamma=GAMMA, tol=1e-9) if kind == "svm" else KNeighborsClassifier(3)


def slow_opinions(kind, X, L, B):
    """The class and the confidence of each row in B."""
    model = scikit_learns(kind).fit(X[list(L)], list(L.values()))
    predicted = model.predict(X[B])
    if kind == "svm":
        nearness = [max(exp(-GAMMA * dist(X[b], X[row]) ** 2) for row in L) for b in B]
        confidence = abs(model.decision_function(X[B])) * nearness
    else:
        confidence = [
            1 / np.mean(sorted(dist(X[b], X[row]) for row in L if L[row] == label)[:7])
            for b, label in zip(B, predicted, strict=True)
        ]
    return dict(zip(B, zip(predicted, confidence, strict=True), strict=True))


def figure_6(pair, X, L, U):
    B, U = U[:20], U[20:]
    for _ in range(5):
        for opinions in [slow_opinions(kind, X[:, view], L, B) for kind, view in pair]:
            for label in (0, 1):
                if rows := [row for row in B if opinions[row][0] == label]:
                    best = max(rows, key=lambda row: opinions[row][1])
                    B.remove(best)
                    L[best] = label
        B, U = B + U[:4], U[4:]
    return list(L.items())


def steps_of(pair, X, truth, given, unlabelled, schedule=THESIS):
    learners = [
        GaussianSvm(X[:, view], 2, C, GAMMA)
        if kind == "svm"
        else ThesisNeighbours(X[:, view], 2, 3, 7)
        for kind, view in pair
    ]
    return list(co_train(learners, Labelled.given(given, truth[given]), unlabelled, schedule))


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("rare", [False, True])
def test_the_loop_picks_what_a_slow_version_of_figure_6_picks(blobs, pair, rare):
    X, truth, _ = blobs(classes=6 if rare else 2)
    truth = (truth == 0).astype(int)
    final = steps_of(pair, X, truth, np.arange(20), np.arange(20, 120))[-1]
    expected = figure_6(pair, X, dict(enumerate(truth[:20])), list(range(20, 120)))
    assert list(zip(final.rows, final.labels, strict=True)) == expected


@pytest.mark.parametrize("pair", PAIRS)
def test_the_studys_learners_and_the_public_estimator_pick_the_same_rows(blobs, pair):
    X, truth, y = blobs(labelled=20)
    final = steps_of(pair, X, truth, *shuffled_rows(y, np.random.default_rng(7)))[-1]
    model = CoTrainingClassifier(
        [scikit_learns(kind) for kind, _ in pair],
        [view for _, view in pair],
        rounds=5,
        buffer_size=20,
        picks=1,
        confidences=[svm_conf if kind == "svm" else knn_conf for kind, _ in pair],
        random_state=7,
    ).fit(X, y)
    assert (model.labeled_iter_ >= 0).sum() == len(final.rows) > 20
    np.testing.assert_array_equal(model.labeled_iter_[final.rows], final.rounds)
    np.testing.assert_array_equal(model.transduction_[final.rows], final.labels)


@pytest.mark.parametrize("pair", PAIRS)
def test_l_grows_by_four_different_rows_a_round_to_40_and_only_from_the_buffer(blobs, pair):
    X, truth, _ = blobs(apart=5)
    steps = steps_of(pair, X, truth, np.arange(20), np.arange(20, 120))
    assert [len(set(step.rows)) for step in steps] == [20, 24, 28, 32, 36, 40]
    assert (steps[-1].rows < 40 + 4 * (steps[-1].rounds - 1)).all()


@pytest.mark.parametrize("pair", PAIRS)
def test_a_pick_is_skipped_where_no_row_in_the_buffer_is_of_its_class(blobs, pair):
    X, truth, _ = blobs(apart=8)
    final = steps_of(pair, X, truth, np.arange(20), np.arange(20, 120, 2))[-1]
    assert final.labels[20:].tolist() == [0] * 10


@pytest.mark.parametrize("left", [0, 1, 6])
def test_the_loop_outlasts_the_unlabelled_rows(blobs, left):
    X, truth, _ = blobs(apart=5)
    steps = steps_of(PAIRS[2], X, truth, np.arange(20), np.arange(20, 20 + left))
    assert (len(steps), len(steps[-1].rows)) == (6, 20 + left)


def test_one_learners_zero_does_not_veto_two_certain_ones():
    no, yes = np.c_[[1.0, 0]], np.c_[[0.0, 1]]
    assert joint_scores([no, yes, yes]).argmax() == 1


def test_the_first_learner_settles_an_exact_tie():
    no, yes = np.c_[[2 / 3, 1 / 3]], np.c_[[1 / 3, 2 / 3]]
    assert [joint_scores(order).argmax() for order in ([no, yes], [yes, no])] == [0, 1]


def test_without_rounds_it_is_the_product_of_supervised_classifiers(blobs):
    X, _, y = blobs()
    model = CoTrainingClassifier([GaussianNB(), SVC(tol=1e-9)], VIEWS, rounds=0).fit(X, y)
    bayes = GaussianNB().fit(X[:12, :3], y[:12]).predict_proba(X[:, :3])
    decisions = SVC(tol=1e-9).fit(X[:12, 3:], y[:12]).decision_function(X[:, 3:])
    product = (bayes + 0.01) * (1 / (1 + np.exp(np.c_[decisions, -decisions])) + 0.01)
    expected = product / product.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-5)
    np.testing.assert_array_equal(model.transduction_, y)


def test_the_final_classifiers_are_trained_on_all_of_l(blobs):
    X, _, y = blobs()
    model = CoTrainingClassifier([GaussianNB(), KNeighborsClassifier(3)], VIEWS, picks=1).fit(X, y)
    bayes, knn = model.estimators_
    assert bayes.class_count_.sum() == knn.n_samples_fit_ == (model.labeled_iter_ >= 0).sum() > 12


@pytest.mark.parametrize(
    ("picks", "counts"),
    [(2, [20, 20]), ({"b": 0, "a": 3}, [30, 0]), ("ratio", [15, 5])],
)
def test_picks_may_be_a_number_a_mapping_or_the_ratio_of_the_given_labels(blobs, picks, counts):
    X, truth, _ = blobs(rows=200, apart=5)
    y = np.full(200, None)
    y[[0, 2, 4, 6, 8, 10]], y[[1, 3]] = "a", "b"
    model = CoTrainingClassifier(GaussianNB(), VIEWS, 5, 200, picks).fit(X, y)
    picked = model.transduction_[model.labeled_iter_ > 0].tolist()
    assert [picked.count("a"), picked.count("b")] == counts


def test_a_confidence_measure_of_ones_own_ranks_the_buffer(blobs):
    X, truth, y = blobs(apart=8)
    model = CoTrainingClassifier(
        [GaussianNB()], None, 1, 200, 1, [lambda model, X, predicted, X_train, y_train: X[:, 0]]
    ).fit(X, y)
    expected = {np.where((y < 0) & (truth == code), X[:, 0], -99).argmax() for code in (0, 1)}
    assert set(np.flatnonzero(model.labeled_iter_ == 1)) == expected


def test_three_views_each_pick_a_row_of_three_classes(blobs):
    X, truth, y = blobs(classes=3, apart=8)
    views = [[0, 1], [2, 3], [4, 5]]
    model = CoTrainingClassifier(views=views, rounds=2, buffer_size=60, picks=1).fit(X, y)
    assert np.bincount(model.labeled_iter_ + 1).tolist() == [90, 12, 9, 9]
    np.testing.assert_array_equal(model.predict(X), truth)


@pytest.mark.parametrize(
    "views",
    [
        [["a", "b", "c"], pd.Index(["d", "e", "f"])],
        [slice(3), slice(3, None)],
        [np.arange(6) < 3, np.arange(6) >= 3],
        (range(3), [-3, -2, -1]),
    ],
)
def test_views_may_be_names_slices_masks_or_numbers(blobs, views):
    X, _, y = blobs()
    model = CoTrainingClassifier(views=views, rounds=0).fit(pd.DataFrame(X, columns=[*"abcdef"]), y)
    assert [view.tolist() for view in model.views_] == VIEWS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"views": [[0], [6]]}, r"views\[1\] names columns that X lacks"),
        ({"views": [["a"]]}, r"views\[0\] names columns that X lacks"),
        ({"views": [[0], []]}, r"views\[1\] has no columns"),
        ({"views": []}, "views is empty"),
        ({"estimators": []}, "estimators is empty"),
        ({"estimators": [LogisticRegression()] * 3, "views": VIEWS}, "views has 2 entries"),
        ({"confidences": ["svm_conf"]}, "confidences must hold functions"),
        ({"picks": {0: 1}}, "picks must name each of the classes"),
        ({"picks": -1}, "picks must be"),
        ({"picks": "all"}, "picks must be"),
        ({"rounds": -1}, "rounds"),
        ({"buffer_size": 0}, "buffer_size"),
    ],
)
def test_a_bad_argument_is_refused_by_name(blobs, arguments, message):
    X, _, y = blobs()
    with pytest.raises(ValueError, match=message):
        CoTrainingClassifier(**arguments).fit(X, y)
