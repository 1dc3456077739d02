"""The one shape that pictures and tables both take."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Dataset:
    """Items in rows. `ids`, `labels` and `groups` are arrays of text."""

    ids: np.ndarray
    X: np.ndarray  # float64, finite
    columns: list[str]
    views: dict[str, list[int]]  # each view's column numbers
    labels: np.ndarray  # "" where there is none
    groups: np.ndarray  # rows that belong together: a tile's picture, a row's group, else the id
    notes: tuple[str, ...] = ()  # what was done to the input, in sentences for the user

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
        cls, ids: list[str], X: np.ndarray, columns: Mapping[str, list[str]], groups: list[str]
    ) -> "Dataset":
        """`columns` has the names of each view's columns, in the order of X."""
        names = [name for view in columns.values() for name in view]
        views = {view: [names.index(name) for name in own] for view, own in columns.items()}
        return cls(np.array(ids), X, names, views, np.full(len(ids), ""), np.array(groups))

    def with_labels(self, labels: Mapping[str, str], by_group: bool) -> "Dataset":
        keys = (self.groups if by_group else self.ids).tolist()
        return replace(self, labels=np.array([labels.get(key, "") for key in keys]))

    def save(self, path: str | Path) -> None:
        about = json.dumps({"columns": self.columns, "views": self.views, "notes": self.notes})
        text = {key: np.asarray(getattr(self, key), str) for key in ("ids", "labels", "groups")}
        np.savez(path, allow_pickle=False, X=self.X, about=about, **text)

    @classmethod
    def load(cls, path: str | Path) -> "Dataset":
        with np.load(path) as stored:
            about = json.loads(stored["about"].item())
            about["notes"] = tuple(about["notes"])
            return cls(**{key: stored[key] for key in ("ids", "X", "labels", "groups")}, **about)
