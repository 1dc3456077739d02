"""Which data a results folder belongs to, and which files in it are not the user's to name."""

import json
import os
from pathlib import Path

from selflabel.errors import InputError
from selflabel.planning.plan import without_traceback
from selflabel.planning.source import BUILT_IN, Source

RECORD = "source.json"
REWRITTEN = ("features.csv", "labels.csv", "labels.xlsx")


def identity(source: Source) -> dict[str, str]:
    """Both ways to the data: one of them survives a move of the checkout, with the data or not."""
    if source.data in BUILT_IN:
        return {"built_in": source.data}
    path = source.path.resolve()
    return {"absolute": str(path), "relative": os.path.relpath(path)}


def check_ownership(source: Source) -> None:
    record = source.folder / RECORD
    stored = json.loads(record.read_bytes() or "{}") if record.is_file() else {}
    if stored and not stored.items() & identity(source).items():
        raise InputError(
            f"{source.folder} holds the results of other data ({next(iter(stored.values()))}). "
            f"Set name= to another folder. If this is that data, moved, delete {record}."
        )
    settings = source.settings
    inputs = [source.path] if source.data not in BUILT_IN else []
    for path in inputs + [Path(file).expanduser() for file in settings.labels + settings.checked]:
        if _is_rewritten(path.resolve(), source.folder.resolve()):
            raise InputError(
                f"{path} lies where the workflow writes its results, which it may replace. "
                f"Copy it out of {source.folder}, and name the copy."
            )


def _is_rewritten(path: Path, folder: Path) -> bool:
    """Users may keep files of their own at the top of the folder, under other names than ours."""
    return path.is_relative_to(folder) and (path.parent != folder or path.name in REWRITTEN)


def checked_identity(source: Source) -> dict[str, str]:
    """For the rule that claims the folder, which also runs when a file is asked for by name."""
    with without_traceback():
        check_ownership(source)
    return identity(source)
