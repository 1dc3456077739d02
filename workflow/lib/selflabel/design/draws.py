"""Dividing the rows into first labels, unlabelled rows and test rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Draw(NamedTuple):
    """Three disjoint sets of row numbers, each in random order."""

    first: np.ndarray
    unlabelled: np.ndarray
    test: np.ndarray


def draw_from_bag(
    bag: np.ndarray, truth: np.ndarray, counts: Sequence[int], rng: np.random.Generator
) -> np.ndarray:
    """`counts[c]` of the bag's rows of each class c."""
    shuffled = rng.permutation(bag)
    chosen = [shuffled[truth[shuffled] == code][:count] for code, count in enumerate(counts)]
    return rng.permutation(np.concatenate(chosen))


def split_rest(first: np.ndarray, n_rows: int, rng: np.random.Generator) -> Draw:
    """Half of all rows for testing, at random from those that are not first labels."""
    order = rng.permutation(n_rows)
    taken = np.zeros(n_rows, dtype=bool)
    taken[first] = True
    rest = order[~taken[order]]
    return Draw(first, rest[n_rows // 2 :], rest[: n_rows // 2])


def split_groups(
    groups: np.ndarray, codes: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Training and test rows: half of each class's groups on either side, and no group on both.

    `groups` are numbers from 0. A group that mixes classes counts for its commonest.
    """
    n_classes = codes.max() + 1
    tally = np.bincount(groups * n_classes + codes, minlength=(groups.max() + 1) * n_classes)
    class_of_group = tally.reshape(-1, n_classes).argmax(axis=1)
    tested = np.zeros(len(class_of_group), dtype=bool)
    for code in range(n_classes):
        candidates = rng.permutation(np.flatnonzero(class_of_group == code))
        tested[candidates[: len(candidates) // 2]] = True
    order = rng.permutation(len(groups))
    return order[~tested[groups[order]]], order[tested[groups[order]]]
