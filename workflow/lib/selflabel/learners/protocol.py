"""What the two training loops ask of a learner."""

from typing import NamedTuple, Protocol

import numpy as np


class Learner(Protocol):
    """A classifier tied to one feature matrix and addressed by row number.

    The training set only ever grows at its end, so a learner may keep what it has computed.
    """

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None: ...

    def judge(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The predicted class of each row, and a confidence by which to rank the rows."""
        ...


class Labelled(NamedTuple):
    """The training set L, in the order in which it grew."""

    rows: np.ndarray
    labels: np.ndarray
    rounds: np.ndarray  # 0 for a given label

    @classmethod
    def given(cls, rows: np.ndarray, labels: np.ndarray) -> "Labelled":
        return cls(rows, labels, np.zeros(len(rows), dtype=np.intp))

    def extended(self, rows: np.ndarray, labels: np.ndarray, round_number: int) -> "Labelled":
        return Labelled(
            np.concatenate([self.rows, rows]),
            np.concatenate([self.labels, labels]),
            np.concatenate([self.rounds, np.full(len(rows), round_number)]),
        )
