"""A progress bar for steps that may take long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    """Silent for the first two seconds."""
    return tqdm(items, desc=doing, total=total, delay=2, mininterval=1)
