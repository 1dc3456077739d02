import numpy as np
import pytest

from selflabel.errors import InputError
from selflabel.settings import Cotraining
from selflabel.studies.conditions import BAGS, DISTRIBUTIONS
from selflabel.studies.starts import class_counts, draw_from_bag
from selflabel.studies.typicalness import describe_bags, fill_bags

SETTINGS = Cotraining().model_dump() | {"seed": 0}
CLASSES = ["bark", "leaves"]
CODES = np.repeat([0, 1], 100)


def bags_of(scores, codes=CODES, **changes):
    bags = fill_bags(scores, codes, CLASSES, SETTINGS | changes)
    return {name: sorted(bags[name].tolist()) for name in BAGS}


def test_a_bag_holds_every_row_at_or_past_its_threshold():
    scores = np.tile(np.repeat([0.1 + 0.2 + 0.3, 0.61, 1.79, 1.8], [30, 15, 15, 40]), 2)
    assert bags_of(scores) == {
        "typical": [*range(60, 100), *range(160, 200)],
        "untypical": [*range(30), *range(100, 130)],
    }


def test_a_nearly_empty_bag_is_topped_up_by_rank_within_its_class():
    scores = np.r_[np.linspace(0.7, 1, 100), np.linspace(1.7, 1.4, 100)]
    assert bags_of(scores) == {
        "typical": [*range(75, 125)],
        "untypical": [*range(25), *range(175, 200)],
    }


def test_a_bag_is_topped_up_further_if_the_draw_needs_more():
    assert [len(rows) for rows in bags_of(np.ones(200), first_labels=60).values()] == [60, 60]


def test_equally_typical_rows_are_chosen_by_the_seed():
    assert bags_of(np.ones(200)) == bags_of(np.ones(200)) != bags_of(np.ones(200), seed=1)


def test_bags_never_overlap_and_supply_every_draw():
    rng = np.random.default_rng(0)
    for _ in range(60):
        sizes = rng.integers(38, 150, size=rng.integers(2, 5))
        codes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        scores = rng.normal(rng.uniform(0, 2), rng.choice([0, 0.1, 1]), len(codes)).clip(0, 2)
        bags = fill_bags(scores, codes, list("abcd")[: len(sizes)], SETTINGS)
        both = np.concatenate([bags[name] for name in BAGS])
        assert len(set(both)) == len(both)
        for truth in (codes, (codes == 0).astype(int)):
            for distribution in DISTRIBUTIONS:
                counts = class_counts(np.bincount(truth), 20, distribution)
                assert {len(draw_from_bag(bags[bag], truth, counts, rng)) for bag in BAGS} == {20}


def test_a_class_too_small_for_two_bags_is_refused_by_name():
    assert bags_of(np.ones(232), np.repeat([0, 1], [196, 36]))
    with pytest.raises(InputError, match=r'class "leaves" has too few .* 33, .* need 17 each'):
        bags_of(np.ones(229), np.repeat([0, 1], [196, 33]))


def test_the_table_gives_each_bags_size_and_effective_threshold():
    scores = np.tile(np.arange(100) / 50, 2)
    bags = fill_bags(scores, CODES, CLASSES, SETTINGS)
    rows = describe_bags(bags, CODES, CLASSES, SETTINGS)
    assert [tuple(row.values()) for row in rows[2:]] == [
        ("leaves", 100, "typical", 10, 25, 1.5),
        ("leaves", 100, "untypical", 31, 31, 0.6),
    ]
