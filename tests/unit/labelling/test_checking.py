import numpy as np
import pytest
from scipy.stats import binomtest

from selflabel.errors import InputError
from selflabel.labelling.checking import draw_for_checking, estimate_accuracy

ITEMS = [f"item {number:03d}" for number in range(200)]
ANSWERS = dict.fromkeys(ITEMS, "cat")
DRAWN = draw_for_checking(ITEMS, 30, 0)


@pytest.mark.parametrize("accuracy", [0.5, 0.77, 0.95])
def test_the_interval_covers_the_truth_even_where_the_errors_sit_together(accuracy):
    truth = {item: "cat" if n < accuracy * 200 else "dog" for n, item in enumerate(ITEMS)}
    estimates = []
    for seed in range(200):
        checked = {item: truth[item] for item in draw_for_checking(ITEMS, 30, seed)}
        estimates.append(estimate_accuracy(ANSWERS, checked, 30, seed, 0.05))
    assert np.mean([each["low"] <= accuracy <= each["high"] for each in estimates]) >= 0.95
    assert np.mean([each["right"] / 30 for each in estimates]) == pytest.approx(accuracy, abs=0.02)


@pytest.mark.parametrize("right", [0, 7, 10])
def test_the_interval_is_clopper_pearsons_for_the_items_that_were_checked(right):
    checked = {item: "cat" if n < right else "dog" for n, item in enumerate(DRAWN[:10])}
    low, high = binomtest(right, 10).proportion_ci(0.9)
    assert estimate_accuracy(ANSWERS, checked, 30, 0, 0.1) == pytest.approx(
        {"right": right, "checked": 10, "drawn": 30, "low": low, "high": high}
    )


def test_a_check_from_outside_the_random_draw_is_refused_by_name():
    stray = min(set(ITEMS) - set(DRAWN))
    with pytest.raises(InputError, match=f'"{stray}" is not among the 30 items drawn at random'):
        estimate_accuracy(ANSWERS, {DRAWN[0]: "cat", stray: "cat"}, 30, 0, 0.05)


def test_checks_of_items_whose_label_was_given_make_no_estimate():
    assert estimate_accuracy(ANSWERS, {"a labelled item": "cat"}, 30, 0, 0.05) is None


def test_case_and_outer_spaces_do_not_make_an_answer_wrong():
    assert estimate_accuracy(ANSWERS, {DRAWN[0]: " Cat "}, 30, 0, 0.05)["right"] == 1


def test_the_draw_stays_put_as_labels_are_added_or_the_count_grows():
    rest = [item for item in reversed(ITEMS) if item != DRAWN[0]]
    assert draw_for_checking(rest, 50, 0)[:29] == DRAWN[1:]
    assert draw_for_checking(ITEMS, 30, 1) != DRAWN
