import numpy as np
import pytest
from scipy.stats import binom

from selflabel.labelling.checking import draw_for_checking, estimate_accuracy

ITEMS = [f"item {number:03d}" for number in range(200)]
CATS = dict.fromkeys(ITEMS, "cat")
DRAWN = draw_for_checking(ITEMS, 30, 0)


def test_the_interval_covers_the_truth_even_where_the_errors_sit_together():
    truth = {item: "cat" if n < 154 else "dog" for n, item in enumerate(ITEMS)}
    draws = [draw_for_checking(ITEMS, 30, seed) for seed in range(100)]
    estimates = [estimate_accuracy(CATS, {i: truth[i] for i in drawn}, 0.05) for drawn in draws]
    assert np.mean([each.low <= 0.77 <= each.high for each in estimates]) >= 0.95
    assert np.mean([each.right / 30 for each in estimates]) == pytest.approx(0.77, abs=0.02)


def test_each_end_of_the_interval_leaves_half_the_significance():
    checked = {item: "cat" if n < 7 else "dog" for n, item in enumerate(DRAWN[:10])}
    estimate = estimate_accuracy(CATS, checked, 0.1)
    assert (estimate.right, estimate.checked) == (7, 10)
    assert binom.sf(6, 10, estimate.low) == pytest.approx(0.05)
    assert binom.cdf(7, 10, estimate.high) == pytest.approx(0.05)


def test_a_check_that_met_no_item_of_the_hunted_class_says_so():
    checked = dict.fromkeys(DRAWN, "cat")
    assert estimate_accuracy(CATS, checked, 0.05, classes=["cat", "lynx"]).sentences() == [
        "The model was right on 30 of 30 randomly drawn items (100%), so its accuracy is between "
        "88% and 100% (95% interval).",
        'Always answering "cat" would have been right on 30 (100%), so the model has not shown '
        "that it is better.",
        'The check saw too few items of "lynx" (0) to tell how many of them the model misses. Up '
        "to 24 of its 200 answers may be wrong, and a rare class can hide among those.",
    ]


def test_a_class_that_is_mostly_missed_is_named_beside_a_high_accuracy():
    guesses = CATS | dict.fromkeys(ITEMS[:4], "lynx")
    checked = CATS | dict.fromkeys(ITEMS[:15], "lynx")
    assert estimate_accuracy(guesses, checked, 0.05).sentences()[1:] == [
        'Always answering "cat" would have been right on 185 (92%).',
        'Among the checked items it missed 11 of 15 "lynx".',
    ]


def test_of_many_unseen_classes_ten_are_named():
    estimate = estimate_accuracy(CATS, dict.fromkeys(DRAWN, "cat"), 0.05, "abcdefghijklmn")
    assert '"i" (0), "j" (0) and 4 more classes to tell' in estimate.sentences()[-1]


def test_skipping_the_models_mistakes_does_not_raise_the_interval():
    honest = dict.fromkeys(DRAWN, "cat") | dict.fromkeys(DRAWN[:10], "dog")
    never_drawn = draw_for_checking(ITEMS, 200, 0)[-5:]
    skipping = estimate_accuracy(
        CATS, dict.fromkeys(DRAWN[10:], "cat"), 0.05, skipped=DRAWN[:10] + never_drawn
    )
    assert (skipping.low, skipping.high) == (estimate_accuracy(CATS, honest, 0.05).low, 1)
    assert skipping.sentences()[-1].startswith("You skipped 10 of the drawn items.")


def test_checks_stay_valid_when_items_are_added():
    more = CATS | {f"new {number}": "cat" for number in range(500)}
    assert estimate_accuracy(more, dict.fromkeys(DRAWN, "cat"), 0.05).checked == 30


def test_checks_of_items_whose_label_was_given_make_no_estimate():
    assert estimate_accuracy(CATS, {"a labelled item": "cat"}, 0.05) is None


def test_the_draw_stays_put_as_labels_are_added_or_the_count_grows():
    rest = [item for item in reversed(ITEMS) if item != DRAWN[0]]
    assert draw_for_checking(rest, 50, 0)[:29] == DRAWN[1:]
    assert draw_for_checking(ITEMS, 30, 1) != DRAWN
