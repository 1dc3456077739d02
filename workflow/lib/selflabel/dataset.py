"""The one shape that pictures and tables both take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from selflabel.storage import load_state, save_state


@dataclass(frozen=True)
class Dataset:
    """Items in rows. `ids`, `labels` and `groups` are arrays of text."""

    ids: np.ndarray
    X: np.ndarray  # finite
    columns: list[str]
    views: dict[str, list[int]]  # each view's column numbers
    labels: np.ndarray  # "" where there is none
    groups: np.ndarray  # rows that belong together: a tile's picture, a row's group, else the id

    @property
    def classes(self) -> list[str]:
        return sorted(set(self.labels.tolist()) - {""})

    @property
    def codes(self) -> np.ndarray:
        """Each row's place in `classes`, or -1 where it has no label."""
        place = {name: code for code, name in enumerate(self.classes)}
        return np.array([place.get(label, -1) for label in self.labels.tolist()], dtype=np.intp)

    @classmethod
    def unlabelled(
        cls,
        ids: Sequence[str],
        X: np.ndarray,
        columns: Sequence[str],
        views: dict[str, list[int]],
        groups: Sequence[str] | None = None,
    ) -> "Dataset":
        no_labels = _texts([""] * len(ids))
        return cls(_texts(ids), X, list(columns), views, no_labels, _texts(groups or ids))

    def with_labels(self, labels: Mapping[str, str], by_group: bool = False) -> "Dataset":
        keys = (self.groups if by_group else self.ids).tolist()
        return replace(self, labels=_texts([labels.get(key, "") for key in keys]))

    def save(self, path: str | Path) -> None:
        save_state(vars(self), path)

    @classmethod
    def load(cls, path: str | Path) -> "Dataset":
        state = load_state(path)
        for key in ("ids", "labels", "groups"):
            state[key] = _texts(state[key])
        return cls(**state)


def _texts(values: Sequence[str]) -> np.ndarray:
    """As objects, since NumPy would give every text the room of the longest."""
    return np.array(values, dtype=object)
