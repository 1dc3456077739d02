"""The files that one job leaves for the next. They hold data only, never a pickle."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from selflabel.io.versions import load_json

Rows = list[dict[str, Any]]
_ARRAY = "\0array"  # no key of a user's can be mistaken for it


def load_rows(paths: Iterable[str]) -> Rows:
    return [row for path in paths for row in load_json(path)]


def save_state(state: dict[str, Any], path: str | Path) -> None:
    """Nested JSON values and arrays as an .npz file: `json` refers to `arr_0`, `arr_1`, …"""
    arrays: list[np.ndarray] = []

    def refer_to(value: np.ndarray | np.generic) -> Any:
        if isinstance(value, np.generic) or value.dtype == object:
            return value.tolist()
        arrays.append(value)
        return {_ARRAY: f"arr_{len(arrays) - 1}"}

    text = json.dumps(state, default=refer_to).encode()
    np.savez(path, *arrays, json=np.frombuffer(text, np.uint8), allow_pickle=False)


def load_state(path: str | Path) -> dict[str, Any]:
    with np.load(path, allow_pickle=False) as stored:
        return json.loads(
            stored["json"].tobytes(),
            object_hook=lambda part: stored[part[_ARRAY]] if _ARRAY in part else part,
        )


def save_each(arrays: Iterable[np.ndarray], path: str | Path) -> None:
    """One array after another, so that only one picture is ever in memory."""
    with Path(path).open("wb") as file:
        for array in arrays:
            np.save(file, array)


def load_each(path: str | Path) -> Iterator[np.ndarray]:
    size = Path(path).stat().st_size
    with Path(path).open("rb") as file:
        while file.tell() < size:
            yield np.load(file)
