"""A progress bar for steps that may take long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    """Silent for the first two seconds. In a job it goes to the log, like all that is printed."""
    return tqdm(items, desc=doing, total=total, delay=2, mininterval=1, file=sys.stdout)
