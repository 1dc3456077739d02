"""Writes the files that people may edit. Snakemake would delete them if they were outputs."""

import re
import shutil
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path, PurePosixPath

from selflabel.io.folder import Listing
from selflabel.io.versions import (
    checksum,
    digest,
    is_edited,
    note_written,
    was_written,
    whole_or_not_at_all,
)
from selflabel.jobs import tell

_UNSAFE_IN_A_FOLDER_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|%]|^[.~]|[. ]$')


def deliver(file: Path, write: Callable[[Path], object]) -> Path:
    """An edited `file` is kept under another name. Unlike a copy, that needs no free space."""

    def make_room() -> None:
        note_written(checksum(draft), file.parent)
        if is_edited(file):
            kept = file.replace(file.with_stem(f"{file.stem}_edited_{checksum(file)[:8]}"))
            tell(f"Your edits to {file.name} are kept in {kept}. Name it in labels= to use them.")

    with whole_or_not_at_all(file, make_room) as draft:
        write(draft)
    return file


def free_stem(folder: Path, stem: str) -> str:
    """`stem`, or `stem`_2 and so on if someone has typed into that sheet or has it open."""

    def is_free(name: str) -> bool:
        files = [folder / f"{name}.csv", folder / f"{name}.xlsx"]
        locks = [folder / lock.format(f.name) for f in files for lock in ("~${}", ".~lock.{}#")]
        return not any(map(is_edited, files)) and not any(lock.exists() for lock in locks)

    return next(filter(is_free, (stem if n == 1 else f"{stem}_{n}" for n in count(1))))


def sort_pictures(listing: Listing, labels: Mapping[str, str], folder: Path) -> None:
    """Copies, under `folder`/CLASS/. A folder that someone has changed is kept beside it."""
    draft = folder.parent / "work" / "sorted"
    shutil.rmtree(draft, ignore_errors=True)
    names = {item: PurePosixPath(item).name for item in labels}
    uses = Counter(name.casefold() for name in names.values())
    for (item, label), file in zip(labels.items(), listing.files(labels), strict=True):
        name = names[item] if uses[names[item].casefold()] == 1 else item
        copy = draft / _folder_name(label) / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.getbuffer())
    note_written(_state(draft), folder.parent)
    if folder.exists() and not was_written(state := _state(folder), folder.parent):
        kept = folder.with_name(f"{folder.name}_edited_{digest([state, str(folder.stat())])[:8]}")
        tell(f"Your changes to {folder.name}/ are kept in {folder.replace(kept)}.")
    shutil.rmtree(folder, ignore_errors=True)
    draft.replace(folder)


def _folder_name(label: str) -> str:
    name = _UNSAFE_IN_A_FOLDER_NAME.sub(lambda found: f"%{ord(found[0]):02X}", label)
    return name if len(name.encode()) <= 200 else f"{name[:40]} {digest(label)}"


def _state(folder: Path) -> str:
    files = sorted(file for file in folder.rglob("[!.]*") if file.is_file())
    return digest({str(file.relative_to(folder)): checksum(file) for file in files})
