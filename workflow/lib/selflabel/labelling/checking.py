"""How right the labels are, judged from randomly drawn items that the user has checked.

The suggested items cannot tell: they were chosen for being unlike each other.
"""

import hashlib
import heapq
from collections.abc import Mapping, Sequence

from scipy.special import betaincinv

from selflabel.errors import InputError
from selflabel.io.spelling import unify_labels


def draw_for_checking(unlabelled: Sequence[str], count: int, seed: int) -> list[str]:
    """A random sample that stays put as labels are added, or as `count` grows."""
    return heapq.nsmallest(
        count, unlabelled, key=lambda item: hashlib.sha256(f"{seed} {item}".encode()).digest()
    )


def verified_draw(
    unlabelled: Sequence[str], checked: Mapping[str, str], count: int, seed: int
) -> list[str]:
    """The draw, if the checks come from it."""
    drawn = draw_for_checking(unlabelled, count, seed)
    if strays := sorted((checked.keys() & unlabelled) - set(drawn)):
        raise InputError(
            f'checked: "{strays[0]}" is not among the {len(drawn)} items drawn at random, and only '
            "those give a fair estimate. Fill in to_check.csv, with the same seed and check_count."
        )
    return drawn


def estimate_accuracy(
    answers: Mapping[str, str], checked: Mapping[str, str], count: int, seed: int, level: float
) -> dict[str, float] | None:
    """`answers` holds our label for each item that had none. The interval is Clopper-Pearson's."""
    drawn = verified_draw(list(answers), checked, count, seed)
    pairs = [(answers[item], checked[item]) for item in drawn if item in checked]
    if not pairs:
        return None
    right = sum(len(set(unify_labels(pair))) == 1 for pair in pairs)
    wrong = len(pairs) - right
    return {
        "right": right,
        "checked": len(pairs),
        "drawn": len(drawn),
        "low": float(betaincinv(right, wrong + 1, level / 2)) if right else 0.0,
        "high": float(betaincinv(right + 1, wrong, 1 - level / 2)) if wrong else 1.0,
    }
