"""Tells whether files have changed, without reading them again. Only jobs write the records."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from selflabel.errors import InputError

Files = Mapping[str, str]  # each file's name and path


def digest(content: Any) -> str:
    """A short stand-in for a large JSON value."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def checksum(path: str | Path) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from None


def abridged(checksums: dict[str, str]) -> dict[str, str]:
    """For provenance.json, which lists each file unless there are very many."""
    return checksums if len(checksums) <= 5000 else {"all files": digest(checksums)}


def load_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def save_json(content: Any, path: str | Path, indent: int | None = None) -> None:
    with whole_or_not_at_all(Path(path)) as draft:
        draft.write_text(json.dumps(content, indent=indent, ensure_ascii=False), encoding="utf-8")


def load_record(path: Path) -> dict[str, Any]:
    return load_json(path) if path.is_file() else {}


@contextmanager
def whole_or_not_at_all(path: Path, before: Callable[[], Any] = bool) -> Iterator[Path]:
    """Gives a draft to write, which then takes the place of `path`, right after `before()`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}{path.suffix}")
    try:
        yield draft
        before()
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def input_version(files: Files, record: Path) -> str:
    """Stays the same while the files hold what a job last read, whatever their dates say."""
    stored = load_record(record)
    stamps, known = _stamps(files), stored.get("files", {})
    unchanged = stamps.keys() == known.keys() and all(
        stamp == known[name][0]
        or (stamp[:1] == known[name][0][:1] and checksum(files[name]) == known[name][1])
        for name, stamp in stamps.items()
    )
    return stored["version"] if stored and unchanged else digest(stamps)


@contextmanager
def reading(files: Files, record: Path, version: str) -> Iterator[dict[str, str]]:
    """Gives the files' checksums, and afterwards records that this `version` of them was read."""
    stamps, known = _stamps(files), load_record(record).get("files", {})
    checksums = {
        name: known[name][1] if name in known and stamp == known[name][0] else checksum(files[name])
        for name, stamp in stamps.items()
    }
    yield checksums
    if changed := [name for name, stamp in _stamps(files).items() if stamp != stamps[name]]:
        raise InputError(f"{files[changed[0]]} changed while it was read. Run the command again.")
    entries = {name: [stamps[name], checksums[name]] for name in files}
    save_json({"version": version, "files": entries}, record)


def output_version(record: Path) -> int:
    """Rises when a file that is no rule's output, since people may type into it, is missing."""
    stored = load_record(record)
    missing = any(not (record.parent / file).exists() for file in stored.get("files", []))
    return stored.get("version", 0) + missing


def record_outputs(files: Iterable[Path], record: Path, version: int) -> None:
    names = [os.path.relpath(file, record.parent) for file in files]
    save_json({"version": version, "files": names}, record)


def note_written(content: str, results: Path) -> None:
    """Remember that we, and no person, wrote a file with this checksum into the results folder."""
    (results / "history" / "written").mkdir(parents=True, exist_ok=True)
    (results / "history" / "written" / content).touch()


def was_written(content: str, results: Path) -> bool:
    places = ("history", "work")  # Format 1 kept these notes in work/.
    return any((results / place / "written" / content).exists() for place in places)


def is_edited(file: Path) -> bool:
    return file.exists() and not was_written(checksum(file), file.parent)


def _stamps(files: Files) -> dict[str, list[int]]:
    """Unlike the date of a file, its inode and change time are never carried over by a copy."""
    stamps = {}
    for name, path in files.items():
        try:
            found = os.stat(path)  # noqa: PTH116 (a Path for each of many files takes long)
            stamps[name] = [found.st_size, found.st_ino, found.st_ctime_ns, found.st_mtime_ns]
        except OSError:  # The job that reads the file names the cause.
            stamps[name] = []
    return stamps
