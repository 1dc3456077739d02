"""`suggest` and `label` on real data, for two of the benchmark's seeds."""

import pytest

from benchmarks.labelling import drawn, ours, scores, summary
from benchmarks.real_data import load_mfeat, load_table, load_vistex_tiles
from selflabel.seeds import rng_for

SEEDS = range(2)


def test_twenty_suggested_tiles_label_vistex_and_sure_answers_are_right(real_data):
    tiles = load_vistex_tiles(real_data)
    found = summary([ours(tiles, 20, seed) for seed in SEEDS])
    assert found["error"] < 0.2
    assert found["sure"] > 0.2 and found["right if sure"] > 0.9


def test_on_mfeat_suggested_labels_beat_random_ones(real_data):
    digits = load_mfeat(real_data)
    at_random = summary([scores(digits, drawn(digits, 20, seed), seed) for seed in SEEDS])
    assert summary([ours(digits, 20, seed) for seed in SEEDS])["error"] < min(
        0.04, at_random["error"]
    )


@pytest.mark.parametrize("name", ["penguins", "digits"])
def test_five_useless_columns_cost_at_most_three_points(real_data, name):
    plain, padded = (load_table(real_data, name, rng) for rng in (None, rng_for(0, "useless")))
    errors = [
        summary([ours(data, 20, seed) for seed in SEEDS])["error"] for data in (plain, padded)
    ]
    assert errors[1] < errors[0] + 0.03
