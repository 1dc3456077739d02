"""Which pictures a folder holds, and which classes their names imply."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from selflabel.errors import InputError
from selflabel.io.spelling import unify_labels

MAX_PICTURES = 200_000
FORMATS = "PPM, PGM, PNG, JPEG, TIFF, BMP, GIF, AVIF or WebP"
SAMPLE_LABELS = {
    "brick.png": "brick",
    "grass.png": "grass",
    "gravel.png": "gravel",
    "ihc.png": "immunohistochemistry",
}

_READABLE = re.compile(r"\.(p[pgbn]m|png|jpe?g|jpe|jfif|tiff?|bmp|gif|avif|webp)", re.IGNORECASE)
_UNREADABLE = re.compile(
    r"\.(hei[cf]|hif|jxl|jp2|j2k|psd|xcf|tga|exr|dcm|dng|cr[23]|nef|arw|orf|raf|rw2|pef|srw)",
    re.IGNORECASE,
)
_CLUTTER = re.compile(
    r"\..*|__MACOSX|@eaDir|@Recycle|#recycle|\$RECYCLE\.BIN|System Volume Information|lost\+found",
    re.IGNORECASE,
)
_CLASS_AND_NUMBER = re.compile(r"([^.]*[^\W\d_][^.]*)\.\d+\.\w+")


def list_pictures(folder: Path, skip: Collection[Path] = ()) -> dict[str, Path]:
    """Each picture's id (its path inside `folder`) and file, by id. `skip` names folders."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder. Check the path in data=.")
    pictures: dict[str, Path] = {}
    unreadable: list[Path] = []
    for file in _files(folder, skip):
        if _READABLE.fullmatch(file.suffix):
            pictures[_picture_id(file, folder)] = file
        elif _UNREADABLE.fullmatch(file.suffix):
            unreadable.append(file)
        if len(pictures) > MAX_PICTURES:
            raise InputError(f"{folder}: more than {MAX_PICTURES:,} pictures. Use a part of them.")
    _refuse_unconverted(unreadable, pictures.values())
    if not pictures:
        raise InputError(f"{folder}: no pictures found. Name a folder with {FORMATS} files.")
    return dict(sorted(pictures.items()))


def implied_labels(ids: Iterable[str]) -> dict[str, str]:
    """Each picture's class as its folder or file name tells it, or "" where neither does."""
    ids = list(ids)
    if any("/" in name for name in ids):
        labels = [name.split("/")[0] if "/" in name else "" for name in ids]
    else:
        labels = _prefixes(ids)
    return dict(zip(ids, unify_labels(labels), strict=True))


def sample_pictures() -> dict[str, Path]:
    """The four photographs that come with scikit-image, found without its slow import."""
    package = find_spec("skimage")
    if package is None or package.origin is None:
        raise InputError("The sample comes with scikit-image. Install it, or set data=.")
    return {name: Path(package.origin).parent / "data" / name for name in SAMPLE_LABELS}


def _files(folder: Path, skip: Collection[Path]) -> Iterator[Path]:
    seen = {path.resolve() for path in skip} - {folder.resolve()}
    waiting = deque([folder])
    while waiting:
        current = waiting.popleft()
        if current.resolve() in seen:
            continue
        seen.add(current.resolve())
        try:
            entries = sorted(current.iterdir())
        except OSError as error:
            raise InputError(f"{current}: {error.strerror}. Make it readable.") from error
        for entry in entries:
            if _CLUTTER.fullmatch(entry.name):
                continue
            if not entry.is_dir():
                yield entry
            elif not entry.is_symlink():
                waiting.appendleft(entry)
            elif not current.resolve().is_relative_to(entry.resolve()):
                waiting.append(entry)  # Last, so that a folder is found under its own name first.


def _picture_id(file: Path, folder: Path) -> str:
    name = file.relative_to(folder).as_posix()
    shown = os.fsencode(name).decode(errors="replace")
    if shown != name:
        raise InputError(f"{folder}/{shown}: the name is not valid UTF-8. Rename the file.")
    if not file.is_file():
        raise InputError(f"{file}: a broken link, or not a regular file. Repair or remove it.")
    return name


def _refuse_unconverted(unreadable: list[Path], pictures: Iterable[Path]) -> None:
    if not unreadable:
        return
    # Cameras save a RAW file beside each JPEG, and converters leave the original in place.
    converted = {file.with_suffix("") for file in pictures}
    lost = sorted(file for file in unreadable if file.with_suffix("") not in converted)
    if lost:
        others = f" (and {len(lost) - 1:,} more)" if len(lost) > 1 else ""
        raise InputError(
            f"{lost[0]}{others}: {lost[0].suffix} pictures cannot be read. Save a JPEG or PNG "
            "of the same name beside each, or move them out of the folder."
        )


def _prefixes(names: list[str]) -> list[str]:
    matches = [_CLASS_AND_NUMBER.fullmatch(name) for name in names]
    prefixes = unify_labels([match[1] if match else "" for match in matches])
    found = [prefix for prefix in prefixes if prefix]
    # Prefixes that hardly repeat name single pictures, not classes.
    several_classes = 2 <= len(set(found)) <= len(found) / 2
    return prefixes if several_classes else [""] * len(names)
