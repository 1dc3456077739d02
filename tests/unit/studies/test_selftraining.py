import numpy as np
import pytest

from selflabel.settings import Selftraining
from selflabel.studies import selftraining
from selflabel.studies.selftraining import (
    METHODS,
    draw_split,
    fit_on_draw,
    run_set,
    run_set_variant,
    run_split,
)

SETTINGS = Selftraining(labelled=20, tested=40, batch_size=20).model_dump()
SETTINGS |= {"seed": 0, "splits": 2}
TRUTH = np.arange(140) % 2
X = np.random.default_rng(0).normal(size=(140, 4)) + TRUTH[:, None]
DRAW = draw_split("set", TRUTH, 1, SETTINGS)


def test_the_papers_splits_have_its_sizes_and_differ_from_each_other():
    settings = Selftraining().model_dump() | {"seed": 0}
    draws = [draw_split("USPS", np.arange(1500) % 2, split, settings) for split in range(5)]
    assert len({draw.checksum for draw in draws}) == 5
    for draw in draws:
        assert [len(part) for part in draw] == [400, 700, 400]
        assert len(set(np.concatenate(draw))) == 1500


@pytest.mark.parametrize("method", METHODS)
def test_scrambling_the_hidden_labels_and_the_test_rows_changes_no_pick_or_prediction(method):
    scrambled, without_test = 1 - TRUTH, X.copy()
    scrambled[DRAW.first] = TRUTH[DRAW.first]
    without_test[DRAW.test] = np.nan
    honest = fit_on_draw(method, X, TRUTH, DRAW, None, SETTINGS)
    blind = fit_on_draw(method, without_test, scrambled, DRAW, None, SETTINGS)
    assert honest.score(X, TRUTH) > 0.7
    np.testing.assert_array_equal(blind.predict(X), honest.predict(X))
    np.testing.assert_array_equal(*(getattr(m, "transduction_", 0) for m in (honest, blind)))


def test_all_five_methods_are_fitted_to_the_same_rows_and_to_no_test_row(monkeypatch):
    shown, fit_method = [], selftraining.fit_method

    def recording(method, X, y, views, settings):
        shown.append((X.tolist(), y.tolist()))
        return fit_method("knn", X, y, views, settings)

    monkeypatch.setattr(selftraining, "fit_method", recording)
    runs = run_set("set", X, TRUTH, [1, 2], SETTINGS)["runs"]
    assert [run["method"] for run in runs] == [*METHODS] * 2
    assert shown == [
        (X[np.r_[first, unlabelled]].tolist(), [*TRUTH[first], *[-1] * 80])
        for first, unlabelled, _ in (draw_split("set", TRUTH, split, SETTINGS) for split in (1, 2))
        for _ in range(5)
    ]


def test_pseudo_labels_are_counted_by_round_and_judged_against_the_truth():
    flipped = TRUTH.copy()
    flipped[DRAW.unlabelled] ^= 1
    scores, rounds = run_split("self_training_svm", X, TRUTH, DRAW, SETTINGS)
    opposite, _ = run_split("self_training_svm", X, flipped, DRAW, SETTINGS)
    assert sum(row["added"] for row in rounds) == scores["pseudo_labels"] > 20
    assert sum(row["right"] for row in rounds) == scores["pseudo_right"] > opposite["pseudo_right"]
    assert scores["pseudo_right"] + opposite["pseudo_right"] == scores["pseudo_labels"]


def test_a_sweep_without_helpers_is_plain_self_training_after_the_knn():
    variant = SETTINGS | {"helpers": [], "splits": 1, "overlap": 0.4}
    before, after = run_set_variant("set", X, TRUTH, variant)
    for row, method in ((before, "knn"), (after, "self_training")):
        assert run_split(method, X, TRUTH, DRAW, SETTINGS)[0].items() <= row.items()
    assert after["overlap"] == 0.4
