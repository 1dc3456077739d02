"""Sweeps that the settings no longer list, whose files would pass for current results."""

from collections.abc import Sequence
from pathlib import Path


def remove_dropped(answers: Sequence[str], folder: Path) -> None:
    """`answers` has a file for each current sweep. Beside them lie those of earlier ones."""
    current = set(map(Path, answers))
    for answer in set(Path(answers[0]).parent.glob("*.json")) - current:
        for part in ("figures", "tables", "runs"):
            for kind in ("csv", "md", "tex", "png", "pdf"):
                (folder / part / f"{answer.stem}.{kind}").unlink(missing_ok=True)
        answer.unlink()
