"""The files that one job leaves for the next."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

Rows = list[dict[str, Any]]


def save_json(content: Any, path: str | Path, indent: int | None = None) -> None:
    Path(path).write_text(json.dumps(content, indent=indent, ensure_ascii=False), encoding="utf-8")


def load_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def load_rows(paths: Iterable[str]) -> Rows:
    return [row for path in paths for row in load_json(path)]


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
