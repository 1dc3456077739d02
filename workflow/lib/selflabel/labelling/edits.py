"""Tells a file as we wrote it from one that someone has typed into since."""

import hashlib
import shutil
from pathlib import Path


def remember(file: Path, folder: Path) -> None:
    """`folder` is that of the results."""
    record = _record(file, folder)
    record.parent.mkdir(parents=True, exist_ok=True)
    record.touch()


def is_edited(file: Path) -> bool:
    return file.exists() and not _record(file, file.parent).exists()


def copy_if_edited(file: Path) -> Path | None:
    """The copy is named after its content, so it never replaces an earlier one."""
    if not is_edited(file):
        return None
    copy = file.with_stem(f"{file.stem}_edited_{_checksum(file)[:8]}")
    if not copy.exists():
        shutil.copyfile(file, copy)
    return copy


def _record(file: Path, folder: Path) -> Path:
    return folder / "work" / "written" / _checksum(file)


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
