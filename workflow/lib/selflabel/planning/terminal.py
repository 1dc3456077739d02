"""What a run prints: what it read, and each target's main finding."""

import atexit
import sys
from pathlib import Path


def show(file: Path) -> None:
    """Print this text file once: when its job has finished, or at the end if it is up to date."""
    atexit.register(lambda: file.exists() and print(file.read_text("utf-8"), file=sys.stderr))
