"""`suggest` and `label` on real data, for two of the benchmark's ten seeds."""

import pandas as pd

from benchmarks.labelling import QUARTERS, drawn, scores, suggested
from benchmarks.real_data import load_mfeat, load_vistex_tiles


def mean_scores(truth, count, choose, method="auto"):
    each = [scores(truth, choose(truth, count, seed), seed, method) for seed in range(2)]
    return pd.DataFrame(each).mean()


def test_twenty_suggested_tiles_label_vistex_and_surer_answers_are_more_often_right(real_data):
    found = mean_scores(load_vistex_tiles(real_data), 20, suggested)
    assert found["per class"] >= 0.88
    assert found["per class, balanced"] >= 0.83
    assert found[QUARTERS].is_monotonic_increasing


def test_on_mfeat_suggested_labels_beat_random_ones_and_auto_beats_an_svm(real_data):
    digits = load_mfeat(real_data)
    ours = mean_scores(digits, 50, suggested)["accuracy"]
    assert ours > mean_scores(digits, 50, drawn)["accuracy"]
    assert ours > mean_scores(digits, 50, suggested, "svm")["accuracy"]
