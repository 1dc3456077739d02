"""Dividing the rows into first labels, unlabelled rows and test rows."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from selflabel.errors import InputError

GROUP_SPLIT_TRIES = 50


class Draw(NamedTuple):
    """Three disjoint sets of row numbers, each in random order."""

    first: np.ndarray
    unlabelled: np.ndarray
    test: np.ndarray

    @property
    def checksum(self) -> int:
        """Equal for runs that start from the same labels, which can then be compared in pairs."""
        return zlib.crc32(np.sort(self.first).astype("<i8").tobytes())


def label_some(training: np.ndarray, test: np.ndarray, codes: np.ndarray, count: int) -> Draw:
    """The first `count` of the shuffled `training` rows, with room made for a row of each class."""
    later = np.ones(len(training), dtype=bool)
    later[np.unique(codes[training], return_index=True)[1]] = False
    ordered = training[np.argsort(later, kind="stable")]
    return Draw(ordered[:count], ordered[count:], test)


def split_groups(
    groups: np.ndarray,
    codes: np.ndarray,
    classes: Sequence[str],
    test_share: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled training and test rows, with every class on both sides and no group on both.

    `groups` are numbers from 0. A group that mixes classes counts for its commonest.
    """
    n_classes = len(classes)
    tally = np.bincount(groups * n_classes + codes, minlength=(groups.max() + 1) * n_classes)
    tally = tally.reshape(-1, n_classes)
    commonest = tally.argmax(axis=1)
    for _ in range(GROUP_SPLIT_TRIES):
        tested = np.zeros(len(tally), dtype=bool)
        for code in range(n_classes):
            candidates = rng.permutation(np.flatnonzero(commonest == code))
            wanted = int(len(candidates) * test_share + rng.random())  # rounded at random
            if len(candidates) > 1:
                wanted = min(max(wanted, 1), len(candidates) - 1)
            tested[candidates[:wanted]] = True
        on_both = tally[tested].any(axis=0) & tally[~tested].any(axis=0)
        if on_both.all():
            order = rng.permutation(len(groups))
            return order[~tested[groups[order]]], order[tested[groups[order]]]
    spread = np.count_nonzero(tally, axis=0)
    amount = "a single picture, row or group" if spread.min() == 1 else "too few pictures or groups"
    raise InputError(
        f'class "{classes[spread.argmin()]}" comes from {amount}, so it cannot be on both sides '
        "of a split. Add more of it, or leave it out."
    )
